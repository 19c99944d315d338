import { Refusal } from '../platform/errors.ts';
import { checkRoomFor } from '../platform/limits.ts';
import { listed } from '../platform/words.ts';
import { queueMessage } from '../protocols/messages/operations.ts';
import { LEAD } from '../protocols/names.ts';
import { createTask } from '../protocols/pairing/operations/tasks.ts';
import { changeTeam, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import { blockersOf, isFinished, rankOf, ROLES, type Task } from '../protocols/pairing/rules/tasks.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { newTaskId, planAssignment } from './assignment.ts';

// The lead's changes to tasks that the team has: their text, their order, and opening one again.

export interface TaskText {
  readonly title: string;
  readonly description: string;
  readonly doneWhen: string;
  readonly after: readonly string[];
  readonly files: readonly string[];
}

export function textFields({
  title,
  description,
  doneWhen,
  after,
  files,
}: TaskText): Record<string, unknown> {
  return { title, description, done_when: doneWhen, after, files };
}

export function wasBegun({ drives }: Session, { id, driver, navigator }: Task): boolean {
  return (driver ?? navigator) !== null || drives.some(({ task }) => task === id);
}

/** What the pair must hear of a new text: each part that is not as it was. */
function differences(task: Task, { title, description, doneWhen, files }: TaskText): string[] {
  return [
    title !== (task.title ?? '') && `Title: ${title}`,
    description !== (task.description ?? '') && (description || 'Its description no longer holds.'),
    doneWhen !== (task.doneWhen ?? '') && `Done when: ${doneWhen || '(not stated any more)'}`,
    files.join() !== task.files.join() && `Write set: ${files.join(', ') || 'any file'}`,
  ].filter((part) => part !== false);
}

/** Tells these of a task's agents how its text has changed, if it has. */
export function tellOfChange(write: TeamWrite, task: Task, text: TaskText, agents: readonly string[]): void {
  const parts = differences(task, text);
  if (parts.length === 0) return;
  const message = [`I have changed ${task.id}, which you are on. This now holds:`, ...parts].join('\n');
  for (const to of agents) {
    queueMessage(write.batch, {
      from: LEAD,
      to,
      category: 'ASSIGN',
      text: message,
      team: write.session.team,
    });
  }
}

/** False when nothing has changed. */
export function writeTaskText(write: TeamWrite, task: Task, text: TaskText): boolean {
  const { id, driver, meta, status } = task;
  if (differences(task, text).length === 0 && text.after.join() === task.after.join()) return false;
  write.setMeta(id, { ...textFields(text), revision: (meta?.revision ?? 0) + 1 });
  write.event('task_update', { task: id, title: text.title });
  if (status !== 'in_progress') return true;
  if (driver !== null && text.files.join() !== task.files.join()) {
    write.setState(driver, { write_set: text.files });
  }
  tellOfChange(
    write,
    task,
    text,
    ROLES.flatMap((role) => task[role] ?? []),
  );
  return true;
}

/** Has these tasks run in this order. They trade their places, so that no other task moves. */
export function writeOrder(write: TeamWrite, ids: readonly string[]): void {
  const ranks = ids.map((id) => rankOf(id, write.session.task(id)?.meta));
  let last = -Infinity;
  for (const [index, place] of ranks.toSorted((a, b) => a - b).entries()) {
    // T2 and T2a have one rank, and so do all tasks with names.
    last = Math.max(place, last + 1 / 1024);
    if (last !== ranks[index]) write.setMeta(ids[index] ?? '', { order: last });
  }
}

function changeTask(
  team: Team,
  id: string,
  change: (write: TeamWrite, task: Task) => string,
): Promise<string> {
  return changeTeam({ ...team, by: LEAD }, { changesSeats: true }, (write) => {
    const task = write.session.task(id);
    if (!task) throw new Refusal(`There is no task ${id}.`);
    return change(write, task);
  });
}

/** Changes what a task says, and seats nobody. */
export function editTask(team: Team, id: string, changed: Partial<TaskText>): Promise<string> {
  return changeTask(team, id, (write, task) => {
    if (isFinished(task.status)) throw new Refusal(`${id} is ${task.status ?? ''}. Reopen it first.`);
    if (!task.meta) {
      throw new Refusal(`${id} is kept by its agents' own client. Change it there, or assign it.`);
    }
    const text = planAssignment(write.session, { ...changed, task: id });
    if (!writeTaskText(write, task, text)) return `${id} is as it was.`;
    return `${id} is changed${task.status === 'in_progress' ? ', and its pair is told' : ''}.`;
  });
}

const waitingIn = ({ tasks }: Session): string[] =>
  tasks.filter(({ status, meta }) => status === 'open' && meta).map(({ id }) => id);

/** Moves a waiting task one place, or to the front with all that it waits for. */
export function moveTask(team: Team, id: string, to: 'up' | 'down' | 'next'): Promise<string> {
  return changeTask(team, id, (write, task) => {
    const { session } = write;
    const waiting = waitingIn(session);
    if (!waiting.includes(id)) throw new Refusal(`${id} is not waiting, so it has no place to change.`);
    if (to === 'next') {
      const first = new Set([id]);
      for (const each of first) {
        for (const earlier of blockersOf(session.task(each) ?? task, session.tasks)) first.add(earlier);
      }
      const before = waiting.filter((each) => first.has(each) && each !== id);
      writeOrder(write, [...before, id, ...waiting.filter((each) => !first.has(each))]);
      return `${id} is next${before.length > 0 ? `, after ${listed(before)}, which it waits for` : ''}.`;
    }
    const other = waiting[waiting.indexOf(id) + (to === 'up' ? -1 : 1)];
    if (other === undefined) return `${id} is ${to === 'up' ? 'first' : 'last'} already.`;
    const [earlier, later] = to === 'up' ? [id, other] : [other, id];
    if (session.task(earlier)?.after.includes(later)) {
      throw new Refusal(`${earlier} waits for ${later}, and cannot come before it.`);
    }
    writeOrder(
      write,
      waiting.map((each) => (each === id ? other : each === other ? id : each)),
    );
    return `${earlier} comes before ${later}.`;
  });
}

/**
 * Opens a finished or dropped task again, and gives the ID under which it waits. One that a pair has
 * worked on gets a new ID, so that its advice, verdict and commits stay those of the first time.
 */
export function writeReopening(write: TeamWrite, task: Task, reason: string): string {
  const { session } = write;
  const { id, meta } = task;
  if (!isFinished(task.status)) throw new Refusal(`${id} has not ended.`);
  if (meta?.reopened_as) throw new Refusal(`${id} was reopened already, as ${meta.reopened_as}.`);
  const isInPlace = meta !== null && !wasBegun(session, task);
  const again = isInPlace ? id : newTaskId(session);
  const why = isInPlace ? reason : `The lead has reopened ${id} as this task.${reason && ` ${reason}`}`;
  const description = [why, task.description].filter(Boolean).join('\n\n');
  const plan = meta?.plan && { ...meta.plan, removed: undefined };
  write.event('task_reopen', { task: id, as: again, note: reason });
  if (isInPlace) {
    write.setMeta(id, {
      status: 'open',
      description,
      plan,
      abandon_note: undefined,
      revision: meta.revision + 1,
    });
    return id;
  }
  checkRoomFor('tasks', session.tasks.length);
  createTask(write, again, task.title ?? '');
  write.setMeta(again, {
    ...textFields({ ...task, title: task.title ?? '', description, doneWhen: task.doneWhen ?? '' }),
    plan,
  });
  if (meta) write.setMeta(id, { plan: undefined, reopened_as: again });
  for (const { id: other, after, status, meta: its } of session.tasks) {
    if (status === 'open' && its && after.includes(id)) {
      write.setMeta(other, { after: after.map((each) => (each === id ? again : each)) });
    }
  }
  writeOrder(write, [again, ...waitingIn(session)]);
  return again;
}

export function reopenTask(team: Team, id: string, reason: string): Promise<string> {
  return changeTask(team, id, (write, task) => {
    const again = writeReopening(write, task, reason.trim());
    return again === id ? `${id} waits again.` : `${id} is reopened as ${again}, which is next.`;
  });
}
