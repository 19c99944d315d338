import { Refusal } from '../../../platform/errors.ts';
import { checkMessageSize, KB } from '../../../platform/limits.ts';
import { unique } from '../../../platform/lists.ts';
import { jsonText } from '../../../platform/validate.ts';
import { excerpt } from '../../../platform/words.ts';
import { exists } from '../../../files/read.ts';
import { isTeammate, sameAgent } from '../../names.ts';
import { adviceIdsIn, openAdvice } from '../rules/advice.ts';
import { openEscalations } from '../rules/escalations.ts';
import { filesEdited } from '../rules/known-facts.ts';
import { NO_SEATS, ROLES, seatsIn, type Seats } from '../rules/tasks.ts';
import { somePaths } from '../rules/verification.ts';
import type { Session } from '../session.ts';
import { boardTaskId, checkTaskId, writtenTaskId } from '../task-id.ts';
import { findUncommitted, UNCOMMITTED_MARKER } from '../uncommitted.ts';
import { refuseIfBlocked } from './advice.ts';
import { checkLine, checkTeammate } from './checks.ts';
import { dropDriverLock, endTask } from './seats.ts';
import { changeTeam, NO_WORK, type Access, type Actor, type TeamWrite } from './team-write.ts';
import { worktreeOf } from '../worktree.ts';

// Only an objection refuses a completion. Whatever else the protocol asks for is told to the agent, and to the lead.

export interface Completion {
  /** As on disk. */
  readonly task: string;
  readonly agent: string;
  readonly outcome: string;
  /** Null where the agent had no way to give one. */
  readonly note: string | null;
}

export const COMPLETION_ACCESS: Access = { tailBytes: 32 * KB, changesSeats: true };

const MAX_LISTED = 20;

function stillOpen(session: Session): string[] {
  const open = openAdvice(session.advice);
  const lines = open
    .slice(0, MAX_LISTED)
    .map(({ id, type, text }) => `Still open: ${type} ${id}: ${excerpt(text)}`);
  return open.length > MAX_LISTED ? [...lines, `${open.length - MAX_LISTED} more are open.`] : lines;
}

/** Notes what the driver has not committed, in place of what was noted for the task before. */
function noteUncommitted(write: TeamWrite, actor: Actor, task: string, driver: string): string[] {
  const { session, batch } = write;
  const touched = unique([
    ...(session.task(task)?.files ?? []),
    ...(session.teammate(driver)?.writeSet ?? []),
    ...filesEdited(session, driver, task),
  ]);
  const found = findUncommitted(actor.checkout ?? worktreeOf(actor), { task, agent: driver }, touched);
  const marker = write.path(UNCOMMITTED_MARKER);
  if (found) batch.replace(marker, jsonText(found));
  else if (exists(batch.root, marker)) batch.remove(marker);
  if (!found) return [];
  return [
    `${task} leaves ${somePaths(found.work.paths)} uncommitted. Its driver commits now, so that the next starts from a clean tree.`,
  ];
}

function leaveState(write: TeamWrite, { task, agent }: Completion, seats: Seats): void {
  const seat = ROLES.find((role) => sameAgent(seats[role], agent));
  const declared = write.session.teammate(agent)?.declared;
  if (declared?.task !== boardTaskId(task) && (!seat || declared?.task)) return;
  write.setState(agent, {
    role: (seat ?? declared?.role) === 'advisor' ? 'advisor' : 'navigator',
    phase: 'completed',
    ...NO_WORK,
    next_action: `Completed ${task}; waiting for the next task`,
  });
}

/** Completes a task, with or without a `meta.json`, and gives what the agent should be told. */
export function writeCompletion(write: TeamWrite, actor: Actor, completion: Completion): string[] {
  const { session } = write;
  const { task, agent, outcome, note } = completion;
  const id = boardTaskId(task) ?? task;
  const meta = write.findMeta(task);
  const status = meta?.status ?? session.task(id)?.status;
  if (status === 'abandoned') {
    throw new Refusal(`${task} was abandoned, and cannot be completed. Create a new task for the work.`);
  }
  refuseIfBlocked(session, `Completing ${task}`);

  const seats = meta ? seatsIn(meta) : (session.task(id) ?? NO_SEATS);
  const { driver, navigator } = seats;
  const confirmed = adviceIdsIn(note ?? '');
  const unconfirmed = session.advice.filter(
    (item) => item.type === 'OBJECTION' && item.task === id && !confirmed.has(item.id.toUpperCase()),
  );
  if (meta) {
    endTask(write, task, { status: 'done', completed_by: agent, outcome, completion_note: note ?? '' });
  } else {
    // With no meta.json, the header is all that remembers who sat where.
    write.seatHeader(task, driver, navigator);
    dropDriverLock(write, task);
  }
  write.logEntry('Task complete', `Task ${writtenTaskId(task)} by @${agent} — ${outcome} ${note ?? ''}`);
  write.event('task_complete', {
    task,
    agent,
    outcome,
    driver: driver ?? '',
    navigator: navigator ?? '',
    ...(note !== null && { unconfirmed: unconfirmed.map((item) => item.id) }),
  });
  leaveState(write, completion, seats);

  const isForAnother = driver !== null && isTeammate(agent) && !sameAgent(driver, agent);
  return [
    ...stillOpen(session),
    ...(openEscalations(session).some((open) => open.task === id)
      ? [`${task} is escalated, and the lead has not decided yet. Start nothing new until you are told.`]
      : []),
    ...unconfirmed.map(
      (item) => `Your note does not confirm ${item.id}. Tell your pair: "${item.id}: ${item.status} (how)".`,
    ),
    ...(isForAnother
      ? [
          `${driver} drives ${task}, and a driver completes its own task first. The lead is told that you did.`,
        ]
      : []),
    ...(driver === null ? [] : noteUncommitted(write, actor, id, driver)),
  ];
}

export async function completeTask(
  actor: Actor,
  typed: string,
  typedAgent: string,
  typedOutcome: string,
  note: string,
): Promise<string[]> {
  const task = checkTaskId(typed);
  const agent = checkTeammate(actor, typedAgent);
  const outcome = checkLine(typedOutcome, 'outcome');
  checkMessageSize(note);
  return changeTeam(actor, COMPLETION_ACCESS, (write) => {
    write.meta(task);
    return writeCompletion(write, actor, { task, agent, outcome, note });
  });
}
