import type { Command } from 'commander';
import { resumeTeam } from '../../actions/pause.ts';
import { teamOf, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn resume').action(async () => {
    print(await resumeTeam(teamOf(command)));
  });
}
