import { SECOND } from '../platform/time.ts';
import { firstIndexWhere } from './search.ts';

/** From `t` on, the recorder's clock read `t + offset`. */
interface Stretch {
  readonly t: number;
  readonly offset: number;
}

/** What the recorder's clock read at each moment of a recording. It may have been set back on the way. */
export class RecordedClock {
  readonly #stretches: Stretch[];

  constructor(startedAt: number) {
    this.#stretches = [{ t: 0, offset: startedAt }];
  }

  set(t: number, now: number): void {
    this.#stretches.push({ t, offset: now - t });
  }

  readingAt(t: number): number {
    const next = firstIndexWhere(this.#stretches, (stretch) => stretch.t > t);
    return t + (this.#stretches[Math.max(0, next - 1)]?.offset ?? 0);
  }

  /** Each moment at which it read `at`, earliest first. Files hold whole seconds, so one may lie just before its stretch. */
  momentsReading(at: number): number[] {
    return this.#stretches.flatMap(({ t: start, offset }, index) => {
      const t = at - offset;
      const end = this.#stretches[index + 1]?.t ?? Infinity;
      return t > start - SECOND && t < end ? [Math.max(start, t)] : [];
    });
  }
}

/** Smaller differences between two clocks are drift. */
const SET_BACK = SECOND;

/** Times a recording. It follows the time of day, which counts a suspend, unless that is set back. */
export class RecorderClock {
  readonly startedAt = Date.now();
  #offset = this.startedAt;
  #last = { t: 0, steady: performance.now() };

  /** `setBackTo` is the time of day, when it has been set back since the last reading. */
  read(): { t: number; setBackTo: number | null } {
    const now = Date.now();
    const steady = performance.now();
    const expected = Math.round(this.#last.t + steady - this.#last.steady);
    const isSetBack = now - this.#offset < expected - SET_BACK;
    if (isSetBack) this.#offset = now - expected;
    const t = Math.max(1, this.#last.t, now - this.#offset);
    this.#last = { t, steady };
    return { t, setBackTo: isSetBack ? now : null };
  }
}
