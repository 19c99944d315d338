import type { Command } from 'commander';
import { addPlan } from '../../actions/plan.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';
import { loadPlan } from '../../protocols/pairing/plan.ts';
import { count } from '../../platform/words.ts';
import { teamOf, withExample, withTeam } from '../options.ts';
import { notify, printLines } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn plan docs/checkout.md')
    .argument('<file>', 'Markdown: the title is the goal, and each top-level list item is a task')
    .action(async (file: string) => {
      const plan = loadPlan(file);
      const team = teamOf(command);
      const { ids, added, updated, unplaced } = await addPlan(team, plan);
      for (const { line, text } of unplaced) notify(`${file}:${line}: left out: ${text}`);
      const goal = readSession(team).goal?.title;
      if (plan.goal !== '' && plan.goal !== goal) {
        notify(
          `${file}: its title and the text above its tasks are left out, since the team has a goal already.`,
        );
      }
      const rows = plan.tasks.map(({ title, isDone }, index) => {
        const id = ids[index] ?? '';
        if (added.includes(id)) return `  ${id} ${title}${isDone ? ' (done already)' : ''}`;
        return `  ${id} ${title} (${updated.includes(id) ? 'updated' : 'was there'})`;
      });
      printLines([
        ...(goal === undefined ? [] : [`Goal: ${goal}`]),
        `Added ${count(added.length, 'task')} to team ${team.team}:`,
        ...rows,
      ]);
    });
}
