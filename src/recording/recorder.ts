import { closeSync, openSync, writeFileSync } from 'node:fs';
import { LiveProject, type LiveOptions } from '../board/live.ts';
import { causeOf, errorCode, Refusal } from '../platform/errors.ts';
import { TEAM_PATH, textAfter, type FileChange } from '../files/reading/change.ts';
import type { Files } from '../files/reading/files.ts';
import { Selection } from '../files/reading/kind.ts';
import { SECOND } from '../platform/time.ts';
import { RecorderClock } from './clock.ts';
import { headerLine, stepLine } from './format.ts';
import { LIMITS_TEXT, RECORDING_LIMITS } from './limits.ts';
import { splicesFor } from './splices.ts';

export interface Sink {
  readonly write: (text: string) => void;
  readonly close: () => void;
}

/** A new file, for its owner alone. One that exists is never overwritten. */
export function fileSink(path: string): Sink {
  try {
    const fd = openSync(path, 'ax', 0o600);
    return { write: (text) => writeFileSync(fd, text), close: () => closeSync(fd) };
  } catch (error) {
    throw new Refusal(
      errorCode(error) === 'EEXIST'
        ? `${path} exists, and is never overwritten. Choose another name.`
        : `Cannot write ${path}: ${causeOf(error)}.`,
    );
  }
}

export interface RecorderEvents {
  readonly onChange?: (files: Files) => void;
  /** The recording has stopped, because it could not be written. What it holds so far still plays. */
  readonly onFault: (cause: string) => void;
}

/** Writes a project's starting state, then each change as it is seen. */
export class Recorder {
  readonly #sink: Sink;
  readonly #events: RecorderEvents;
  readonly #live: LiveProject;
  readonly #texts = new Map<string, string>();
  readonly #ticker: NodeJS.Timeout;
  readonly #clock = new RecorderClock();
  #hasStarted = false;
  #writtenAt = 0;
  #bytes = 0;
  #changes = 0;
  #isStopped = false;

  constructor(options: LiveOptions, sink: Sink, events: RecorderEvents, label: string | null = null) {
    this.#sink = sink;
    this.#events = events;
    this.#live = new LiveProject(options, (changes) => this.#record(changes));
    this.#write(headerLine({ startedAt: this.#clock.startedAt, label }));
    this.#live.refresh();
    this.#hasStarted = true;
    this.#live.start();
    // Ticks give a killed recording its length, and show a remote watcher that the link is up.
    this.#ticker = setInterval(() => {
      if (performance.now() - this.#writtenAt >= SECOND / 2) {
        this.#write(stepLine({ t: this.#elapsed(), op: 'tick' }));
      }
    }, SECOND);
    if (this.#isStopped) this.#halt();
  }

  show(team: string | null): void {
    this.#live.show(team);
  }

  stop(): void {
    if (this.#isStopped) return;
    this.#live.refresh();
    this.#write(stepLine({ t: this.#elapsed(), op: 'end' }));
    this.#halt();
    this.#sink.close();
  }

  #halt(): void {
    this.#isStopped = true;
    clearInterval(this.#ticker);
    this.#live.stop();
  }

  /** The starting state is all at time 0. */
  #elapsed(): number {
    if (!this.#hasStarted) return 0;
    const { t, setBackTo } = this.#clock.read();
    if (setBackTo !== null) this.#write(stepLine({ t, op: 'tick', now: setBackTo }));
    return t;
  }

  #record(changes: readonly FileChange[]): void {
    const { files } = this.#live;
    const selection = new Selection(files.kinds, files.team);
    const t = this.#elapsed();
    const compact = changes.flatMap((change) => this.#compact(change, selection));
    this.#changes += compact.length;
    this.#write(compact.map((change) => stepLine({ t, ...change })).join(''));
    this.#events.onChange?.(files);
  }

  #compact(change: FileChange, selection: Selection): FileChange[] {
    const { path } = change;
    const before = this.#texts.get(path);
    if (path === TEAM_PATH) this.#texts.clear();
    if (change.op === 'remove' || change.op === 'fault') this.#texts.delete(path);
    else if (
      selection.match(path)?.kind.format.takesSplices &&
      (change.op === 'write' || before !== undefined)
    ) {
      this.#texts.set(path, textAfter(before ?? '', change));
    }
    return change.op === 'write' && before ? splicesFor(before, change) : [change];
  }

  #write(text: string): void {
    if (this.#isStopped) return;
    this.#bytes += Buffer.byteLength(text);
    try {
      if (this.#bytes > RECORDING_LIMITS.bytes || this.#changes > RECORDING_LIMITS.changes) {
        throw new Error(`it has reached the limit for a recording, ${LIMITS_TEXT}`);
      }
      this.#sink.write(text);
      this.#writtenAt = performance.now();
    } catch (error) {
      this.#halt();
      this.#events.onFault(causeOf(error));
    }
  }
}
