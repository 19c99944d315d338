import type { Command } from 'commander';
import { runSession } from '../session/run.ts';
import { SUBCOMMANDS } from '../session/subcommands.ts';
import { withExample, withTeam } from '../options.ts';

/** The entry runs `session` itself. This lists its subcommands for `popcorn help session` and for completion. */
export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn session log "craftsman: fractions parse"');
  for (const [name, { summary }] of SUBCOMMANDS) {
    command
      .command(name)
      .description(summary)
      .argument('[words...]')
      .action((words: string[]) => runSession([name, ...words]));
  }
}
