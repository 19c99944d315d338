import { attempt } from '../../platform/errors.ts';
import { Batch } from '../../files/batch.ts';
import { KB, MB } from '../../platform/limits.ts';
import { isoSeconds } from '../../platform/time.ts';
import { shownPath } from './places.ts';
import { endOf } from '../../platform/words.ts';
import type { Runner } from './runner.ts';

const MAX_A_RUN = 16 * MB;
const KEPT_END = 16 * KB;

/** One run's part of a log. It goes to the loop's folder, where the console tails it, and to the supervisor. */
export class RunLog {
  readonly #runner: Runner;
  readonly #path: string;
  #written = 0;
  #end = '';

  constructor(runner: Runner, file: string, title: string) {
    this.#runner = runner;
    this.#path = shownPath(runner.record.id, file);
    this.#append(`--- ${isoSeconds(Date.now())} ${title}`);
  }

  /** The last of the output, which is kept even when the log is full. */
  get end(): string {
    return this.#end;
  }

  /** Takes whole lines, without the last line break. */
  readonly write = (lines: string): void => {
    this.#end = endOf(`${this.#end}${lines}\n`, KEPT_END);
    if (this.#written > MAX_A_RUN) return;
    this.#written += lines.length + 1;
    const text = this.#written > MAX_A_RUN ? `[Output beyond ${MAX_A_RUN / MB} MB is left out.]` : lines;
    this.#append(text);
    this.#runner.supervisor.progress(text.replace(/^/gm, '  '));
  };

  close(outcome: string): void {
    if (this.#written > MAX_A_RUN) this.#append(this.#end);
    this.#append(`--- ${outcome}`);
  }

  #append(lines: string): void {
    // A log that cannot be written is no reason to lose the run.
    attempt(() =>
      new Batch(this.#runner.root).append(this.#path, `${lines.replaceAll('\0', '')}\n`).commit(),
    );
  }
}
