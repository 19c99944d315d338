import type { Command } from 'commander';
import { down, NOTHING_IS_UP, teamToEnd } from '../../actions/team/down.ts';
import { namedPlace, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn down')
    .option('--force', 'even while an agent is in the middle of a turn')
    .action(async ({ force }: { force?: boolean }) => {
      const place = namedPlace(command);
      const team = place.team === null ? await teamToEnd(place) : { root: place.root, team: place.team };
      print(team === null ? NOTHING_IS_UP : await down(team, { isForced: force }));
    });
}
