import { BOARD_KINDS } from '../board/sources.ts';
import type { FileChange } from '../files/reading/change.ts';
import { noFiles, readChanges, withNothingDerived, type Files } from '../files/reading/files.ts';

const FIRST_SPACING = 1000;
/** Past this many, every other one is dropped, so that memory grows no faster than the recording. */
const MOST_KEYFRAMES = 128;

/** The files after any number of changes. A seek plays on from the state that was kept last before it. */
export class Keyframes {
  readonly #changes: readonly FileChange[];
  readonly #start = noFiles(BOARD_KINDS);
  #kept: Files[] = [this.#start];
  #spacing = FIRST_SPACING;
  #last = { applied: 0, files: this.#start };

  /** `changes` may grow at its end. */
  constructor(changes: readonly FileChange[]) {
    this.#changes = changes;
  }

  filesAfter(count: number): Files {
    const nearest = Math.min(Math.floor(count / this.#spacing), this.#kept.length - 1);
    const canPlayOn = this.#last.applied <= count && this.#last.applied >= nearest * this.#spacing;
    let { applied, files } = canPlayOn
      ? this.#last
      : { applied: nearest * this.#spacing, files: withNothingDerived(this.#kept[nearest] ?? this.#start) };
    while (applied < count) {
      const next = Math.min(count, (Math.floor(applied / this.#spacing) + 1) * this.#spacing);
      files = readChanges(files, this.#changes.slice(applied, next));
      applied = next;
      if (applied === this.#kept.length * this.#spacing) this.#keep(files);
    }
    this.#last = { applied, files };
    return files;
  }

  #keep(files: Files): void {
    this.#kept.push(withNothingDerived(files));
    if (this.#kept.length <= MOST_KEYFRAMES) return;
    this.#kept = this.#kept.filter((_, index) => index % 2 === 0);
    this.#spacing *= 2;
  }
}
