import type { Command } from 'commander';
import { loadBrief } from '../../briefs/brief.ts';
import { checkAgent } from '../../protocols/names.ts';
import { activePlace, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(
    withTeam(command),
    'POPCORN_AGENT=expert claude "$(popcorn brief expert)"',
    'popcorn brief lead',
  )
    .argument('<agent>', "an agent's name, or lead")
    .action((agent: string) => print(loadBrief(activePlace(command), checkAgent(agent), { hasPair: false })));
}
