import type { Command } from 'commander';
import { restartAgent } from '../../actions/team/restart.ts';
import { teamOf, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn restart expert', 'popcorn restart expert --fresh')
    .argument('<agent>')
    .option('--fresh', 'start a new conversation from its brief and handoff')
    .action(async (agent: string, { fresh }: { fresh?: boolean }) => {
      print(await restartAgent(teamOf(command), agent, { isFresh: fresh }));
    });
}
