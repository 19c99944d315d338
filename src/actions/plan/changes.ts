import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Refusal } from '../../platform/errors.ts';
import { readFromGit } from '../../platform/git.ts';
import { checkRoomFor } from '../../platform/limits.ts';
import type { PlanSource } from '../../protocols/pairing/formats/json.ts';
import { checkLine, checkPaths } from '../../protocols/pairing/operations/checks.ts';
import type { Plan, PlanTask } from '../../protocols/pairing/plan.ts';
import type { Line } from '../../protocols/pairing/plan/outline.ts';
import { blockersOfCompletion } from '../../protocols/pairing/rules/gate.ts';
import {
  isFinished,
  waitsForItself,
  type Task,
  type TaskStatus,
} from '../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { taskNumber, titleKey } from '../../protocols/pairing/task-id.ts';
import { newTaskId } from '../assignment.ts';
import { wasBegun, type TaskText } from '../task-changes.ts';
import { matchTasks, tasksFrom } from './match.ts';

// Works out what reading a plan would change, without writing.

export type Change = 'added' | 'reworded' | 'changed' | 'moved' | 'ticked' | 'reopened';

export interface PlanRow {
  readonly id: string;
  readonly planned: PlanTask;
  readonly known: Task | undefined;
  readonly text: TaskText;
  readonly status: TaskStatus;
  readonly source: PlanSource;
  readonly changes: readonly Change[];
  /** Where the team's task is not what the plan says, and why. */
  readonly remark: string | null;
}

export interface PlanChanges {
  readonly plan: Plan;
  /** In the plan's order. */
  readonly rows: readonly PlanRow[];
  /** The team has tasks of this plan already. */
  readonly isAgain: boolean;
  readonly added: readonly string[];
  /** The plan had these, and has them no longer. Those that wait are dropped. */
  readonly removed: readonly Task[];
  /** Those that wait, and that came another way. */
  readonly others: readonly Task[];
  /** The plan's own, and what it asks of tasks that the team does not have. */
  readonly unplaced: readonly Line[];
}

/** A tick in a step's box is progress, and no change of the task. */
function digestOf(text: TaskText): string {
  const unticked = JSON.stringify(text).replace(/\[[xX~/-]\]/g, '[ ]');
  return createHash('sha256').update(unticked).digest('hex').slice(0, 16);
}

/** The plan's word counts where it has changed since it was last read. Elsewhere the lead's own edits stand. */
function textOf(said: TaskText, known: Task | undefined): TaskText {
  if (!known) return said;
  const { after, files, meta } = known;
  const now = {
    title: known.title ?? '',
    description: known.description ?? '',
    doneWhen: known.doneWhen ?? '',
    after,
    files,
  };
  if (!meta || known.status === 'done' || meta.plan?.digest === digestOf(said)) return now;
  const pick = <Name extends keyof TaskText>(name: Name): TaskText[Name] =>
    said[name].length > 0 || meta.plan?.gave.includes(name) ? said[name] : now[name];
  return {
    title: said.title,
    description: pick('description'),
    doneWhen: pick('doneWhen'),
    after: pick('after'),
    files: pick('files'),
  };
}

function statusOf(
  session: Session | null,
  { isDone }: PlanTask,
  known: Task | undefined,
): Pick<PlanRow, 'status' | 'remark'> {
  const source = known?.meta?.plan;
  if (!session || !known) return { status: isDone ? 'done' : 'open', remark: null };
  const status = known.status ?? 'open';
  const stays = (remark: string | null): Pick<PlanRow, 'status' | 'remark'> => ({ status, remark });
  const isUntouched = known.meta !== null && !wasBegun(session, known);
  if (status === 'in_progress') {
    return stays(isDone ? 'ticked, but under way: its pair finishes it' : 'under way');
  }
  if (status === 'abandoned') {
    return source?.removed && isUntouched
      ? { status: isDone ? 'done' : 'open', remark: null }
      : stays('stays dropped');
  }
  if (status === 'done') {
    return source?.ticked && !isDone && isUntouched ? { status: 'open', remark: null } : stays('done');
  }
  if (!isDone || !known.meta) return stays(null);
  if (source?.ticked) return stays('ticked, but reopened since');
  const [blocker] = blockersOfCompletion(session);
  return blocker ? stays(`ticked, but not done while ${blocker.text}`) : { status: 'done', remark: null };
}

function changesOf(known: Task | undefined, text: TaskText, status: TaskStatus): Change[] {
  if (!known) return ['added'];
  const { description, doneWhen, after, files } = known;
  const rest = { ...text, description: description ?? '', doneWhen: doneWhen ?? '', after, files };
  const changes = {
    reworded: text.title !== (known.title ?? ''),
    changed: JSON.stringify(rest) !== JSON.stringify(text),
    ticked: status === 'done' && known.status !== 'done',
    reopened: status === 'open' && isFinished(known.status),
  };
  return (Object.keys(changes) as (keyof typeof changes)[]).filter((name) => changes[name]);
}

/** The fewest tasks whose moving explains the new order: all but a longest run that kept its order. */
function movedAmong(places: readonly number[]): Set<number> {
  const runs: number[][] = [[]];
  for (const place of places) {
    const longest = runs.findLastIndex((run) => (run.at(-1) ?? -1) < place);
    runs[longest + 1] = [...(runs[longest] ?? []), place];
  }
  return new Set(places.filter((place) => !runs.at(-1)?.includes(place)));
}

/** Tasks that no plan is on record for, as an earlier release left them, are known by their titles. */
function unclaimed(session: Session | null, plan: Plan): Task[] {
  const isSameGoal = (session?.goal?.title ?? plan.goal) === plan.goal;
  const said = new Map(plan.tasks.map(({ title, description }) => [titleKey(title), description]));
  return (session?.tasks ?? []).filter(({ meta, title, description }) => {
    const planned = said.get(titleKey(title ?? ''));
    return !meta?.plan && planned !== undefined && (isSameGoal || planned === description);
  });
}

/** Plans often name a file from some folder within the project, and such a write set would refuse the driver its own file. */
function misplacedIn(root: string): (path: string) => string | undefined {
  let tracked: string[] | undefined;
  return (path) => {
    if (existsSync(join(root, path))) return undefined;
    tracked ??= readFromGit(root, ['ls-files', '-z'])?.toString().split('\0') ?? [];
    return tracked.find((file) => file.endsWith(`/${path}`));
  };
}

function checkSameGrouping(plan: Plan, own: readonly Task[], session: Session): void {
  const begun = own.find(
    (task) => wasBegun(session, task) && task.meta?.plan?.by_section !== plan.isBySection,
  );
  if (!begun) return;
  const [was, way] = plan.isBySection ? ['without', 'Leave it out'] : ['with', 'Give it again'];
  throw new Refusal(
    `This plan was read ${was} --by-section, and ${begun.id} has begun. ${way}, or its work would be done twice.`,
  );
}

/** `session` is null where there is no team yet. Throws for what no team could take. */
export function planChanges(root: string, session: Session | null, plan: Plan): PlanChanges {
  const file = relative(root, plan.file);
  const tasks = session?.tasks ?? [];
  const own = tasksFrom(plan, file, root, tasks);
  if (session) checkSameGrouping(plan, own, session);
  const matches = matchTasks(plan.tasks, own.length > 0 ? own : unclaimed(session, plan));
  let next = (session && taskNumber(newTaskId(session))) ?? 1;
  const ids = plan.tasks.map((planned) => matches.get(planned)?.id ?? `T${next++}`);
  const added = ids.filter((id) => !session?.task(id));
  if (added.length > 0) checkRoomFor('tasks', tasks.length + added.length - 1);
  const unplaced = [...plan.unplaced];
  const trueFile = misplacedIn(root);

  const rows = plan.tasks.map((planned, index): PlanRow => {
    const { line, description, doneWhen } = planned;
    const known = matches.get(planned);
    const named = planned.after.map((link) => (typeof link === 'number' ? (ids[link] ?? '') : link));
    const after = named.filter((other) => ids.includes(other) || session?.task(other));
    for (const missing of named.filter((other) => !after.includes(other))) {
      unplaced.push({ line, text: `After: the team has no task ${missing}` });
    }
    const title = checkLine(planned.title, `title on line ${line}`);
    const stray = planned.isDone ? undefined : planned.files.find(trueFile);
    if (stray !== undefined) {
      unplaced.push({
        line,
        text: `the write set, since ${stray} is not there and may mean ${trueFile(stray) ?? ''}`,
      });
    }
    const said = {
      title,
      description,
      doneWhen,
      after,
      files: stray === undefined ? checkPaths(planned.files) : [],
    };
    const { status, remark } = statusOf(session, planned, known);
    const text = textOf(said, known);
    const source = {
      ...{
        file,
        goal: plan.goal,
        by_section: plan.isBySection,
        id: planned.id,
        section: planned.section,
        title,
      },
      digest: digestOf(said),
      gave: Object.entries(said).flatMap(([name, value]) => (value.length > 0 ? name : [])),
      ticked: planned.isDone && (status === 'done' || known?.meta?.plan?.ticked === true),
    };
    return {
      id: ids[index] ?? '',
      planned,
      known,
      text,
      status,
      remark,
      source,
      changes: changesOf(known, text, status),
    };
  });

  const waits = new Map([
    ...tasks.map(({ id, after }) => [id, after] as const),
    ...rows.map(({ id, text }) => [id, text.after] as const),
  ]);
  const circular = rows.findLast(({ id }) => waitsForItself(id, (other) => waits.get(other) ?? []));
  if (circular) {
    throw new Refusal(
      `The task on line ${circular.planned.line} of the plan, ${circular.id}, would wait for itself.`,
    );
  }
  const placeOf = ({ known, status }: PlanRow): number =>
    known && status === 'open' ? tasks.indexOf(known) : -1;
  const moved = movedAmong(rows.map(placeOf).filter((place) => place >= 0));
  const rest = tasks.filter(({ id }) => !ids.includes(id));
  return {
    plan,
    rows: rows.map((row) => (moved.has(placeOf(row)) ? { ...row, changes: [...row.changes, 'moved'] } : row)),
    isAgain: matches.size > 0 || own.length > 0,
    added,
    removed: rest.filter((task) => own.includes(task)),
    others: rest.filter((task) => task.status === 'open' && !own.includes(task)),
    unplaced,
  };
}

export const droppedBy = ({ removed }: PlanChanges): Task[] =>
  removed.filter(({ status }) => status === 'open');
