import type { Command } from 'commander';
import { down, NOTHING_IS_UP, teamToEnd } from '../../actions/team/down.ts';
import { removeAgent } from '../../actions/team/remove.ts';
import { namedPlace, teamOf, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn down', 'popcorn down --agent scout')
    .option('--agent <name>', 'end only this agent, and take it off the team')
    .option('--force', 'even while an agent is in the middle of a turn')
    .action(async ({ force, agent }: { force?: boolean; agent?: string }) => {
      if (agent !== undefined) {
        print(await removeAgent(teamOf(command), agent, { isForced: force }));
        return;
      }
      const place = namedPlace(command);
      const team = place.team === null ? await teamToEnd(place) : { root: place.root, team: place.team };
      print(team === null ? NOTHING_IS_UP : await down(team, { isForced: force }));
    });
}
