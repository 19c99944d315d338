import { Refusal } from '../../../platform/errors.ts';
import { exists, namesIn } from '../../../files/read.ts';
import { checkMessageSize, checkRoomFor } from '../../../platform/limits.ts';
import { teamFolder } from '../../../platform/project.ts';
import { sameAgent } from '../../names.ts';
import { chatHeader } from '../formats/chat.ts';
import { headerText } from '../formats/log.ts';
import { checkTaskId, diskTaskId, writtenTaskId } from '../task-id.ts';
import { checkTeammate } from './checks.ts';
import { endTask } from './seats.ts';
import { changeTeam, type Access, type Actor, type TeamWrite } from './team-write.ts';

/** Reads one task and nothing else, so that the cost does not grow with the session. */
export function oneTask(actor: Actor, task: string): Access {
  const folder = teamFolder(actor.team);
  return {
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
  await changeTeam(actor, {}, (write) => {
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
  const task = checkTaskId(typed);
  const driver = checkTeammate(actor, typedDriver);
  const navigator = checkTeammate(actor, typedNavigator);
  if (sameAgent(driver, navigator)) throw new Refusal(`${driver} cannot both drive and navigate ${task}.`);
  await changeTeam(actor, {}, (write) => {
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

export function writeAbandon(write: TeamWrite, task: string, note: string): void {
  if (write.findMeta(task)) endTask(write, task, { status: 'abandoned', abandon_note: note });
  write.logEntry('Task abandoned', `Task ${writtenTaskId(task)} — ${note}`);
  write.event('task_abandon', { task, note });
}

export async function abandonTask(actor: Actor, typed: string, reason: string): Promise<void> {
  const task = checkTaskId(typed);
  const note = reason.trim() === '' ? 'abandoned' : reason;
  checkMessageSize(note);
  await changeTeam(actor, { changesSeats: true }, (write) => {
    // A task of team mode has no folder, and the lead can still drop it.
    const status =
      (actor.by && !write.findMeta(task) ? write.session.task(task) : undefined) ?? write.meta(task);
    if (status.status === 'done') {
      throw new Refusal(`${task} is done, and a finished task cannot be abandoned.`);
    }
    if (status.status === 'abandoned') return;
    writeAbandon(write, task, note);
  });
}
