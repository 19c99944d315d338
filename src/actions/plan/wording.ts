import { count } from '../../platform/words.ts';
import { planAdvice, taskFacts } from '../../protocols/pairing/plan/describe.ts';
import type { Task } from '../../protocols/pairing/rules/tasks.ts';
import { droppedBy, type PlanChanges, type PlanRow } from './changes.ts';

// Tells the lead what reading a plan changes.

function rowText({ id, text, planned, known, status, changes, remark }: PlanRow, isAgain: boolean): string {
  const words = changes.flatMap((change) => {
    if (change === 'reworded') return `reworded from "${known?.title ?? ''}"`;
    return change === 'added' && !isAgain ? [] : change;
  });
  const isTold = status === 'in_progress' && changes.length > 0;
  const facts =
    !known || (status === 'open' && changes.includes('changed'))
      ? taskFacts({ ...planned, ...text }, String)
      : [];
  const all = [
    ...words,
    ...(remark === null ? [] : [remark]),
    ...(isTold ? ['the pair is told'] : []),
    ...facts,
  ];
  return `  ${id} ${text.title}${all.length > 0 ? ` (${all.join('; ')})` : ''}`;
}

/** `team` is null where there is none yet, or where it goes without saying. */
export function changeSummary(changes: PlanChanges, team: string | null, { isDone = true } = {}): string {
  const changed = changes.rows.filter((row) => row.known && row.changes.length > 0).length;
  const dropped = droppedBy(changes).length;
  const [add, change, drop] = isDone ? ['Added', 'changed', 'dropped'] : ['Would add', 'change', 'drop'];
  return [
    `${add} ${count(changes.added.length, 'task')}${team === null ? '' : ` to team ${team}`}`,
    ...(changed > 0 ? [`${change} ${changed}`] : []),
    ...(dropped > 0 ? [`${drop} ${dropped}`] : []),
  ].join(', ');
}

/** Names every task that is added, changed or dropped. */
export function describeChanges(changes: PlanChanges, team: string | null, { isDone = true } = {}): string[] {
  const { plan, rows, isAgain, removed, others } = changes;
  const named = (tasks: readonly Task[], why: string): string[] =>
    tasks.map(({ id, title }) => `  ${id} ${title ?? ''} (${why})`);
  return [
    ...(plan.goal === '' ? [] : [`Goal: ${plan.goal}`]),
    `${changeSummary(changes, team, { isDone })}:`,
    ...rows.map((row) => rowText(row, isAgain)),
    ...named(droppedBy(changes), 'dropped: no longer in the plan'),
    ...named(
      removed.filter(({ status }) => status === 'in_progress'),
      'no longer in the plan, but under way: it goes on',
    ),
    ...(others.length > 0
      ? [`Also waiting, and not of this plan: ${others.map(({ id }) => id).join(', ')}.`]
      : []),
    ...planAdvice(plan),
  ];
}
