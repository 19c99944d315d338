import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { groupBy } from '../../platform/lists.ts';
import type { Plan, PlanTask } from '../../protocols/pairing/plan.ts';
import { titleKey } from '../../protocols/pairing/task-id.ts';
import type { Task } from '../../protocols/pairing/rules/tasks.ts';

// Which of a team's tasks an edited plan still means.

const keyOf = (task: Task): string => titleKey(task.meta?.plan?.title ?? task.title ?? '');

/** The tasks that came from this plan before. It may have been given another title or another name, but not both. */
export function tasksFrom(plan: Plan, file: string, root: string, tasks: readonly Task[]): Task[] {
  const titles = new Set(plan.tasks.map(({ title }) => titleKey(title)));
  const isMostlySame = (own: readonly Task[]): boolean => {
    const listed = own.filter(({ meta }) => meta?.plan?.removed !== true);
    return listed.filter((task) => titles.has(keyOf(task))).length > listed.length / 2;
  };
  const isMovedOrCopied = (before: string, own: readonly Task[]): boolean =>
    !existsSync(resolve(root, before)) ||
    file.endsWith(`/${before}`) ||
    before.endsWith(`/${file}`) ||
    own.every((task) =>
      plan.tasks.some(
        ({ title, description }) => title === task.title && description === (task.description ?? ''),
      ),
    );
  const fromPlans = tasks.filter(({ meta }) => meta?.plan);
  const plans = [
    ...groupBy(fromPlans, ({ meta }) => `${meta?.plan?.file}\n${meta?.plan?.goal}`).values(),
  ].flatMap((own) => (own[0]?.meta?.plan ? { ...own[0].meta.plan, own } : []));
  const same =
    plans.find((each) => each.file === file && each.goal === plan.goal) ??
    plans.find((each) => each.file === file && isMostlySame(each.own)) ??
    plans.find(
      (each) => each.goal === plan.goal && isMostlySame(each.own) && isMovedOrCopied(each.file, each.own),
    );
  return same?.own ?? [];
}

const wordsIn = (key: string): Set<string> => new Set(key.split(/[^\p{L}\d]+/u).filter(Boolean));

/** From 0 to 1. Work that has begun needs more than a likeness, or a new task would be taken for done. */
function likeness(planned: PlanTask, task: Task): number {
  const [ours, theirs] = [wordsIn(titleKey(planned.title)), wordsIn(keyOf(task))];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  const share = (2 * shared) / (ours.size + theirs.size);
  const hasSameText = planned.description.length > 20 && planned.description === task.description;
  const hasSameId = planned.id !== null && planned.id === task.meta?.plan?.id;
  if (task.status === 'open') return share + (hasSameText ? 0.5 : 0) + (hasSameId ? 0.25 : 0);
  const isLengthened = shared === Math.min(ours.size, theirs.size) && task.status === 'in_progress';
  return isLengthened || planned.isDone || (hasSameText && hasSameId) ? share : 0;
}

const MIN_LIKENESS = 0.5;

/** For each task of the plan, the one of `known` that it is. */
export function matchTasks(planned: readonly PlanTask[], known: readonly Task[]): Map<PlanTask, Task> {
  const matches = new Map<PlanTask, Task>();
  const free = new Set(known);
  const take = (each: PlanTask, task: Task | undefined): void => {
    if (task && !matches.has(each) && free.delete(task)) matches.set(each, task);
  };
  const byTitle = groupBy(known, keyOf);
  const namesakes = (each: PlanTask): Task[] =>
    (byTitle.get(titleKey(each.title)) ?? []).filter((task) => free.has(task));
  for (const each of planned) {
    take(
      each,
      namesakes(each).find(({ meta }) => meta?.plan?.section === each.section),
    );
  }
  for (const each of planned) take(each, namesakes(each)[0]);
  const pairs = planned
    .filter((each) => !matches.has(each))
    .flatMap((each) => [...free].map((task) => ({ each, task, score: likeness(each, task) })));
  for (const { each, task } of pairs
    .filter(({ score }) => score >= MIN_LIKENESS)
    .sort((a, b) => b.score - a.score)) {
    take(each, task);
  }
  return matches;
}
