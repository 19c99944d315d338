import type { Command } from 'commander';
import { LiveSource } from '../../console/source.ts';
import { DEMO_LABEL, prepareDemo } from '../../demo/demo.ts';
import {
  consoleOptions,
  hasScreen,
  positiveNumber,
  showConsole,
  withScreen,
  type ScreenFlags,
} from '../console-options.ts';
import { withExample } from '../options.ts';
import { runFeed } from '../run-feed.ts';

export function define(command: Command): void {
  withExample(withScreen(command), 'popcorn demo', 'popcorn demo --record demo.jsonl > /dev/null')
    .option('--speed <factor>', 'play the script faster or slower', positiveNumber, 1)
    .option('--read-only', 'offer no action that writes')
    .option('--record <file>', 'record it')
    .action(async () => {
      const flags = command.optsWithGlobals<ScreenFlags & { speed: number; record?: string }>();
      const options = await consoleOptions(flags);
      const { root, thresholds, play } = await prepareDemo(flags.speed);
      const place = { root, team: null };
      if (!hasScreen()) {
        await runFeed(place, { record: flags.record, thresholds, label: DEMO_LABEL, until: play });
        process.exit();
      }
      const source = new LiveSource({ ...place, thresholds }, DEMO_LABEL);
      if (flags.record !== undefined) source.startRecording(flags.record);
      void play();
      await showConsole(source, options);
    });
}
