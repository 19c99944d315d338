import { createHash } from 'node:crypto';
import { closeSync, constants, fstatSync, lstatSync, openSync, readlinkSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readRange } from '../../../files/read.ts';
import { attempt } from '../../../platform/errors.ts';
import type { ContentRecord, Omission } from '../formats/records.ts';
import { CODE_LIMITS } from '../limits.ts';
import { editsBetween, splitLines } from '../lines.ts';
import { ORDINARY_MODE } from '../version.ts';

/** A file as it was just read. */
export interface Content {
  readonly hash: string;
  readonly mode: string;
  /** Empty when it is omitted. */
  readonly text: string;
  readonly omitted: Omission | null;
}

const EXECUTABLE_MODE = '100755';
const LINK_MODE = '120000';

export function omittedContent(omitted: Omission, hash: string = omitted, mode = ORDINARY_MODE): Content {
  return { hash, mode, text: '', omitted };
}

export function contentOf(bytes: Buffer, mode: string): Content {
  const hash = createHash('sha256').update(bytes).digest('hex').slice(0, 16);
  return bytes.includes(0)
    ? omittedContent('binary', hash, mode)
    : { hash, mode, text: bytes.toString(), omitted: null };
}

function readRegularFile(absolute: string): Content {
  const fd = openSync(absolute, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(fd);
    const mode = stats.mode & constants.S_IXUSR ? EXECUTABLE_MODE : ORDINARY_MODE;
    return stats.size > CODE_LIMITS.fileBytes
      ? omittedContent('too_large', `${stats.size}-${Math.floor(stats.mtimeMs)}`, mode)
      : contentOf(readRange(fd, 0, stats.size), mode);
  } finally {
    closeSync(fd);
  }
}

/** Null when no file is there. No link is followed: one in the place of a file is kept as its target's name. */
export function readContent(folder: string, path: string, isIgnored: boolean): Content | null {
  const absolute = join(folder, path);
  const stats = attempt(() => lstatSync(absolute));
  if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return null;
  if (attempt(() => realpathSync.native(dirname(absolute))) !== dirname(absolute)) return null;
  if (isIgnored) return omittedContent('ignored');
  const read = (): Content =>
    stats.isFile() ? readRegularFile(absolute) : contentOf(readlinkSync(absolute, 'buffer'), LINK_MODE);
  return attempt(read) ?? omittedContent('unreadable');
}

/** When the file was last written or moved; for one that is gone, when its folder last changed. */
export function changedAt(folder: string, path: string): number {
  for (let place = path; ; place = dirname(place)) {
    const stats = attempt(() => lstatSync(join(folder, place)));
    if (stats || place === '.') return stats?.ctimeMs ?? 0;
  }
}

export function contentRecord(
  { hash, mode, text, omitted }: Content,
  before: readonly string[],
): ContentRecord {
  return {
    hash,
    ...(mode !== ORDINARY_MODE && { mode }),
    ...(omitted === null ? { edits: editsBetween(before, splitLines(text)) } : { omitted }),
  };
}
