import { statSync, type Stats } from 'node:fs';
import { crc32 } from 'node:zlib';
import { attempt, causeOf } from '../../platform/errors.ts';
import { checkIsText, decoderFor, type Decode } from '../../platform/encoding.ts';
import { checkFileSize, checkLineCount, readRange, withFile, type OpenFile } from '../read.ts';
import { countLines, edgeAt, encodingOfFile, tailStart, type Tail } from '../tail.ts';
import { KB, MB } from '../../platform/limits.ts';
import type { FileChange } from '../reading/change.ts';
import { modifiedAt } from '../reading/load.ts';

/** A file up to this size is compared whole on every change. A larger one is compared at the next sweep. */
const COMPARE_WHOLE_UP_TO = 64 * KB;
/** File times are coarse: a second write this soon after the first may leave them as they were. */
const TIME_RESOLUTION = 50;
/** The most that one look reads or counts of a long log, so that keys are answered in between. */
const READ_STEP = MB;
const COUNT_STEP = 8 * MB;

interface Position {
  offset: number;
  lines: number;
  checksum: number;
  edge: string;
  at: number;
  inode: number;
  readonly decode: Decode;
  /** The part before the tail, while its lines are still being counted. */
  uncounted: { from: number; readonly to: number; lines: number } | null;
}

function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** Turns what happens to one file on disk into changes, reading only what is new where it can. */
export class Tracker {
  readonly #root: string;
  readonly #path: string;
  readonly #tail: Tail | undefined;
  #position: Position | null = null;
  #fault: string | null = null;
  #stamp = '';
  #isCompared = true;
  /** Whether the last look left something to read or count. */
  hasMore = false;

  constructor(root: string, path: string, tail?: Tail) {
    this.#root = root;
    this.#path = path;
    this.#tail = tail;
  }

  get exists(): boolean {
    return this.#position !== null || this.#fault !== null;
  }

  /** What has changed since the last look. A thorough look also finds an edit in the middle of a large file that grew. */
  look(thorough: boolean): FileChange[] {
    if (this.#isUpToDate(thorough)) return [];
    const path = this.#path;
    const { exists } = this;
    const lastFault = this.#fault;
    try {
      const changes = withFile(this.#root, path, (file) => this.#read(file, thorough));
      this.#fault = null;
      if (changes) return changes;
      this.#forget();
      return exists ? [{ op: 'remove', path, at: Date.now() }] : [];
    } catch (error) {
      this.#forget();
      this.#fault = causeOf(error);
      return this.#fault === lastFault ? [] : [{ op: 'fault', path, at: Date.now(), reason: this.#fault }];
    }
  }

  #isUpToDate(thorough: boolean): boolean {
    if (this.#stamp === '' || this.hasMore || (thorough && !this.#isCompared)) return false;
    const stats = attempt(() => statSync(`${this.#root}/${this.#path}`));
    return stats !== undefined && stampOf(stats) === this.#stamp;
  }

  #forget(): void {
    this.#position = null;
    this.#stamp = '';
    this.hasMore = false;
  }

  #read(file: OpenFile, thorough: boolean): FileChange[] {
    const { size, ctimeMs } = file.stats;
    this.#stamp = Math.abs(Date.now() - ctimeMs) > TIME_RESOLUTION ? stampOf(file.stats) : '';
    if (this.#tail === undefined) checkFileSize(file);

    const known = this.#position;
    const changes =
      known && this.#hasOnlyGrown(file, known, thorough) ? this.#readOn(file, known) : this.#readAnew(file);
    const position = this.#position;
    this.hasMore = position !== null && (position.offset < size || position.uncounted !== null);
    return changes;
  }

  #hasOnlyGrown({ fd, stats }: OpenFile, known: Position, thorough: boolean): boolean {
    // The first bytes decide the encoding, so a file that had fewer is read again.
    if (known.offset < 4 || stats.size < known.offset || edgeAt(fd, known.offset) !== known.edge) {
      return false;
    }
    const isSmall = known.offset <= COMPARE_WHOLE_UP_TO;
    if (this.#tail !== undefined && !isSmall) return true;
    this.#isCompared =
      isSmall ||
      thorough ||
      stats.ino !== known.inode ||
      (stats.size === known.offset && modifiedAt({ fd, stats }) !== known.at);
    return !this.#isCompared || crc32(readRange(fd, 0, known.offset)) === known.checksum;
  }

  #advance(file: OpenFile, position: Position, end: number): string {
    const bytes = readRange(file.fd, position.offset, end);
    position.offset += bytes.length;
    if (bytes.length > 0) position.checksum = crc32(bytes, position.checksum);
    position.edge = edgeAt(file.fd, position.offset);
    position.at = modifiedAt(file);
    position.inode = file.stats.ino;
    const text = checkIsText(position.decode(bytes));
    if (this.#tail === undefined) position.lines = checkLineCount(text, position.lines);
    return text;
  }

  #readAnew(file: OpenFile): FileChange[] {
    const offset = this.#tail === undefined ? 0 : tailStart(file, this.#tail);
    const uncounted = offset > 0 ? { from: 0, to: offset, lines: 0 } : null;
    const position = {
      offset,
      lines: 0,
      checksum: 0,
      edge: '',
      at: 0,
      inode: 0,
      decode: decoderFor(encodingOfFile(file.fd)),
      uncounted,
    };
    this.#position = position;
    this.#isCompared = true;
    const text = this.#advance(file, position, file.stats.size);
    return [
      { op: 'write', path: this.#path, at: position.at, text, ...(uncounted && { linesBefore: null }) },
    ];
  }

  #readOn(file: OpenFile, position: Position): FileChange[] {
    const path = this.#path;
    const lastAt = position.at;
    const { size } = file.stats;
    const text = this.#advance(
      file,
      position,
      this.#tail === undefined ? size : Math.min(size, position.offset + READ_STEP),
    );
    const { at, uncounted } = position;
    const changes: FileChange[] = text === '' && at === lastAt ? [] : [{ op: 'append', path, at, text }];
    if (uncounted) {
      const end = Math.min(uncounted.to, uncounted.from + COUNT_STEP);
      uncounted.lines += countLines(file.fd, uncounted.from, end);
      uncounted.from = end;
      if (end === uncounted.to) {
        position.uncounted = null;
        changes.push({ op: 'count', path, at, linesBefore: uncounted.lines });
      }
    }
    return changes;
  }
}
