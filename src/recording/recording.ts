import { closeSync, fstatSync, openSync, readSync, constants } from 'node:fs';
import { BOARD_KINDS } from '../board/sources.ts';
import { causeOf, Refusal, UserError } from '../platform/errors.ts';
import { decoderFor, encodingOf, type Decode } from '../platform/encoding.ts';
import { MB } from '../platform/limits.ts';
import type { FileChange } from '../files/reading/change.ts';
import { noFiles, readChanges, withNothingDerived, type Files } from '../files/reading/files.ts';
import { parseHeader, parseStep, type Header } from './format.ts';

export type TimedChange = FileChange & { readonly t: number };

/** A seek plays at most this many changes from the snapshot before it. */
export const SNAPSHOT_EVERY = 1000;

/** A recording, read from a file or as it arrives. Its paths are only names: nothing here touches a project. */
export class Recording {
  readonly name: string;
  readonly changes: TimedChange[];
  header: Header | null;
  /** Its length in milliseconds. */
  duration = 0;
  /** The recorder stopped in good order. */
  hasEnd = false;
  readonly warnings: string[] = [];
  readonly #snapshots: Files[] = [noFiles(BOARD_KINDS)];
  #last = { applied: 0, files: noFiles(BOARD_KINDS) };
  #rest = '';
  #lines = 0;

  constructor(name: string, header: Header | null = null, changes: TimedChange[] = []) {
    this.name = name;
    this.header = header;
    this.changes = changes;
  }

  /** A recording of the same time that holds other changes. */
  withChanges(changes: TimedChange[], label = this.header?.label ?? null): Recording {
    const copy = new Recording(this.name, { startedAt: this.startedAt, label }, changes);
    copy.duration = this.duration;
    return copy;
  }

  get startedAt(): number {
    return this.header?.startedAt ?? 0;
  }

  add(text: string): void {
    const lines = (this.#rest + text).split('\n');
    this.#rest = lines.pop() ?? '';
    for (const line of lines) this.#addLine(line, 'is skipped');
  }

  /** No more will come. */
  finish(): void {
    this.#addLine(this.#rest, 'was cut short, and is skipped');
    this.#rest = '';
    if (this.header === null) throw new Refusal(`${this.name} is empty, and not a popcorn recording.`);
  }

  #addLine(line: string, fate: string): void {
    this.#lines += 1;
    if (line.trim() === '') return;
    if (this.header === null) {
      this.header = parseHeader(line, this.name);
      return;
    }
    const { value: step } = parseStep(line);
    if (step === null) {
      if (this.warnings.length < 20) {
        this.warnings.push(`${this.name}:${this.#lines}: this line cannot be read; it ${fate}`);
      }
      return;
    }
    // The recorder's clock may have been set back, and seeking needs the order.
    const isInOrder = step.t >= this.duration;
    this.duration = Math.max(this.duration, step.t);
    if (step.op === 'end') this.hasEnd = true;
    else if (step.op !== 'tick') this.changes.push(isInOrder ? step : { ...step, t: this.duration });
  }

  /** How many changes had happened by time `t`. */
  countAt(t: number): number {
    let [low, high] = [0, this.changes.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.changes[middle]?.t ?? 0) <= t) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** The files after the first `count` changes. */
  filesAfter(count: number): Files {
    const nearest = Math.min(Math.floor(count / SNAPSHOT_EVERY), this.#snapshots.length - 1);
    const canPlayOn = this.#last.applied <= count && this.#last.applied >= nearest * SNAPSHOT_EVERY;
    let { applied, files } = canPlayOn
      ? this.#last
      : {
          applied: nearest * SNAPSHOT_EVERY,
          files: withNothingDerived(this.#snapshots[nearest] ?? noFiles(BOARD_KINDS)),
        };
    while (applied < count) {
      const next = Math.min(count, (Math.floor(applied / SNAPSHOT_EVERY) + 1) * SNAPSHOT_EVERY);
      files = readChanges(files, this.changes.slice(applied, next));
      applied = next;
      if (applied === this.#snapshots.length * SNAPSHOT_EVERY) {
        this.#snapshots.push(withNothingDerived(files));
      }
    }
    this.#last = { applied, files };
    return files;
  }

  filesAt(t: number): Files {
    return this.filesAfter(this.countAt(t));
  }
}

export function openRecording(path: string): Recording {
  const recording = new Recording(path);
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    if (!fstatSync(fd).isFile()) {
      throw new Error('it is not a regular file. To play a stream, pipe it into popcorn replay -');
    }
    const piece = Buffer.allocUnsafe(MB);
    let decode: Decode | undefined;
    for (let length; (length = readSync(fd, piece)) > 0;) {
      decode ??= decoderFor(encodingOf(piece.subarray(0, length)));
      recording.add(decode(piece.subarray(0, length)));
    }
  } catch (error) {
    throw error instanceof UserError ? error : new Refusal(`Cannot read ${path}: ${causeOf(error)}.`);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
  recording.finish();
  return recording;
}
