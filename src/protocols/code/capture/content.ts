import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { closeSync, constants, lstatSync, openSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import { dirname, join } from 'node:path';
import { readRange } from '../../../files/read.ts';
import { decodeWhole, encodingOf } from '../../../platform/encoding.ts';
import { attempt } from '../../../platform/errors.ts';
import { blobIdOf, hashOfFile } from '../../../platform/file-hash.ts';
import { nameOf, onDisk } from '../../../platform/file-names.ts';
import { SUBMODULE_MODE } from '../../../platform/git-status.ts';
import { LIMITS } from '../../../platform/limits.ts';
import type { ContentRecord, Omission } from '../formats/records.ts';
import { CODE_LIMITS } from '../limits.ts';
import { editsBetween, splitLines } from '../lines.ts';
import { ORDINARY_MODE } from '../version.ts';
import { isMadeOfCredentials, isNamedAsCredentials, isPrivate, type Withheld } from '../withheld.ts';

/** A file as it was just read. */
export interface Content {
  readonly hash: string;
  readonly mode: string;
  /** Empty when it is omitted. */
  readonly text: string;
  readonly omitted: Omission | null;
  /** What release 0195f16 stored as its hash: that of its bytes, or for a large one its size and time. */
  readonly plainHash?: string;
}

/** What git does with a file on its way into a commit. */
export interface Handling {
  readonly isIgnored: boolean;
  readonly filter: string | undefined;
  readonly encoding: string | undefined;
  readonly convertsLineEnds: boolean;
  /** The index's, where git disregards the mode on the disk. */
  readonly mode: string | undefined;
  readonly idLength: number;
}

const EXECUTABLE_MODE = '100755';
const LINK_MODE = '120000';
const HASH_LENGTH = 16;

export function omittedContent(omitted: Omission, hash: string = omitted, mode = ORDINARY_MODE): Content {
  return { hash, mode, text: '', omitted };
}

export function hashOf(bytes: Buffer | string): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, HASH_LENGTH);
}

export function textContent(text: string, mode: string): Content {
  return { hash: hashOf(text), mode, text, omitted: null };
}

/** As `git diff` shows a submodule. */
export function submoduleContent(commit: string): Content {
  return { hash: commit, mode: SUBMODULE_MODE, text: `Subproject commit ${commit}\n`, omitted: null };
}

/** A change to any byte must change a line, so what is not UTF-8 gets a character for each byte. */
function textOf(bytes: Buffer): string {
  if (encodingOf(bytes) !== 'utf-8') return decodeWhole(bytes);
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}

export function contentOf(bytes: Buffer, mode: string, { convertsLineEnds }: Handling): Content {
  const raw = textOf(bytes);
  if (raw.includes('\0')) return omittedContent('binary', hashOf(bytes), mode);
  const converts = convertsLineEnds && !bytes.includes(0);
  const stored = converts ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : bytes;
  const text = converts ? raw.replaceAll('\r\n', '\n') : raw;
  if (isMadeOfCredentials(text)) return omittedContent('credentials', hashOf(stored), mode);
  return { hash: hashOf(stored), mode, text, omitted: null };
}

/** Git LFS stores a pointer with the hash of the real file. What another filter stores tells us nothing. */
export function filteredContent(stored: Buffer, id: string, mode: string): Content {
  const hash = /^oid sha256:(\w+)$/m.exec(stored.toString())?.[1]?.slice(0, HASH_LENGTH);
  return omittedContent('filtered', hash ?? id, mode);
}

export function whyWithheld(folder: string, path: string, { isIgnored, filter }: Handling): Withheld | null {
  if (isIgnored) return 'ignored';
  if (filter !== undefined) return 'filtered';
  if (isNamedAsCredentials(path)) return 'credentials';
  return isPrivate(folder, path) ? 'private' : null;
}

export function withheld(content: Content, why: Withheld | null): Content {
  return why === null ? content : { ...content, text: '', omitted: why };
}

function readBytes(file: string, size: number): Buffer {
  const fd = openSync(onDisk(file), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    return readRange(fd, 0, size);
  } finally {
    closeSync(fd);
  }
}

function readRegularFile(file: string, stats: Stats, handling: Handling): Content {
  const { filter, encoding, idLength } = handling;
  const mode = handling.mode ?? (stats.mode & constants.S_IXUSR ? EXECUTABLE_MODE : ORDINARY_MODE);
  const stamp = `${stats.size}-${Math.floor(stats.mtimeMs)}`;
  if (stats.size > LIMITS.fileBytes) return omittedContent('too_large', stamp, mode);
  if (filter !== undefined) {
    const hash = hashOfFile(file, stats, 'sha256').toString('hex').slice(0, HASH_LENGTH);
    return { ...omittedContent('filtered', hash, mode), plainHash: stamp };
  }
  if (stats.size > CODE_LIMITS.fileBytes) {
    return { ...omittedContent('too_large', blobIdOf(file, stats, idLength), mode), plainHash: stamp };
  }
  const bytes = readBytes(file, stats.size);
  const label = encodingOf(bytes) === 'utf-8' ? encoding : encodingOf(bytes);
  const recoded = encoding && attempt(() => Buffer.from(new TextDecoder(label).decode(bytes)));
  return { ...contentOf(recoded || bytes, mode, handling), plainHash: hashOf(bytes) };
}

export function statsOf(folder: string, path: string): Stats | undefined {
  return attempt(() => lstatSync(onDisk(join(folder, path)), { throwIfNoEntry: false }));
}

/** Null when no file is there. No link is followed: one in the place of a file is kept as its target's name. */
export function readContent(folder: string, path: string, handling: Handling): Content | null {
  const file = join(folder, path);
  const stats = statsOf(folder, path);
  if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return null;
  if (attempt(() => nameOf(realpathSync.native(onDisk(dirname(file)), 'buffer'))) !== dirname(file)) {
    return null;
  }
  if (handling.isIgnored) return omittedContent('ignored');
  if (stats.isSymbolicLink()) {
    const target = attempt(() => readlinkSync(onDisk(file), 'buffer'));
    return target ? contentOf(target, LINK_MODE, handling) : null;
  }
  const content = attempt(() => readRegularFile(file, stats, handling));
  if (!content) return omittedContent('unreadable', `${stats.size}-${Math.floor(stats.mtimeMs)}`);
  return withheld(content, whyWithheld(folder, path, handling));
}

/** When the file was last written or moved; for one that is gone, when its folder last changed. */
export function changedAt(folder: string, path: string): number {
  for (let place = path; ; place = dirname(place)) {
    const stats = statsOf(folder, place);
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
