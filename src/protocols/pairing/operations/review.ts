import { Refusal } from '../../../platform/errors.ts';
import { checkMessageSize } from '../../../platform/limits.ts';
import { excerpt, listed } from '../../../platform/words.ts';
import { sameAgent } from '../../names.ts';
import { blockingAdvice } from '../rules/advice.ts';
import { openEscalations } from '../rules/escalations.ts';
import { gateRefusal } from '../rules/gate.ts';
import { knownFacts } from '../rules/known-facts.ts';
import { FLAG_HEADING, flagsOf, reviewOf, submittedNotes, type Review } from '../rules/review.ts';
import { ROLES, type Task } from '../rules/tasks.ts';
import type { Session } from '../session.ts';
import { hasVerification } from '../verification/record.ts';
import { requestChecks } from '../verification/requests.ts';
import { markCheckpoint } from './agent-state.ts';
import { appendChat } from './chat.ts';
import { checkText } from './checks.ts';
import { writeCompletion } from './completion.ts';
import { writeSnapshot } from './notes.ts';
import { changeTeam, NO_WORK, type Actor, type TeamWrite } from './team-write.ts';

function taskUnderWay({ currentTask }: Session): Task {
  if (currentTask?.driver) return currentTask;
  throw new Refusal('No task is under way.');
}

/** Asks for a verdict on the task as it stands. `digest` is that of its code. */
export function submitTask(actor: Actor, agent: string, note: string, digest: string): Promise<Task> {
  checkText(note, 'note');
  return changeTeam(actor, {}, (write) => {
    const task = taskUnderWay(write.session);
    if (!sameAgent(task.driver, agent)) {
      throw new Refusal(`${task.driver ?? ''} drives ${task.id}, and only the driver submits.`);
    }
    // A navigator on the reference script finds it in the chat.
    appendChat(write, task.id, agent, 'submit', note);
    markCheckpoint(write);
    write.setState(agent, { next_action: `Submitted ${task.id} for a verdict` });
    const checks = hasVerification(actor) ? requestChecks(write) : undefined;
    write.event('submit', { task: task.id, agent, note, code: digest, checks });
    return task;
  });
}

/** The submission that `agent` may now approve, as far as the team's files tell. Refuses with the reason. */
export function approvable(session: Session, agent: string): { task: Task; review: Review } {
  const task = taskUnderWay(session);
  const { id, driver, navigator } = task;
  const isAlone = session.teammates.every(
    ({ name, phase }) => sameAgent(name, agent) || phase === 'shutdown',
  );
  if (sameAgent(driver, agent) && !isAlone) {
    throw new Refusal(`You drive ${id}, and cannot approve your own work.`);
  }
  if (navigator !== null && !sameAgent(navigator, agent)) {
    throw new Refusal(`${navigator} navigates ${id}, and only the navigator approves.`);
  }
  const review = reviewOf(session, id);
  if (review === null) {
    throw new Refusal(`${driver ?? ''} has not submitted ${id}, so there is nothing to approve.`);
  }
  const objections = blockingAdvice(session.advice).map((item) => item.id);
  if (objections.length > 0) {
    throw new Refusal(
      `${id} cannot be approved while ${listed(objections)} is open. To withdraw an objection of yours: pair answer ID noted "why"`,
    );
  }
  const doubt = gateRefusal(session, `Approving ${id}`);
  if (doubt !== null) throw new Refusal(doubt);
  if (openEscalations(session).some((open) => open.task === id)) {
    throw new Refusal(`${id} is escalated, and cannot be approved until the lead has decided.`);
  }
  if (review.checks?.state === 'failed') {
    throw new Refusal(`The checks of ${id} have failed, so it is back with ${driver ?? ''}.`);
  }
  return { task, review };
}

/** Has the checks run again on a submission whose code has changed. */
export function recheck(actor: Actor, task: string): Promise<void> {
  return changeTeam(actor, {}, (write) => write.event('checks_due', { task, checks: requestChecks(write) }));
}

export interface Approval {
  readonly agent: string;
  readonly note: string;
  /** The commit that holds the code, if one does. */
  readonly commit: string | null;
  /** The files that the task has changed. */
  readonly files: readonly string[];
}

/** What the protocol asks a driver to write at the end, and popcorn knows already. */
function completionNote({ advice }: Session, { id }: Task, review: Review, approval: Approval): string {
  const { agent, note, commit } = approval;
  const objections = advice.filter(({ type, task }) => type === 'OBJECTION' && task === id);
  return [
    submittedNotes(review),
    ...objections.map((item) => `${item.id}: ${item.status} (${excerpt(item.resolution?.text ?? '', 200)})`),
    ...(sameAgent(agent, review.submission.agent) ? [] : [`Approved by ${agent}${note ? `: ${note}` : '.'}`]),
    ...(commit === null ? [] : [`Commit ${commit.slice(0, 12)}.`]),
  ].join('\n\n');
}

/** Completes the task in its driver's name. A driver that works alone completes it, and approves nothing. */
export function writeApproval(
  write: TeamWrite,
  actor: Actor,
  approval: Approval,
): { task: Task; review: Review } {
  const { session } = write;
  const { agent, note, commit, files } = approval;
  checkMessageSize(note);
  const { task, review } = approvable(session, agent);
  const driver = task.driver ?? agent;
  if (!sameAgent(driver, agent)) {
    appendChat(write, task.id, agent, 'approve', note || `${task.id} is approved.`);
    write.event('approve', { task: task.id, agent, note, commit: commit ?? undefined });
    write.setState(agent, { phase: 'completed', ...NO_WORK, next_action: `Approved ${task.id}` });
  }
  const byApprover = write.inTheNameOf(agent);
  const completion = { task: task.id, agent: driver, outcome: 'done' };
  writeCompletion(byApprover, actor, {
    ...completion,
    note: completionNote(session, task, review, approval),
  });
  writeSnapshot(byApprover, driver, task.id, knownFacts(session, driver, task.id, files));
  return { task, review };
}

/** Records a caveat for the lead. It blocks nothing, and the same one again is a harmless retry. */
export function raiseFlag(actor: Actor, agent: string, typed: string): Promise<void> {
  const text = checkText(typed, 'flag').trim();
  return changeTeam(actor, {}, (write) => {
    const { session } = write;
    if (flagsOf(session).some((flag) => flag.text === text)) return;
    const last = session.task(session.drives.at(-1)?.task ?? null);
    const wasSeated = last && ROLES.some((role) => sameAgent(last[role], agent));
    // What the last reviewer flags is about the whole change.
    const task = session.currentTask?.id ?? (wasSeated ? last.id : undefined);
    write.logEntry(FLAG_HEADING, `${agent}: ${text}`);
    write.event('flag', { task, agent, text });
  });
}
