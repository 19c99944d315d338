import * as z from 'zod/mini';
import { attempt } from '../platform/errors.ts';
import { KB, MB } from '../platform/limits.ts';
import { jsonLine, parseJson } from '../platform/validate.ts';
import { countLineBreaks, encodingOf, lineBreaks, type Encoding } from '../platform/encoding.ts';
import { ownBatch } from './own-folder.ts';
import { readRange, readText, type OpenFile } from './read.ts';

export function encodingOfFile(fd: number): Encoding {
  return encodingOf(readRange(fd, 0, 2));
}

/** The offset of the first line that starts within the file's last `length` bytes. */
function lineStartWithin({ fd, stats }: OpenFile, length: number): number {
  if (stats.size <= length) return 0;
  const encoding = encodingOfFile(fd);
  const unit = encoding === 'utf-8' ? 1 : 2;
  const from = stats.size - length - ((stats.size - length) % unit);
  const [firstBreak] = lineBreaks(readRange(fd, from, stats.size), encoding);
  return firstBreak === undefined ? from : from + firstBreak + unit;
}

/** The end of a log: this many bytes, or more if that is what it takes to hold this many lines. */
export interface Tail {
  readonly bytes: number;
  readonly lines?: number;
}

const LONGEST_TAIL = 16 * MB;

export function tailStart(file: OpenFile, { bytes, lines = 0 }: Tail): number {
  for (let length = bytes; ; length *= 2) {
    const start = lineStartWithin(file, length);
    if (start === 0 || lines === 0 || length >= LONGEST_TAIL) return start;
    if (countLines(file.fd, start, file.stats.size) >= lines) return start;
  }
}

export function countLines(fd: number, start: number, end: number): number {
  const encoding = encodingOfFile(fd);
  let lines = 0;
  for (let from = start; from < end; from += MB) {
    lines += countLineBreaks(readRange(fd, from, Math.min(from + MB, end)), encoding);
  }
  return lines;
}

/** The bytes just before `offset`. While they are unchanged, a log is taken to have only grown. */
export function edgeAt(fd: number, offset: number): string {
  return readRange(fd, Math.max(0, offset - 256), offset).toString('base64');
}

const bookmarkSchema = z.lazy(() =>
  z.object({ version: z.literal(1), inode: z.number(), offset: z.int(), lines: z.int(), edge: z.string() }),
);

/** Where the count of a long log's lines is remembered, and whether this reader may move it on. */
export interface Bookmark {
  readonly root: string;
  readonly path: string;
  readonly mayWrite: boolean;
}

/** Counts the lines before `offset`, starting from the bookmark when that still fits the file. */
export function linesBefore({ fd, stats }: OpenFile, offset: number, bookmark?: Bookmark): number {
  if (offset === 0 || !bookmark) return countLines(fd, 0, offset);
  const saved = parseJson(attempt(() => readText(bookmark.root, bookmark.path)) ?? '', bookmarkSchema).value;
  const fits = saved?.inode === stats.ino && saved.offset >= 0 && edgeAt(fd, saved.offset) === saved.edge;
  const known = fits ? saved : { offset: 0, lines: 0 };
  const lines = known.lines + countLines(fd, known.offset, offset) - countLines(fd, offset, known.offset);
  if (bookmark.mayWrite && offset - known.offset > 256 * KB) {
    const moved = jsonLine({ version: 1, inode: stats.ino, offset, lines, edge: edgeAt(fd, offset) });
    // The bookmark only saves time, so failing to write it is no fault.
    attempt(() => ownBatch(bookmark.root).replace(bookmark.path, moved).commit());
  }
  return lines;
}
