import { queueMessage } from '../protocols/messages/operations.ts';
import { LEAD } from '../protocols/names.ts';
import { FILES } from '../protocols/pairing/files.ts';
import { appendChat } from '../protocols/pairing/operations/chat.ts';
import { checkText } from '../protocols/pairing/operations/checks.ts';
import { changeTeam, NO_READY, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import { decisionKind, openEscalations, type Decision } from '../protocols/pairing/rules/escalations.ts';
import { readyFileOf } from '../protocols/pairing/rules/notes.ts';
import { isFinished, ROLES, type Task } from '../protocols/pairing/rules/tasks.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { boardTaskId, checkTaskId } from '../protocols/pairing/task-id.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { Refusal } from '../platform/errors.ts';
import { checkMessageSize } from '../platform/limits.ts';
import { isPresent, unique } from '../platform/lists.ts';
import { listed } from '../platform/words.ts';
import { filesOf } from '../files/reading/files.ts';
import { refuseTeammate } from './only-lead.ts';

export interface DecideRequest {
  readonly decision: Decision;
  /** Why, and what the pair is to do now. A redirection needs it. */
  readonly text: string;
  /** Needed only when several tasks are escalated. */
  readonly task?: string;
}

const MEANINGS: Record<Decision, string> = {
  redirect: 'keep what still fits, and go on in this direction',
  reset:
    'start the task over. The driver takes back only its own changes for this task, and waits for a new READY from the navigator',
  continue: 'go on as you were',
};

function escalatedTask(session: Session, typed: string | undefined): string {
  const tasks = unique(openEscalations(session).map(({ task }) => task));
  const named = typed === undefined ? null : boardTaskId(checkTaskId(typed));
  const [task, another] = tasks.filter((id) => named === null || id === named);
  if (task === undefined) {
    throw new Refusal(`No escalation${named ? ` of ${named}` : ''} waits for a decision.`);
  }
  if (another !== undefined) throw new Refusal(`${listed(tasks)} are escalated. Name one with --task.`);
  return task;
}

/** The pair keeps its seats, and begins again from the navigator's READY. The code is the driver's to take back. */
function startOver(write: TeamWrite, { id, driver, navigator }: Task): void {
  for (const file of filesOf(write.session.files, FILES.readies)) {
    if (readyFileOf(file).task === id) write.batch.remove(file.path);
  }
  if (driver !== null) write.setState(driver, { phase: 'driving', next_action: `Start ${id} over` });
  if (navigator === null) return;
  write.setState(navigator, {
    phase: 'navigating',
    ...NO_READY,
    next_action: `Publish a new READY for ${id}`,
  });
}

/** Answers a task's escalations: logs the decision, and tells the pair and whoever escalated. Gives what happened. */
export async function decideEscalation(team: Team, request: DecideRequest): Promise<string> {
  refuseTeammate('decides an escalation');
  const { decision } = request;
  const why = (decision === 'redirect' ? checkText(request.text, 'new direction') : request.text).trim();
  checkMessageSize(why);
  return changeTeam({ ...team, by: LEAD }, {}, (write) => {
    const { session } = write;
    const id = escalatedTask(session, request.task);
    const task = session.task(id);
    if (decision !== 'continue' && isFinished(task?.status)) {
      throw new Refusal(`${id} is done. Add a task for the new work, then decide to continue.`);
    }
    if (decision === 'reset' && task) startOver(write, task);

    const raisers = openEscalations(session).flatMap((open) => (open.task === id ? open.by : []));
    const told = unique([...ROLES.map((role) => task?.[role]), ...raisers].filter(isPresent));
    const text = `The lead has decided on the escalation of ${id}: ${MEANINGS[decision]}.${why && `\n${why}`}`;
    for (const to of told) {
      queueMessage(write.batch, { from: LEAD, to, category: 'DECISION', text, team: team.team, task: id });
    }
    appendChat(write, id, LEAD, decisionKind(decision), why || MEANINGS[decision]);
    write.logEntry(`Escalation of ${id}: the lead decided to ${decision}`, why || MEANINGS[decision]);
    write.event('escalation_decided', { task: id, decision });
    return `Decided to ${decision} ${id}, and told ${listed(told)}.`;
  });
}
