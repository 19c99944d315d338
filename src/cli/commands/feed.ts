import type { Command } from 'commander';
import { runFeed } from '../run-feed.ts';
import { namedPlace, withExample, withTeam } from '../options.ts';
import { parseSince } from '../since.ts';

interface Options {
  readonly json?: boolean;
  readonly once?: boolean;
  readonly poll?: boolean;
  readonly since?: string;
  readonly notify?: boolean;
}

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn feed --json --once --since 10m')
    .option('--json', 'one {at, kind, agent, task, text, seconds} a line')
    .option('--once', 'stop at the end, instead of following')
    .option('--since <time>', 'start from an age (10m), a time of day (14:05), an ISO time, or now')
    .option('--notify', 'run notifications.command for each new thing that needs you')
    .option('--poll', 'look for changes twice a second, for network and container mounts')
    .action(({ since, ...options }: Options) =>
      runFeed(namedPlace(command), {
        ...options,
        since: since === undefined ? undefined : parseSince(since, Date.now()),
      }),
    );
}
