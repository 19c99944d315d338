import { existsSync, realpathSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { InvalidArgumentError, type Command } from 'commander';
import { RECORDINGS_FOLDER } from '../../actions/team/recordings.ts';
import { castLines, type CastRequest } from '../../console/export/cast.ts';
import type { Size } from '../../console/terminal/painter.ts';
import { loadTheme, paletteOf } from '../../console/terminal/theme.ts';
import { namesIn } from '../../files/read.ts';
import { loadConfig } from '../../platform/config.ts';
import { attempt, Failure, Refusal } from '../../platform/errors.ts';
import { SECOND } from '../../platform/time.ts';
import { EXPORT_MARK } from '../../protocols/code/paths.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { parsePatterns } from '../../recording/export/mask.ts';
import { writeExport } from '../../recording/export/output.ts';
import { withoutCode } from '../../recording/export/redact.ts';
import { fitToShare } from '../../recording/export/sharing.ts';
import { recordInstant } from '../../recording/export/team-files.ts';
import { allMoments, type Moment } from '../../recording/moments.ts';
import { openRecording, type Recording } from '../../recording/recording.ts';
import { paragraph, type Block } from '../../recording/review/blocks.ts';
import { markdownPieces } from '../../recording/review/markdown.ts';
import { contentsOf, reviewBlocks, teamsIn, type ReviewRequest } from '../../recording/review/review.ts';
import { placeToShow, withExample, withTeam } from '../options.ts';
import { notify, print, writeAll } from '../output.ts';

const WIDE_SCREEN = { columns: 120, rows: 34 };
const PHONE_SCREEN = { columns: 48, rows: 32 };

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
  readonly team?: string;
  readonly redact?: string[];
  readonly code: boolean;
  readonly player: boolean;
  readonly size?: Size;
  readonly theme?: string;
}

function checkOutput(output: string, file: string | undefined): string {
  const format = extname(output).toLowerCase();
  const folder = dirname(resolve(output));
  if (!['.cast', '.html', '.md'].includes(format)) {
    throw new Refusal(`${output} must end in .cast, .html or .md.`);
  }
  if (!existsSync(folder)) throw new Refusal(`The folder ${folder} does not exist.`);
  if (
    file !== undefined &&
    existsSync(output) &&
    realpathSync(output) === attempt(() => realpathSync(file))
  ) {
    throw new Refusal(`${output} is the recording itself. Choose another name.`);
  }
  return format;
}

/** The team whose own files are reviewed. Null when the recording is, which needs no project. */
function teamToReview(command: Command, file: string | undefined, { team: named }: Options): Team | null {
  if (file !== undefined && named === undefined) return null;
  const place = file === undefined ? placeToShow(command) : attempt(() => placeToShow(command));
  if (place?.team) return { root: place.root, team: place.team };
  if (file === undefined) {
    throw new Failure('There is no team here to review. Name a recording, or a project with --dir.');
  }
  notify(`There is no team named ${named ?? ''} here, so this is the review of the recording.`);
  return null;
}

/** The newest recording that `popcorn up` made of the team. The review does not depend on it. */
function recordingOfTeam({ root, team }: Team): Recording | null {
  const name = namesIn(root, RECORDINGS_FOLDER).findLast(
    (each) => /^(.*)-\d{8}T\d+Z\.jsonl$/.exec(each)?.[1] === team,
  );
  const recording =
    name === undefined ? undefined : attempt(() => openRecording(join(root, RECORDINGS_FOLDER, name)));
  if (recording) notify(`The replay is that of ${recording.name}.`);
  return recording ?? null;
}

async function castRequest(
  recording: Recording,
  moments: readonly Moment[],
  title: string,
  options: Options & { readonly size: Size },
): Promise<CastRequest> {
  const { size, theme = 'dark' } = options;
  const { replayDrawer } = await import('../../console/offscreen.ts');
  await (await import('../../console/components/Markdown.tsx')).markdownParser.load();
  const shown = options.code ? recording : withoutCode(recording);
  const drawAt = replayDrawer(shown, moments, size, {
    palette: paletteOf(loadTheme(theme), 256),
    isAscii: false,
    isPicture: true,
  });
  return {
    recording: shown,
    moments,
    title,
    size,
    drawAt,
    onProgress: progress(`Drawing frames of ${size.columns} columns`),
  };
}

/** By this line, snapshots and verifications know a review that lies in the project from its code. */
function* signed(blocks: Iterable<Block>): Generator<Block> {
  yield* blocks;
  yield paragraph(`${EXPORT_MARK}.`);
}

async function exportPieces(
  command: Command,
  file: string | undefined,
  options: Options,
): Promise<Iterable<string>> {
  const format = checkOutput(options.output, file);
  const patterns = parsePatterns(options.redact ?? []);
  loadTheme(options.theme ?? 'dark');
  const team = teamToReview(command, file, options);
  const wantsPlayer = format === '.cast' || (format === '.html' && options.player);
  const found = team && wantsPlayer && file === undefined ? recordingOfTeam(team) : null;
  const original = file === undefined ? found : openRecording(file);
  for (const warning of original?.warnings ?? []) notify(`warning: ${warning}`);

  const instant = team && (await recordInstant(team, loadConfig().thresholds));
  const { recordings, notes } = fitToShare([original, instant], patterns);
  for (const note of notes) notify(note);
  const [recording = null, now] = recordings;
  const reviewed = now ?? recording;
  const showsReplay = recording !== null && (wantsPlayer || format === '.md');
  const moments = showsReplay ? allMoments(recording, progress('Finding key moments')) : null;
  const teams = reviewed ? teamsIn(reviewed) : [];
  const label = recording?.header?.label;
  const title = `${teams.at(-1)?.files.team ?? 'popcorn'}${label ? ` (${label})` : ''}`;
  const review: ReviewRequest = { title, teams, moments, showsCode: options.code };
  if (format === '.md') return markdownPieces(signed(reviewBlocks(review)));

  const castAt = async (size: Size): Promise<CastRequest | null> =>
    recording && moments && castRequest(recording, moments, title, { ...options, size });
  const cast = await castAt(options.size ?? WIDE_SCREEN);
  if (format === '.html') {
    const { pagePieces } = await import('../../console/export/page.ts');
    const narrowCast = options.size ? null : await castAt(PHONE_SCREEN);
    return pagePieces({
      title,
      blocks: reviewBlocks(review),
      contents: contentsOf(review),
      cast,
      narrowCast,
    });
  }
  if (!cast) {
    throw new Refusal('A cast needs a recording. Name one, or write a review to a .html or .md file.');
  }
  return castLines(cast);
}

export function define(command: Command): void {
  withExample(
    withTeam(command),
    'popcorn export --team checkout -o review.html',
    "popcorn export session.jsonl -o review.html --redact 'ACME-[0-9]+'",
  )
    .argument('[file]', "a recording; without one, the review is made from the team's own files")
    .requiredOption('-o, --output <file>', 'ends in .html or .md for a review, or in .cast')
    .option(
      '--redact <regex>',
      'besides credentials, mask whatever matches; may be repeated',
      (pattern: string, earlier: string[] | undefined) => [...(earlier ?? []), pattern],
    )
    .option('--no-code', 'leave out diffs and quoted lines')
    .option('--no-player', 'leave the replay out of the page')
    .option('--size <COLUMNSxROWS>', 'of the screen (default: 120x34, and 48x32 on a phone)', parseSize)
    .option('--theme <name|file>', 'of the screen (default: dark)')
    .action(async (file: string | undefined) => {
      const options = command.optsWithGlobals<Options>();
      writeExport(options.output, await exportPieces(command, file, options));
      print(`Wrote ${options.output}${process.stdout.isTTY ? ' '.repeat(20) : ''}`);
    });
}
