import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { castText } from '../../console/export/cast.ts';
import { htmlText } from '../../console/export/html.ts';
import { parsePatterns, redacted } from '../../recording/export/redact.ts';
import { reviewText } from '../../recording/export/review.ts';
import { allMoments } from '../../recording/moments.ts';
import { openRecording } from '../../recording/recording.ts';
import { Refusal } from '../../platform/errors.ts';
import { Batch } from '../../files/batch.ts';
import { SECOND } from '../../platform/time.ts';
import type { Size } from '../../console/terminal/painter.ts';
import { loadTheme, paletteOf } from '../../console/terminal/theme.ts';
import { withExample } from '../options.ts';
import { notify, print, writeAll } from '../output.ts';

function parseSize(typed: string): Size {
  const [columns = 0, rows = 0] = /^\d{2,3}x\d{2,3}$/.test(typed) ? typed.split('x').map(Number) : [];
  if (columns >= 40 && rows >= 12) return { columns, rows };
  throw new InvalidArgumentError('It must be COLUMNSxROWS, from 40x12 up.');
}

/** Says how far a step has come, once it has taken long enough for anyone to wonder. */
function progress(step: string): (share: number) => void {
  let toldAt = performance.now();
  return (share) => {
    if (performance.now() - toldAt < SECOND) return;
    toldAt = performance.now();
    writeAll(2, `${step}: ${Math.floor(share * 100)}%${process.stderr.isTTY ? '\x1b[K\r' : '\n'}`);
  };
}

interface Options {
  readonly output: string;
  readonly redact?: string[];
  readonly size?: Size;
  readonly theme?: string;
}

async function exportRecording(
  file: string,
  { output, redact = [], size = { columns: 120, rows: 34 }, theme = 'dark' }: Options,
): Promise<void> {
  const format = extname(output).toLowerCase();
  const folder = dirname(resolve(output));
  if (!['.cast', '.html', '.md'].includes(format)) {
    throw new Refusal(`${output} must end in .cast, .html or .md.`);
  }
  if (!existsSync(folder)) throw new Refusal(`The folder ${folder} does not exist.`);
  const patterns = parsePatterns(redact);
  const palette = paletteOf(loadTheme(theme), 256);
  const original = openRecording(file);
  if (existsSync(output) && realpathSync(output) === realpathSync(file)) {
    throw new Refusal(`${output} is the recording itself. Choose another name.`);
  }
  for (const warning of original.warnings) notify(`warning: ${warning}`);

  const recording = patterns.length > 0 ? redacted(original, patterns) : original;
  const moments = allMoments(recording, progress('Finding key moments'));
  const label = recording.header?.label;
  const title = `${recording.filesAt(recording.duration).team ?? 'popcorn'}${label ? ` (${label})` : ''}`;
  let text: string;
  if (format === '.md') text = reviewText(recording, moments, title);
  else {
    const drawAt = (await import('../../console/offscreen.ts')).replayDrawer(recording, moments, size, {
      palette,
      isAscii: false,
    });
    text = (format === '.cast' ? castText : htmlText)({
      recording,
      moments,
      title,
      size,
      drawAt,
      onProgress: progress('Drawing frames'),
    });
  }
  new Batch(realpathSync(folder)).replace(basename(output), Buffer.from(text)).commit();
  print(`Wrote ${output}${process.stdout.isTTY ? ' '.repeat(20) : ''}`);
}

export function define(command: Command): void {
  withExample(command, "popcorn export session.jsonl -o review.html --redact 'sk-[A-Za-z0-9]+'")
    .argument('<file>', 'a recording')
    .requiredOption('-o, --output <file>', 'ends in .cast, .html or .md')
    .option(
      '--redact <regex>',
      'mask whatever matches; may be repeated',
      (pattern: string, earlier: string[] | undefined) => [...(earlier ?? []), pattern],
    )
    .option('--size <COLUMNSxROWS>', 'of the screen (default: 120x34)', parseSize)
    .option('--theme <name|file>', 'default: dark')
    .action((file: string) => exportRecording(file, command.optsWithGlobals<Options>()));
}
