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

type Screen = Pick<CastRequest, 'size' | 'frames'>;

const WIDE = { columns: 120, rows: 34 };
const CAST_FRAMES = 1000;
const PAGE_FRAMES = 120;
/** A page plays one of these where the wide screen would be too small to read: on a phone, upright or on its side. */
const PHONE_SCREENS: readonly Screen[] = [
  { size: { columns: 48, rows: 32 }, frames: 40 },
  { size: { columns: 96, rows: 18 }, frames: 40 },
];
const STDOUT = '-';

function parseSize(typed: string): Size {
  const [columns = 0, rows = 0] = /^\d{2,3}x\d{2,3}$/.test(typed) ? typed.split('x').map(Number) : [];
  if (columns >= 40 && rows >= 12) return { columns, rows };
  throw new InvalidArgumentError('It must be COLUMNSxROWS, from 40x12 up.');
}

/** Tells a terminal how far a step has come, once it has taken long enough for anyone to wonder. */
function progress(step: string): (share: number) => void {
  let toldAt = performance.now();
  return (share) => {
    if (!process.stderr.isTTY || performance.now() - toldAt < SECOND) return;
    toldAt = performance.now();
    writeAll(2, `${step}: ${Math.floor(share * 100)}%\x1b[K\r`);
  };
}

interface Options {
  readonly output: string;
  readonly team?: string;
  readonly redact?: string[];
  readonly code: boolean;
  readonly player: boolean;
  readonly summary?: boolean;
  readonly size?: Size;
  readonly theme?: string;
}

function checkOutput(output: string, file: string | undefined): string {
  if (output === STDOUT) return '.md';
  const format = extname(output).toLowerCase();
  const folder = dirname(resolve(output));
  if (!['.cast', '.html', '.md'].includes(format)) {
    throw new Refusal(`${output} must end in .cast, .html or .md, or be - for Markdown on stdout.`);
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
  if (recording) notify(`The replay is that of ${name ?? ''}.`);
  return recording ?? null;
}

async function castRequest(
  recording: Recording,
  moments: readonly Moment[],
  title: string,
  options: Options & Screen,
): Promise<CastRequest> {
  const { size, frames, theme = 'dark' } = options;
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
    frames,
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
  const isSummary = options.summary === true;
  if (isSummary && format === '.cast') {
    throw new Refusal('A cast has no summary. Write it to -, .md or .html.');
  }
  const patterns = parsePatterns(options.redact ?? []);
  loadTheme(options.theme ?? 'dark');
  const team = teamToReview(command, file, options);
  const wantsPlayer = format === '.cast' || (format === '.html' && options.player && !isSummary);
  const found = team && wantsPlayer && file === undefined ? recordingOfTeam(team) : null;
  const original = file === undefined ? found : openRecording(file);
  for (const warning of original?.warnings ?? []) notify(`warning: ${warning}`);

  const instant = team && (await recordInstant(team, loadConfig().thresholds));
  const { recordings, notes } = fitToShare([original, instant], patterns, team?.root ?? null);
  for (const note of notes) notify(note);
  const [recording = null, now] = recordings;
  const reviewed = now ?? recording;
  const showsReplay = recording !== null && (wantsPlayer || (format === '.md' && !isSummary));
  const moments = showsReplay ? allMoments(recording, progress('Finding key moments')) : null;
  const teams = reviewed ? teamsIn(reviewed) : [];
  const label = recording?.header?.label;
  const title = `${teams.at(-1)?.files.team ?? 'popcorn'}${label ? ` (${label})` : ''}`;
  const review: ReviewRequest = { title, teams, moments, showsCode: options.code, isSummary };
  if (format === '.md') return markdownPieces(signed(reviewBlocks(review)));

  const screens = [
    { size: options.size ?? WIDE, frames: format === '.cast' ? CAST_FRAMES : PAGE_FRAMES },
    ...(format === '.html' && !options.size ? PHONE_SCREENS : []),
  ];
  const casts =
    recording && moments
      ? await Promise.all(
          screens.map((screen) => castRequest(recording, moments, title, { ...options, ...screen })),
        )
      : [];
  if (format === '.html') {
    const { pagePieces } = await import('../../console/export/page.ts');
    return pagePieces({ title, blocks: reviewBlocks(review), contents: contentsOf(review), casts });
  }
  if (!casts[0]) {
    throw new Refusal('A cast needs a recording. Name one, or write a review to a .html or .md file.');
  }
  return castLines(casts[0]);
}

export function define(command: Command): void {
  withExample(
    withTeam(command),
    'popcorn export --team checkout -o review.html',
    'popcorn export --summary -o - | gh pr create --title Checkout --body-file -',
    "popcorn export session.jsonl -o review.html --redact 'ACME-[0-9]+'",
  )
    .argument('[file]', "a recording; without one, the review is made from the team's own files")
    .requiredOption(
      '-o, --output <file>',
      'ends in .html or .md for a review, or in .cast; - prints Markdown',
    )
    .option('--summary', 'only the result, short enough for a pull request')
    .option(
      '--redact <regex>',
      'besides credentials, mask whatever matches; may be repeated',
      (pattern: string, earlier: string[] | undefined) => [...(earlier ?? []), pattern],
    )
    .option('--no-code', 'leave out diffs and quoted lines')
    .option('--no-player', 'leave the replay out of the page')
    .option('--size <COLUMNSxROWS>', 'of the screen (default: 120x34, and smaller on a phone)', parseSize)
    .option('--theme <name|file>', 'of the screen (default: dark)')
    .action(async (file: string | undefined) => {
      const options = command.optsWithGlobals<Options>();
      const pieces = await exportPieces(command, file, options);
      if (options.output === STDOUT) {
        for (const piece of pieces) writeAll(1, piece);
        return;
      }
      writeExport(options.output, pieces);
      print(`Wrote ${options.output}${process.stdout.isTTY ? ' '.repeat(20) : ''}`);
    });
}
