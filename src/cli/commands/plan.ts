import type { Command } from 'commander';
import { addPlan } from '../../actions/plan.ts';
import { droppedBy, planChanges, type PlanChanges } from '../../actions/plan/changes.ts';
import { describeChanges } from '../../actions/plan/wording.ts';
import { attempt } from '../../platform/errors.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';
import { loadPlan, type Plan } from '../../protocols/pairing/plan.ts';
import { planAdvice, planWarnings } from '../../protocols/pairing/plan/describe.ts';
import { teamOf, withBySection, withExample, withTeam } from '../options.ts';
import { notify, printJson, printLines } from '../output.ts';
import { keepMoving } from '../../actions/auto.ts';

interface Flags {
  readonly dryRun?: boolean;
  readonly json?: boolean;
  readonly bySection?: boolean;
}

function asJson(changes: PlanChanges): object {
  const { plan, rows, unplaced } = changes;
  return {
    goal: plan.goal || null,
    tasks: rows.map(({ id, text, status, planned, changes: made }) => ({
      id,
      ...text,
      done: status === 'done',
      line: planned.line,
      changes: made,
    })),
    dropped: droppedBy(changes).map(({ id, title }) => ({ id, title })),
    background: plan.background,
    check: plan.check,
    warnings: unplaced,
    notes: planAdvice(plan),
  };
}

/** A dry run needs no team, and where there is an open one, it compares the plan with it. */
function foresee(command: Command, plan: Plan): { team: string | null; changes: PlanChanges } {
  const isNamed = command.optsWithGlobals<{ team?: string }>().team !== undefined;
  const team = isNamed ? teamOf(command) : attempt(() => teamOf(command));
  const session = team && readSession(team);
  const open = session && !session.isClosed ? session : null;
  return { team: open?.team ?? null, changes: planChanges(team?.root ?? '.', open, plan) };
}

async function add(command: Command, plan: Plan): Promise<{ team: string; changes: PlanChanges }> {
  const team = teamOf(command);
  const changes = await addPlan(team, plan);
  await keepMoving(team);
  return { team: team.team, changes };
}

export function define(command: Command): void {
  withExample(
    withBySection(withTeam(command)),
    'popcorn plan docs/checkout.md --dry-run',
    'popcorn plan docs/checkout.md    # again after an edit: the waiting tasks follow',
  )
    .argument('<file>', 'a plan in Markdown: boxes, numbered headings or a list')
    .option('--dry-run', 'only show what would be added, changed and dropped; needs no team')
    .option('--json', 'print it as JSON')
    .action(async (file: string, { dryRun, json, bySection }: Flags) => {
      const plan = loadPlan(file, { bySection });
      const { team, changes } = dryRun ? foresee(command, plan) : await add(command, plan);
      if (json) printJson(asJson(changes));
      else printLines(describeChanges(changes, team, { isDone: !dryRun }));
      planWarnings(file, changes).forEach(notify);
    });
}
