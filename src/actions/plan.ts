import { LEAD } from '../protocols/names.ts';
import type { TaskMeta } from '../protocols/pairing/formats/json.ts';
import { writeGoal } from '../protocols/pairing/operations/goal.ts';
import { checkLine, checkPaths } from '../protocols/pairing/operations/checks.ts';
import { createTask } from '../protocols/pairing/operations/tasks.ts';
import { changeTeam, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import { titleKey, type PlanTask, type Unplaced } from '../protocols/pairing/plan-tasks.ts';
import type { Plan } from '../protocols/pairing/plan.ts';
import type { Task } from '../protocols/pairing/rules/tasks.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { taskNumber } from '../protocols/pairing/task-id.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { Refusal } from '../platform/errors.ts';
import { checkRoomFor } from '../platform/limits.ts';
import { groupBy } from '../platform/lists.ts';
import { newTaskId, waitsForItself } from './assignment.ts';

export interface AddedPlan {
  /** The ID of each of the plan's tasks, in its order. */
  readonly ids: readonly string[];
  readonly added: readonly string[];
  /** The team had these already, by their titles. */
  readonly known: readonly string[];
  /** Known tasks that had not begun, and now say what the plan says. */
  readonly updated: readonly string[];
  /** The plan's own, and what it asks of tasks that the team does not have. */
  readonly unplaced: readonly Unplaced[];
}

function idsFor(session: Session, plan: Plan): string[] {
  const byTitle = groupBy(session.tasks, ({ title }) => titleKey(title ?? ''));
  let next = taskNumber(newTaskId(session)) ?? 1;
  return plan.tasks.map(({ title }) => byTitle.get(titleKey(title))?.shift()?.id ?? `T${next++}`);
}

/** What the plan says of a task. Where it is silent, what the lead has set in another way stands. */
function fieldsOf(
  task: PlanTask,
  after: readonly string[],
  known: Task | undefined,
): Pick<TaskMeta, 'title' | 'description' | 'done_when' | 'status'> & Pick<Task, 'after' | 'files'> {
  return {
    title: checkLine(task.title, `title on line ${task.line}`),
    description: task.description || (known?.description ?? ''),
    done_when: task.doneWhen || (known?.doneWhen ?? ''),
    after: after.length > 0 ? after : (known?.after ?? []),
    files: task.files.length > 0 ? checkPaths(task.files) : (known?.files ?? []),
    status: task.isDone ? 'done' : 'open',
  };
}

function writeTasks(write: TeamWrite, plan: Plan): AddedPlan {
  const { session } = write;
  const ids = idsFor(session, plan);
  const added = ids.filter((id) => !session.task(id));
  if (added.length > 0) checkRoomFor('tasks', session.tasks.length + added.length - 1);
  const waits = new Map(session.tasks.map(({ id, after }) => [id, after]));
  const unplaced = [...plan.unplaced];
  const updated: string[] = [];

  for (const [index, task] of plan.tasks.entries()) {
    const id = ids[index] ?? '';
    const known = session.task(id);
    if (known && (known.status !== 'open' || known.meta === null)) continue;
    const named = task.after.map((link) => (typeof link === 'number' ? (ids[link] ?? '') : link));
    const after = named.filter((other) => ids.includes(other) || session.task(other));
    for (const missing of named.filter((other) => !after.includes(other))) {
      unplaced.push({ line: task.line, text: `After: the team has no task ${missing}` });
    }
    const fields = fieldsOf(task, after, known);
    waits.set(id, fields.after);
    if (waitsForItself(id, (other) => waits.get(other) ?? [])) {
      throw new Refusal(`The task on line ${task.line} of the plan, ${id}, would wait for itself.`);
    }
    const meta = known?.meta;
    if (!meta) {
      createTask(write, id, fields.title);
      write.setMeta(id, fields);
    } else if (JSON.stringify({ ...meta, ...fields }) !== JSON.stringify(meta)) {
      write.setMeta(id, { ...fields, revision: meta.revision + 1 });
      write.event('task_update', { task: id, title: fields.title });
      updated.push(id);
    }
  }
  return { ids, added, known: ids.filter((id) => session.task(id)), updated, unplaced };
}

/** Adds a plan's goal and tasks, all or nothing, and seats nobody. The same plan again adds nothing. */
export function addPlan(team: Team, plan: Plan): Promise<AddedPlan> {
  return changeTeam({ ...team, by: LEAD }, { changesSeats: true }, (write) => {
    // A later plan adds to the session, and does not say anew what the session is for.
    const isFirst = write.session.goal === null || write.session.goal.title === plan.goal;
    if (plan.goal !== '' && isFirst) writeGoal(write, plan.goal, plan.background);
    return writeTasks(write, plan);
  });
}
