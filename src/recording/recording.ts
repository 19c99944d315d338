import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import type { FileChange } from '../files/reading/change.ts';
import type { Files } from '../files/reading/files.ts';
import { decoderFor, encodingOf, type Decode } from '../platform/encoding.ts';
import { causeOf, Refusal, UserError } from '../platform/errors.ts';
import { MB } from '../platform/limits.ts';
import { SECOND } from '../platform/time.ts';
import { RecordedClock } from './clock.ts';
import { parseHeader, parseStep, type Header, type Step } from './format.ts';
import { Keyframes } from './keyframes.ts';
import { LIMITS_TEXT, RECORDING_LIMITS } from './limits.ts';
import { firstIndexWhere } from './search.ts';

export type TimedChange = FileChange & { readonly t: number };

const MAX_WARNINGS = 20;
/** Past this many, the file is something else than a damaged recording. */
const MAX_UNREADABLE = 10_000;

function tooLarge(name: string): Refusal {
  return new Refusal(
    `${name} is over the limit for a recording, ${LIMITS_TEXT}. Its start plays: cut that off with head.`,
  );
}

/** A recording, read from a file or as it arrives. Its paths are only names: nothing here touches a project. */
export class Recording {
  readonly name: string;
  readonly changes: TimedChange[];
  header: Header | null;
  clock: RecordedClock;
  /** Its length in milliseconds. */
  duration = 0;
  /** The recorder stopped in good order. */
  hasEnd = false;
  readonly warnings: string[] = [];
  readonly #keyframes: Keyframes;
  /** The last line, while it has no line break. */
  #rest = '';
  #length = 0;
  #lines = 0;
  #unreadable = 0;
  /** What is added to each `t` to keep the order, once one has gone back. */
  #shift = 0;

  constructor(name: string, header: Header | null = null, changes: TimedChange[] = []) {
    this.name = name;
    this.header = header;
    this.clock = new RecordedClock(this.startedAt);
    this.changes = changes;
    this.#keyframes = new Keyframes(changes);
  }

  /** A recording of the same time that holds other changes. */
  withChanges(changes: TimedChange[], label = this.header?.label ?? null): Recording {
    const copy = new Recording(this.name, { startedAt: this.startedAt, label }, changes);
    copy.duration = this.duration;
    copy.clock = this.clock;
    return copy;
  }

  get startedAt(): number {
    return this.header?.startedAt ?? 0;
  }

  /** Takes the next piece of its text. Only that piece is searched, however long a line it continues. */
  add(text: string): void {
    this.#length += text.length;
    if (this.#length > RECORDING_LIMITS.bytes) throw tooLarge(this.name);
    let start = 0;
    for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', start)) {
      this.#addLine(this.#rest + text.slice(start, end), 'is skipped');
      this.#rest = '';
      start = end + 1;
    }
    this.#rest += text.slice(start);
    if (this.header === null && this.#rest.length > RECORDING_LIMITS.headerLength) parseHeader('', this.name);
    if (this.#rest.length > RECORDING_LIMITS.lineLength) {
      throw new Refusal(
        `${this.name}:${this.#lines + 1}: this line is over the limit of ${RECORDING_LIMITS.lineLength / MB} MB.`,
      );
    }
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
      this.clock = new RecordedClock(this.startedAt);
      return;
    }
    const step = parseStep(line);
    if (step !== null) {
      this.#addStep(step);
      return;
    }
    this.#unreadable += 1;
    if (this.#unreadable > MAX_UNREADABLE) {
      throw new Refusal(`${this.name} has over ${MAX_UNREADABLE} lines that cannot be read.`);
    }
    if (this.warnings.length < MAX_WARNINGS) {
      this.warnings.push(`${this.name}:${this.#lines}: this line cannot be read; it ${fate}`);
    }
  }

  #addStep(step: Step): void {
    const t = this.#orderedTime(step);
    this.duration = t;
    if (step.op === 'end') this.hasEnd = true;
    else if (step.op !== 'tick') this.changes.push(t === step.t ? step : { ...step, t });
    else if (step.now !== undefined) this.clock.set(t, step.now);
    if (this.changes.length > RECORDING_LIMITS.changes) throw tooLarge(this.name);
  }

  /**
   * The recorder of release 0.1 wrote the time of day as `t`, so that goes back when the clock did, and stays
   * at 1 while the clock is before the start. Only its ticks, a second apart, and its files then tell the time.
   */
  #orderedTime(step: Step): number {
    if (step.t === 1 && this.duration > 1) {
      const t = this.duration + (step.op === 'tick' ? SECOND : 0);
      if (step.op !== 'tick' && step.op !== 'end' && step.at < this.startedAt) this.clock.set(t, step.at);
      this.#shift = t;
      return t;
    }
    if (step.t + this.#shift < this.duration) this.#shift = this.duration - step.t;
    const t = step.t + this.#shift;
    const now = this.startedAt + step.t;
    if (this.#shift > 0 && this.clock.readingAt(t) !== now) this.clock.set(t, now);
    return t;
  }

  /** How many changes had happened by time `t`. */
  countAt(t: number): number {
    return firstIndexWhere(this.changes, (change) => change.t > t);
  }

  /** The files after the first `count` changes. */
  filesAfter(count: number): Files {
    return this.#keyframes.filesAfter(count);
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
    const stats = fstatSync(fd);
    if (!stats.isFile()) {
      throw new Error('it is not a regular file. To play a stream, pipe it into popcorn replay -');
    }
    if (stats.size > RECORDING_LIMITS.bytes) throw tooLarge(path);
    const piece = Buffer.allocUnsafe(MB);
    let decode: Decode | undefined;
    for (let length = readSync(fd, piece); length > 0; length = readSync(fd, piece)) {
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
