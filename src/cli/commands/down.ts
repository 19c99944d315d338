import type { Command } from 'commander';
import { down } from '../../actions/team/down.ts';
import { projectOf, withExample, withProject } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(withProject(command), 'popcorn down')
    .option('--force', 'even while an agent is in the middle of a turn')
    .action(async ({ force }: { force?: boolean }) => {
      print(await down(projectOf(command).root, { isForced: force }));
    });
}
