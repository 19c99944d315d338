import type { Command } from 'commander';
import { withExample, withTeam } from '../options.ts';
import { runPair } from '../pair/run.ts';
import { VERBS } from '../pair/verbs.ts';

/** The entry runs `pair` itself. This lists its verbs for `popcorn help pair` and for completion. */
export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn pair submit "Fractions parse, and npm test passes"').option(
    '--as <name>',
    'who calls, where neither the hooks nor POPCORN_AGENT tell',
  );
  for (const [name, { summary }] of Object.entries(VERBS)) {
    command
      .command(name)
      .description(summary)
      .argument('[words...]')
      .action((words: string[]) => runPair([name, ...words]));
  }
}
