import { clamp } from '../platform/lists.ts';
import type { Files } from '../files/reading/files.ts';
import { SECOND } from '../platform/time.ts';
import { findMoments, type Moment } from './moments.ts';
import type { Recording } from './recording.ts';

const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32, 64];
/** With quiet stretches skipped, this is the longest wait for the next change, in real time. */
const LONGEST_WAIT = 2 * SECOND;
/** A recorder writes at least every other second. */
const LINK_SILENCE = 6 * SECOND;
/** The changes of one operation arrive within this, and are one step. */
const ONE_STEP = 50;

export type LinkState = 'up' | 'silent' | 'lost' | 'ended';

/** A recording's clock, and the controls that move it. */
export class Player {
  readonly recording: Recording;
  position = 0;
  speed = 1;
  isPaused = false;
  skipsQuiet = false;
  moments: readonly Moment[] = [];
  /** For a stream: whether the clock keeps to its newest moment. */
  isAtEdge: boolean;
  /** When the reviewer last moved the clock by hand. */
  soughtAt = -Infinity;
  #stream: { heardAt: number; isOpen: boolean } | null;
  #movedAt = performance.now();
  #search: { steps: Generator<number, Moment[]>; covers: number } | null = null;
  #searched = -1;

  constructor(recording: Recording, isStream = false) {
    this.recording = recording;
    this.isAtEdge = isStream;
    this.#stream = isStream ? { heardAt: performance.now(), isOpen: true } : null;
  }

  get files(): Files {
    return this.recording.filesAt(this.position);
  }

  get now(): number {
    return this.recording.clock.readingAt(this.position);
  }

  get isAtEnd(): boolean {
    return this.position >= this.recording.duration;
  }

  /** Null for a file. */
  get link(): LinkState | null {
    if (this.#stream === null) return null;
    if (!this.#stream.isOpen || this.recording.hasEnd) return this.recording.hasEnd ? 'ended' : 'lost';
    return performance.now() - this.#stream.heardAt > LINK_SILENCE ? 'silent' : 'up';
  }

  heardFromStream(isOpen: boolean): void {
    this.#stream = { heardAt: performance.now(), isOpen };
    this.advance();
  }

  /** Moves the clock on by the real time that has passed. */
  advance(): void {
    const { recording } = this;
    const elapsed = performance.now() - this.#movedAt;
    this.#movedAt += elapsed;
    if (this.isPaused) return;
    const next = recording.changes[recording.countAt(this.position)]?.t ?? recording.duration;
    const played = this.position + elapsed * this.speed;
    const reached = this.skipsQuiet ? Math.max(played, next - LONGEST_WAIT * this.speed) : played;
    this.position = this.isAtEdge ? recording.duration : Math.min(recording.duration, reached);
    this.isAtEdge = this.#stream !== null && this.isAtEnd;
  }

  seek(position: number): void {
    this.position = clamp(position, 0, this.recording.duration);
    this.#movedAt = performance.now();
    this.soughtAt = this.#movedAt;
    this.isAtEdge = this.#stream !== null && this.isAtEnd;
  }

  togglePause(): void {
    this.advance();
    if (this.isAtEnd && this.#stream === null) {
      this.seek(0);
      this.isPaused = false;
    } else this.isPaused = !this.isPaused;
    this.isAtEdge &&= !this.isPaused;
  }

  changeSpeed(steps: number): void {
    this.advance();
    this.speed = SPEEDS[clamp(SPEEDS.indexOf(this.speed) + steps, 0, SPEEDS.length - 1)] ?? 1;
  }

  /** Pauses after the next change, or before the last one. */
  step(direction: 1 | -1): void {
    const { recording } = this;
    const timeOf = (index: number): number | undefined => recording.changes[index]?.t;
    const lastBy = (t: number): number => timeOf(recording.countAt(t) - 1) ?? 0;
    const next = timeOf(recording.countAt(this.position));
    this.isPaused = true;
    if (direction === -1) this.seek(lastBy(lastBy(this.position) - ONE_STEP - 1));
    else this.seek(next === undefined ? recording.duration : lastBy(next + ONE_STEP));
  }

  /** Pauses at the next key moment, or the one before. Null when there is none. */
  jump(direction: 1 | -1): Moment | null {
    while (this.#searched === -1) this.searchOn();
    const moment =
      direction === 1
        ? this.moments.find(({ t }) => t > this.position)
        : this.moments.findLast(({ t }) => t + ONE_STEP < this.position);
    if (!moment) return null;
    this.isPaused = true;
    this.seek(moment.t + ONE_STEP);
    return moment;
  }

  /** Does one more piece of the search for key moments. False when there is nothing left to search. */
  searchOn(): boolean {
    const covers = this.recording.changes.length;
    if (this.#search === null && this.#searched === covers) return false;
    this.#search ??= { steps: findMoments(this.recording), covers };
    const step = this.#search.steps.next();
    if (!step.done) return true;
    this.moments = step.value;
    this.#searched = this.#search.covers;
    this.#search = null;
    return false;
  }
}
