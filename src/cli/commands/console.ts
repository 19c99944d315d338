import type { Command } from 'commander';
import { Refusal } from '../../platform/errors.ts';
import { excerpt } from '../../platform/words.ts';
import { consoleOptions, hasScreen, showConsole, withScreen, type ScreenFlags } from '../console-options.ts';
import { namedPlace, withTeam } from '../options.ts';

export function define(command: Command): void {
  withScreen(withTeam(command))
    .option('--read-only', 'offer no action that writes')
    .option('--record <file>', 'record the session too')
    .option('--poll', 'look for changes twice a second, for network and container mounts')
    .allowExcessArguments()
    .action(async (flags: ScreenFlags & { record?: string; poll?: boolean }) => {
      const [unknown] = command.args;
      if (unknown !== undefined) {
        throw new Refusal(`${excerpt(unknown, 40)} is not a command. See popcorn --help.`);
      }
      const place = namedPlace(command);
      const options = await consoleOptions(flags);
      if (!hasScreen()) {
        await (await import('../run-feed.ts')).runFeed(place, flags);
        return;
      }
      const { LiveSource } = await import('../../console/source.ts');
      const source = new LiveSource({
        ...place,
        thresholds: options.config.thresholds,
        poll: flags.poll ?? options.config.poll,
      });
      if (flags.record !== undefined) source.startRecording(flags.record);
      await showConsole(source, options);
    });
}
