import type { Command } from 'commander';
import { pauseTeam } from '../../actions/pause.ts';
import { teamOf, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn pause    # and later: popcorn resume').action(async () => {
    print(await pauseTeam(teamOf(command)));
  });
}
