import { closeSync, openSync } from 'node:fs';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { sessionOf } from '../../protocols/pairing/session.ts';
import { fileSink, Recorder, type Sink } from '../../recording/recorder.ts';
import { loadConfig } from '../../platform/config.ts';
import { attempt, Failure } from '../../platform/errors.ts';
import type { Files } from '../../files/reading/files.ts';
import { namedPlace, withExample, withTeam } from '../options.ts';
import { notify, writeAll } from '../output.ts';
import { untilSignal } from '../signals.ts';

/** Closing a team is several writes, and the last should be in the recording too. */
const CLOSE_SETTLES = 300;

function stdoutSink(): Sink {
  // Over SSH, closing our input makes ssh stop reading the keyboard, which `popcorn replay -` needs.
  if (!isatty(0)) attempt(() => (closeSync(0), openSync('/dev/null', 'r')));
  return { write: (text) => writeAll(1, text), close: () => undefined };
}

export function define(command: Command): void {
  withExample(
    withTeam(command),
    'popcorn record -o session.jsonl',
    'ssh host popcorn record -o - --dir PROJECT | popcorn replay -',
  )
    .requiredOption('-o, --output <file>', 'a new file, or - for stdout')
    .option('--poll', 'look for changes twice a second, for network and container mounts')
    .action(async ({ output, poll }: { output: string; poll?: boolean }) => {
      const config = loadConfig();
      const options = { ...namedPlace(command), thresholds: config.thresholds, poll: poll ?? config.poll };
      const sink = output === '-' ? stdoutSink() : fileSink(output);
      const signalled = untilSignal();
      let recorder: Recorder | undefined;
      let openTeam: string | null = null;
      const closed = new Promise<void>((resolve, reject) => {
        const onChange = (files: Files): void => {
          if (sessionOf(files)?.isClosed === false) openTeam = files.team;
          else if (openTeam !== null && openTeam === files.team) setTimeout(resolve, CLOSE_SETTLES);
        };
        recorder = new Recorder(options, sink, {
          onChange,
          onFault: (cause) =>
            reject(new Failure(`Cannot write ${output}: ${cause}. What it holds so far still plays.`)),
        });
      });
      if (output !== '-') notify(`Recording to ${output}, until Ctrl-C or the team's close.`);
      await Promise.race([signalled, closed]).finally(() => recorder?.stop());
    });
}
