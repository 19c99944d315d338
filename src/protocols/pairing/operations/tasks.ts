import { Refusal } from '../../../platform/errors.ts';
import { exists, namesIn } from '../../../files/read.ts';
import { checkMessageSize, checkRoomFor } from '../../../platform/limits.ts';
import { teamFolder } from '../../../platform/project.ts';
import { checkAgent, sameAgent } from '../../names.ts';
import { FILES, GATE_KINDS, SEAT_KINDS } from '../files.ts';
import { chatHeader } from '../formats/chat.ts';
import { headerText } from '../formats/log.ts';
import { openAdvice, type Advice } from '../rules/advice.ts';
import { ROLES, seatsIn } from '../rules/tasks.ts';
import { boardTaskId, checkTaskId, diskTaskId } from '../task-id.ts';
import { refuseIfBlocked } from './advice.ts';
import { checkLine } from './checks.ts';
import { dropDriverLock } from './seats.ts';
import { changeTeam, NO_WORK, type Access, type Actor, type TeamWrite } from './team-write.ts';

/** Reads one task and nothing else, so that the cost does not grow with the session. */
export function oneTask(actor: Actor, task: string): Access {
  const folder = teamFolder(actor.team);
  return {
    reads: [FILES.metas],
    paths: [`${folder}/.closed.json`, `${folder}/.runtime-mode`, `${folder}/tasks/${task}/meta.json`],
  };
}

/** Gives the task its folder, unless it has one. */
export function createTask(write: TeamWrite, task: string, title = ''): void {
  const chat = write.path(`tasks/${task}/back-forth.md`);
  if (!exists(write.batch.root, chat)) write.batch.append(chat, chatHeader(task));
  if (write.findMeta(task)) return;
  checkRoomFor('tasks', namesIn(write.batch.root, write.path('tasks')).length);
  write.setMeta(task, {});
  write.event('task_init', { task, ...(title && { title }) });
}

export async function initTask(actor: Actor, typed: string): Promise<void> {
  const task = checkTaskId(typed);
  await changeTeam(actor, oneTask(actor, task), (write) => createTask(write, task));
}

export async function announceTask(actor: Actor, typed: string): Promise<void> {
  const task = checkTaskId(typed);
  await changeTeam(actor, { reads: [FILES.log] }, (write) => {
    if (write.session.log.headers.some((header) => diskTaskId(header.typed) === task)) return;
    write.appendHeader(headerText(task, null, null));
    write.event('task_header', { task });
  });
}

export async function correctTask(
  actor: Actor,
  typed: string,
  typedDriver: string,
  typedNavigator: string,
): Promise<void> {
  const [task, driver, navigator] = [checkTaskId(typed), checkAgent(typedDriver), checkAgent(typedNavigator)];
  if (sameAgent(driver, navigator)) throw new Refusal(`${driver} cannot both drive and navigate ${task}.`);
  await changeTeam(actor, { reads: [FILES.log] }, (write) => {
    write.appendHeader(`${headerText(task, driver, navigator)} (corrected)`);
    write.event('task_correct', { task, driver, navigator });
  });
}

export async function setAdvisorScope(actor: Actor, typed: string, isWanted: boolean): Promise<void> {
  const task = checkTaskId(typed);
  await changeTeam(actor, { ...oneTask(actor, task), changesSeats: true }, (write) => {
    write.setMeta(task, { advisor_session_default: isWanted, revision: write.meta(task).revision + 1 });
    write.event('task_advisor_scope', { task, value: isWanted });
  });
}

function endTask(write: TeamWrite, task: string, fields: Record<string, unknown>): void {
  write.setMeta(task, {
    driver: '',
    navigator: '',
    advisor: '',
    revision: write.meta(task).revision + 1,
    ...fields,
  });
  dropDriverLock(write, task);
}

export interface Completion {
  readonly open: readonly Advice[];
  /** The task's resolved objections that the note does not name. */
  readonly unconfirmed: readonly Advice[];
}

export async function completeTask(
  actor: Actor,
  typed: string,
  typedAgent: string,
  typedOutcome: string,
  note: string,
): Promise<Completion> {
  const [task, agent, outcome] = [
    checkTaskId(typed),
    checkAgent(typedAgent),
    checkLine(typedOutcome, 'outcome'),
  ];
  checkMessageSize(note);
  return changeTeam(actor, { reads: [...SEAT_KINDS, ...GATE_KINDS], changesSeats: true }, (write) => {
    const { session } = write;
    const meta = write.meta(task);
    if (meta.status === 'abandoned') {
      throw new Refusal(`${task} was abandoned, and cannot be completed. Create a new task for the work.`);
    }
    refuseIfBlocked(session, `Completing ${task}`);
    endTask(write, task, { status: 'done', completed_by: agent, outcome, completion_note: note });
    write.logEntry('Task complete', `Task ${task} by @${agent} — ${outcome} ${note}`);
    const { driver, navigator } = seatsIn(meta);
    write.event('task_complete', { task, agent, outcome, driver: driver ?? '', navigator: navigator ?? '' });

    const seat = ROLES.find((role) => seatsIn(meta)[role] === agent);
    const declared = session.teammate(agent)?.declared;
    const isOnIt = declared?.task === boardTaskId(task);
    if (isOnIt || (seat && !declared?.task)) {
      const role = (seat ?? declared?.role) === 'advisor' ? 'advisor' : 'navigator';
      write.setState(agent, {
        role,
        phase: 'completed',
        ...NO_WORK,
        next_action: `Completed ${task}; waiting for the next task`,
      });
    }
    const named = new Set(note.toUpperCase().match(/\w+(?:-\w+)*/g));
    const unconfirmed = session.advice.filter(
      ({ type, status, id, task: own }) =>
        type === 'OBJECTION' &&
        status !== 'OPEN' &&
        own === boardTaskId(task) &&
        !named.has(id.toUpperCase()),
    );
    return { open: openAdvice(session.advice), unconfirmed };
  });
}

export async function abandonTask(actor: Actor, typed: string, reason: string): Promise<void> {
  const task = checkTaskId(typed);
  const note = reason.trim() === '' ? 'abandoned' : reason;
  checkMessageSize(note);
  await changeTeam(actor, { reads: [...SEAT_KINDS, FILES.log], changesSeats: true }, (write) => {
    // A task of team mode has no folder, and the lead can still drop it.
    const status =
      (actor.by && !write.findMeta(task) ? write.session.task(task) : undefined) ?? write.meta(task);
    if (status.status === 'done') {
      throw new Refusal(`${task} is done, and a finished task cannot be abandoned.`);
    }
    if (status.status === 'abandoned') return;
    if (write.findMeta(task)) endTask(write, task, { status: 'abandoned', abandon_note: note });
    write.logEntry('Task abandoned', `Task ${task} — ${note}`);
    write.event('task_abandon', { task, note });
  });
}
