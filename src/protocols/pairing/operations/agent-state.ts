import { readText } from '../../../files/read.ts';
import { attempt } from '../../../platform/errors.ts';
import { checkMessageSize, KB } from '../../../platform/limits.ts';
import { excerpt, oneLine } from '../../../platform/words.ts';
import { isTeammate } from '../../names.ts';
import { lineCount } from '../formats/edits.ts';
import { checkpointSummary } from '../formats/events.ts';
import { namedAuthor } from '../formats/log.ts';
import { readyIn, readyText } from '../formats/notes.ts';
import { checkpointCursorName } from '../rules/due.ts';
import { boardTaskId, checkTaskId, writtenTaskId } from '../task-id.ts';
import { checkPaths, checkRole, checkTeammate, checkText, checkWord, knownTeammates } from './checks.ts';
import { changeTeam, NO_READY, type Actor, type TeamWrite } from './team-write.ts';

// What an agent says about its own work: its state, its write set, READY and checkpoints.

export interface StateChange {
  readonly agent: string;
  readonly role: string;
  readonly phase: string;
  /** As typed, or empty. */
  readonly task: string;
  readonly blockedOn: string;
  readonly nextAction: string;
}

export async function declareState(actor: Actor, change: StateChange): Promise<void> {
  const agent = checkTeammate(actor, change.agent);
  const role = checkRole(change.role);
  const phase = checkWord(change.phase, 'phase');
  const task = change.task === '' ? null : checkTaskId(change.task);
  checkMessageSize(change.blockedOn + change.nextAction);
  await changeTeam(actor, {}, (write) => {
    const before = write.session.teammate(agent)?.declared;
    const changesRole = (before?.role ?? role) !== role;
    const changesTask = task !== null && before?.task !== boardTaskId(task);
    write.setState(agent, {
      role,
      phase,
      task_id: change.task,
      blocked_on: change.blockedOn,
      next_action: change.nextAction,
      ...((changesRole || changesTask || phase === 'completed') && NO_READY),
      ...(changesRole && { write_set: [] }),
    });
    write.event('state', { agent, role, phase, task: task ?? '', next_action: change.nextAction });
  });
}

export async function declareWriteSet(
  actor: Actor,
  typedAgent: string,
  typedTask: string,
  paths: readonly string[],
): Promise<void> {
  const agent = checkTeammate(actor, typedAgent);
  const task = checkTaskId(typedTask);
  checkPaths(paths);
  await changeTeam(actor, {}, (write) => {
    const changesTask = write.session.teammate(agent)?.declared?.task !== boardTaskId(task);
    write.setState(agent, { task_id: typedTask, write_set: paths, ...(changesTask && NO_READY) });
    write.event('writeset', { task, agent, paths });
  });
}

/** The state of a navigator whose READY is in. */
export function readyState(kind: string, notes: string): Record<string, unknown> {
  return {
    phase: 'waiting_on_driver',
    blocked_on: 'driver checkpoint',
    next_action: notes,
    navigator_ready: true,
    navigator_artifact_kind: kind,
    navigator_artifact_status: 'published',
  };
}

export async function publishReady(
  actor: Actor,
  typedAgent: string,
  typedTask: string,
  typedKind: string,
  notes: string,
  { isAhead = false } = {},
): Promise<void> {
  const agent = checkTeammate(actor, typedAgent);
  const task = checkTaskId(typedTask);
  const kind = checkWord(typedKind, 'kind of READY');
  checkText(notes, 'READY note');
  const file = `navigator-ready-${agent}-${task}.md`;
  await changeTeam(actor, {}, (write) => {
    const declared = write.session.teammate(agent)?.declared;
    const before = attempt(() => readText(actor.root, write.path(file)));
    const published = before ? readyIn(before) : null;
    const isRetry = published?.kind === kind && oneLine(published.notes) === oneLine(notes);
    const role = declared?.role === 'advisor' ? 'advisor' : 'navigator';
    // One that reads ahead is still in its present seat.
    if (!isAhead) write.setState(agent, { role, task_id: typedTask, ...readyState(kind, notes) });
    if (isRetry) return;
    write.batch.replace(write.path(file), readyText(agent, typedTask, kind, notes));
    write.logEntry('Navigator READY', `@${agent} task ${writtenTaskId(typedTask)} ${kind}: ${notes}`);
    write.event('ready', { task, agent, kind, summary: excerpt(notes, 400) });
  });
}

/** The edits so far have been told of. */
export function markCheckpoint(write: TeamWrite): void {
  const { session } = write;
  const lines = lineCount(session.editLog) ?? 0;
  if (session.mode === 'team' || lines > 0) {
    write.batch.replace(write.path(checkpointCursorName(session)), `${lines}\n`);
  }
}

export interface CheckpointAuthor {
  readonly name: string;
  /** False when the text names nobody, and the checkpoint is only taken to be the driver's. */
  readonly isCertain: boolean;
}

/** Logs a checkpoint. Its author is the agent whose name starts it, else `caller`, else the driver. */
export async function logCheckpoint(
  actor: Actor,
  text: string,
  caller: string | null,
): Promise<CheckpointAuthor | null> {
  checkText(text, 'checkpoint');
  return changeTeam(actor, { tailBytes: KB }, (write) => {
    const { session } = write;
    const { driverLock } = session;
    const driver =
      driverLock?.agent ??
      session.teammates.find(({ role, phase }) => role === 'driver' && phase === 'driving')?.name ??
      null;
    // The usual author has a state file, and finding it there saves reading every task.
    const named =
      namedAuthor(text, [...knownTeammates(actor), ...(driver ? [driver] : [])]) ??
      namedAuthor(
        text,
        session.teammates.map(({ name }) => name),
      ) ??
      (isTeammate(caller) ? caller : null);
    const agent = named ?? driver;
    write.logEntry('Checkpoint', text);
    markCheckpoint(write);
    const task = driverLock?.task ?? session.teammate(agent)?.task;
    write.event('checkpoint', {
      ...(agent && { agent }),
      ...(task && { task }),
      summary: checkpointSummary(text),
    });
    return agent === null ? null : { name: agent, isCertain: named !== null };
  });
}
