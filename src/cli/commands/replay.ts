import { InvalidArgumentError, type Command } from 'commander';
import { boardAt } from '../../board/board.ts';
import { statusJson } from '../../board/status.ts';
import { Player } from '../../recording/player.ts';
import { openRecording, Recording } from '../../recording/recording.ts';
import { Refusal } from '../../platform/errors.ts';
import { SECOND } from '../../platform/time.ts';
import { consoleOptions, showConsole, withScreen, type ScreenFlags } from '../console-options.ts';
import { withExample } from '../options.ts';
import { notify, printJson, printLines } from '../output.ts';

function parseMoment(typed: string): number {
  if (typed === 'end') return Infinity;
  if (/^\d+(\.\d+)?$/.test(typed)) return Number(typed) * SECOND;
  throw new InvalidArgumentError('It must be a number of seconds, or end.');
}

/** Feeds stdin to a recording. Resolves at its end, or with `untilFirstState` as soon as there is something to show. */
function readStream(player: Player, untilFirstState: boolean): Promise<void> {
  const { recording } = player;
  return new Promise((resolve, reject) => {
    const take = (isOpen: boolean, read: () => void): void => {
      try {
        read();
        player.heardFromStream(isOpen);
        if (!isOpen || (untilFirstState && recording.changes.length > 0)) resolve();
      } catch (error) {
        process.stdin.destroy();
        reject(error instanceof Error ? error : new Error(String(error)));
      }
    };
    process.stdin.setEncoding('utf8').on('data', (text: string) => take(true, () => recording.add(text)));
    for (const ending of ['end', 'error']) {
      process.stdin.on(ending, () => take(false, () => recording.finish()));
    }
  });
}

export function define(command: Command): void {
  withExample(
    withScreen(command),
    'popcorn replay session.jsonl',
    'popcorn replay session.jsonl --at end --json',
  )
    .argument('<file>', 'a recording, or - for one that arrives on stdin')
    .option('--at <seconds|end>', 'start paused at this moment', parseMoment)
    .option('--json', 'print the status at that moment, by default the end')
    .action(async (file: string) => {
      const flags = command.optsWithGlobals<ScreenFlags & { at?: number; json?: boolean }>();
      const isStream = file === '-';
      const showsScreen = !flags.json && process.stdout.isTTY;
      if (isStream && process.stdin.isTTY) {
        throw new Refusal('replay - reads a recording from stdin. Pipe one in, or name a file.');
      }
      const options = showsScreen ? await consoleOptions(flags) : null;
      const player = new Player(isStream ? new Recording('stdin') : openRecording(file), isStream);
      // The terminal is left alone until the stream has begun, because ssh may have a password to ask for.
      if (isStream) await readStream(player, showsScreen);
      if (flags.at !== undefined || !showsScreen) {
        player.isPaused = true;
        player.seek(flags.at ?? Infinity);
      }
      if (options) {
        const { ReplaySource } = await import('../../console/source.ts');
        await showConsole(new ReplaySource(player), {
          ...options,
          sharesKeyboard: isStream && player.link === 'up',
        });
      }
      for (const warning of player.recording.warnings) notify(`warning: ${warning}`);
      const board = boardAt(player.files, player.now);
      if (flags.json) printJson(statusJson(board));
      else printLines((await import('../../console/status-tables.tsx')).statusLines(board, 100));
    });
}
