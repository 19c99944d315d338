import type { Command } from 'commander';
import { runFeed } from '../run-feed.ts';
import { namedPlace, withExample, withTeam } from '../options.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn feed --json --once')
    .option('--json', 'one {at, kind, agent, task, text} a line')
    .option('--once', 'stop at the end, instead of following')
    .option('--poll', 'look for changes twice a second, for network and container mounts')
    .action((options: { json?: boolean; once?: boolean; poll?: boolean }) =>
      runFeed(namedPlace(command), options),
    );
}
