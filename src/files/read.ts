import {
  statSync,
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  type Stats,
} from 'node:fs';
import { join } from 'node:path';
import { attempt, causeOf, errorCode, Refusal } from '../platform/errors.ts';
import { LIMITS, MB } from '../platform/limits.ts';
import { isInside } from '../platform/folders.ts';
import { checkIsText, decodeWhole } from '../platform/encoding.ts';

export interface OpenFile {
  readonly fd: number;
  readonly stats: Stats;
}

function isAbsent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') return true;
    throw error;
  }
}

/**
 * Gives `use` a regular file that lies inside `root`, or gives null when there is none. Throws for a
 * pipe, a folder or a link that leads elsewhere, and never waits.
 */
export function withFile<Result>(root: string, path: string, use: (file: OpenFile) => Result): Result | null {
  const absolute = `${root}/${path}`;
  if (isAbsent(absolute)) return null;
  let fd: number;
  try {
    const real = realpathSync.native(absolute);
    if (real !== absolute && !isInside(root, real)) throw new Error('its link leads out of the project');
    fd = openSync(real, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw error;
  }
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw new Error('it is not a regular file');
    return use({ fd, stats });
  } finally {
    closeSync(fd);
  }
}

/** The bytes from `start` up to `end`; fewer when the file has shrunk meanwhile. */
export function readRange(fd: number, start: number, end: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, end - start));
  let filled = 0;
  while (filled < bytes.length) {
    const got = readSync(fd, bytes, filled, bytes.length - filled, start + filled);
    if (got === 0) break;
    filled += got;
  }
  return bytes.subarray(0, filled);
}

export function checkFileSize({ stats }: OpenFile): void {
  if (stats.size > LIMITS.fileBytes) throw new Error(`it is over the limit of ${LIMITS.fileBytes / MB} MB`);
}

export function readWhole(file: OpenFile): Buffer {
  checkFileSize(file);
  return readRange(file.fd, 0, file.stats.size);
}

/** The lines of a file so far, when `text` follows `before` of them. It stops counting at the limit, and throws. */
export function checkLineCount(text: string, before = 0): number {
  let lines = before;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) {
    lines += 1;
    if (lines > LIMITS.fileLines) throw new Error(`it is over the limit of ${LIMITS.fileLines} lines`);
  }
  return lines;
}

export function readWholeText(file: OpenFile): string {
  const text = checkIsText(decodeWhole(readWhole(file)));
  if (text.length > LIMITS.fileLines) checkLineCount(text);
  return text;
}

function readOrRefuse<Content>(
  root: string,
  path: string,
  read: (file: OpenFile) => Content,
): Content | null {
  try {
    return withFile(root, path, read);
  } catch (error) {
    throw new Refusal(`Cannot read ${path}: ${causeOf(error)}.`);
  }
}

/** The bytes of a file inside `root`, or null when it does not exist. */
export function readBytes(root: string, path: string): Buffer | null {
  return readOrRefuse(root, path, readWhole);
}

export function readText(root: string, path: string): string | null {
  return readOrRefuse(root, path, readWholeText);
}

export function exists(root: string, path: string): boolean {
  return attempt(() => !isAbsent(join(root, path))) ?? false;
}

/** The names in a folder, sorted; none when it cannot be listed. */
export function namesIn(root: string, folder: string): string[] {
  return exists(root, folder) ? (attempt(() => readdirSync(join(root, folder)).sort()) ?? []) : [];
}

/** Changes whenever the file or the folder's listing does. */
export function stampOf(path: string): string {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  return stats ? `${stats.ino}:${stats.size}:${stats.ctimeMs}` : '';
}
