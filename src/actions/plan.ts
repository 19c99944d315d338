import { relative } from 'node:path';
import { LEAD } from '../protocols/names.ts';
import { writeGoal } from '../protocols/pairing/operations/goal.ts';
import { createTask, writeAbandon } from '../protocols/pairing/operations/tasks.ts';
import { changeTeam, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import type { Plan } from '../protocols/pairing/plan.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { planChanges, type PlanChanges, type PlanRow } from './plan/changes.ts';
import { textFields, writeOrder, writeTaskText } from './task-changes.ts';

const FURTHER_PLAN = /\n*^(?=## Further plan, from )/m;

/** The first plan says what the session is for. Each further one adds its background below. */
function writeBackground(write: TeamWrite, { plan, rows, isAgain }: PlanChanges): void {
  const { goal } = write.session;
  const file = relative(write.batch.root, plan.file);
  const [first = '', ...further] = `\n${goal?.background ?? ''}`
    .split(FURTHER_PLAN)
    .map((part) => part.trim());
  const headingFor = (name: string): string => `## Further plan, from ${name}`;
  const before = rows.find(({ known }) => known?.meta?.plan)?.known?.meta?.plan;
  const at = isAgain
    ? further.findIndex((part) => part.split('\n')[0] === headingFor(before?.file ?? file))
    : -1;
  const isFirst = at < 0 && (!goal || [plan.goal, before?.goal, before?.file].includes(goal.title));
  const joined = (parts: readonly string[]): string => parts.filter(Boolean).join('\n\n');
  if (plan.goal === '' && plan.background === '' && at < 0) return;
  if (!goal || isFirst) {
    writeGoal(write, plan.goal || file, joined([plan.background, ...further]));
    return;
  }
  const own = joined([headingFor(file), plan.goal, plan.background]);
  writeGoal(write, goal.title, joined([first, ...(at < 0 ? [...further, own] : further.with(at, own))]));
}

function writeRow(write: TeamWrite, { id, known, text, status, source, changes }: PlanRow): void {
  if (!known) {
    createTask(write, id, text.title);
    write.setMeta(id, { ...textFields(text), status, plan: source });
    return;
  }
  if (!known.meta) return;
  writeTaskText(write, known, text);
  if (JSON.stringify(source) !== JSON.stringify(known.meta.plan)) write.setMeta(id, { plan: source });
  if (status === known.status) return;
  write.setMeta(id, { status, abandon_note: undefined, revision: known.meta.revision + 1 });
  write.event(changes.includes('reopened') ? 'task_reopen' : 'task_tick', { task: id });
}

function writeChanges(write: TeamWrite, changes: PlanChanges): void {
  const { rows, removed } = changes;
  writeBackground(write, changes);
  for (const row of rows) writeRow(write, row);
  const { file, goal } = rows[0]?.source ?? {};
  for (const { id, status, meta } of removed) {
    const source = { ...meta?.plan, file, goal, ...(status === 'open' && { removed: true }) };
    if (JSON.stringify(source) !== JSON.stringify(meta?.plan)) write.setMeta(id, { plan: source });
    if (status === 'open') writeAbandon(write, id, 'No longer in the plan');
  }
  writeOrder(
    write,
    rows.filter(({ known, status }) => (known ? status === 'open' && known.meta : true)).map(({ id }) => id),
  );
}

/** Makes the team's waiting tasks match the plan, all or nothing, and seats nobody. */
export function addPlan(team: Team, plan: Plan): Promise<PlanChanges> {
  return changeTeam({ ...team, by: LEAD }, { changesSeats: true }, (write) => {
    const changes = planChanges(team.root, write.session, plan);
    writeChanges(write, changes);
    return changes;
  });
}
