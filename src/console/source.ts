import { boardAt } from '../board/board.ts';
import { LiveProject, type LiveOptions } from '../board/live.ts';
import type { Player } from '../recording/player.ts';
import { fileSink, Recorder } from '../recording/recorder.ts';
import type { Files } from '../files/reading/files.ts';
import { MINUTE, SECOND } from '../platform/time.ts';
import { AGE_STEP } from './phrases.ts';

/** Where the console's files and its clock come from: a project as it is now, or a recording. */
export interface Source {
  readonly files: Files;
  readonly now: number;
  /** A word for the header, such as `demo`. */
  readonly label: string | null;
  /** Faults of the console's own, such as a recording that stopped. */
  readonly warnings: string[];
  readonly live: LiveSource | null;
  readonly player: Player | null;
  /** Calls `onChange` whenever the files or the clock have moved on. */
  start(onChange: () => void): void;
  stop(): void;
}

/** After a minute without a change every age is in minutes, and is brought up to date only this often. */
const QUIET_STEP = 30 * SECOND;

/** What the passing of time alone can change, other than ages. */
function verdictsOf(files: Files, now: number): string {
  const { agents, needs } = boardAt(files, now);
  return [
    ...agents.map(({ liveness }) => liveness),
    ...needs.map(({ kind, subject }) => kind + subject),
  ].join();
}

export class LiveSource implements Source {
  readonly live = this;
  readonly player = null;
  readonly warnings: string[] = [];
  readonly label: string | null;
  /** The file being recorded to. */
  recordingTo: string | null = null;
  #options: LiveOptions;
  readonly #project: LiveProject;
  #recorder: Recorder | null = null;
  #clock: NodeJS.Timeout | undefined;
  #onChange: () => void = () => undefined;
  #changedAt = Date.now();
  #verdicts = '';

  constructor(options: LiveOptions, label: string | null = null) {
    this.#options = options;
    this.label = label;
    this.#project = new LiveProject(options, () => {
      this.#changedAt = Date.now();
      this.#onChange();
    });
    this.#project.refresh();
  }

  get root(): string {
    return this.#options.root;
  }

  get files(): Files {
    return this.#project.files;
  }

  get now(): number {
    return Date.now();
  }

  get isPolling(): boolean {
    return this.#project.isPolling;
  }

  start(onChange: () => void): void {
    this.#onChange = onChange;
    this.#project.start();
    this.#awaitTick();
  }

  /** On the clock's own steps, so that all ages move in one frame and the minute turns on time. */
  #awaitTick(): void {
    const at = (Math.floor(Date.now() / AGE_STEP) + 1) * AGE_STEP;
    // A timer may fire a moment early.
    this.#clock = setTimeout(() => this.#tick(at), at - Date.now() + 2);
  }

  #tick(at: number): void {
    this.#awaitTick();
    const mayRest = at - this.#changedAt > MINUTE + AGE_STEP;
    const verdicts = mayRest ? verdictsOf(this.files, this.now) : '';
    // A new verdict has an age of its own, and may have a bell to ring.
    const isNew = mayRest && this.#verdicts !== '' && verdicts !== this.#verdicts;
    if (isNew) this.#changedAt = at;
    if (!mayRest || verdicts !== this.#verdicts || at % QUIET_STEP === 0) this.#onChange();
    this.#verdicts = verdicts;
  }

  stop(): void {
    clearTimeout(this.#clock);
    this.#project.stop();
    this.stopRecording();
  }

  /** After an action, so that its result is on the screen with the message that reports it. */
  refresh(): void {
    this.#project.refresh();
  }

  /** Adds virtual files that only this console reads. They are not recorded. */
  supply(virtual: Readonly<Record<string, string>>): void {
    this.#project.supply(virtual);
  }

  /** Null follows whichever team is active. */
  show(team: string | null): void {
    this.#options = { ...this.#options, team };
    this.#project.show(team);
    this.#recorder?.show(team);
  }

  startRecording(path: string): void {
    const sink = fileSink(path);
    const onFault = (cause: string): void => {
      this.warnings.push(`${path}: recording stopped: ${cause}`);
      this.recordingTo = null;
    };
    this.recordingTo = path;
    this.#recorder = new Recorder(this.#options, sink, { onFault }, this.label);
  }

  stopRecording(): void {
    this.#recorder?.stop();
    this.#recorder = null;
    this.recordingTo = null;
  }
}

const REPLAY_FRAME = 100;
/** A stream keeps growing, and its key moments are looked for again this often. */
const SEARCH_AGAIN_AFTER = 10 * SECOND;

export class ReplaySource implements Source {
  readonly live = null;
  readonly player: Player;
  #clock: NodeJS.Timeout | undefined;
  #search: NodeJS.Timeout | undefined;

  constructor(player: Player) {
    this.player = player;
  }

  get files(): Files {
    return this.player.files;
  }

  get now(): number {
    return this.player.now;
  }

  get label(): string | null {
    return this.player.recording.header?.label ?? null;
  }

  get warnings(): string[] {
    return this.player.recording.warnings;
  }

  start(onChange: () => void): void {
    const { player } = this;
    let shown = '';
    player.seek(player.position);
    const startedAt = player.soughtAt;
    this.#clock = setInterval(() => {
      player.advance();
      const state = [
        player.position,
        player.recording.changes.length,
        player.link,
        player.moments.length,
      ].join();
      if (state !== shown) onChange();
      shown = state;
    }, REPLAY_FRAME);
    const search = (): void => {
      // One seek is often followed by another, which should not have to wait for the search.
      const isSeeking = player.soughtAt > startedAt && performance.now() - player.soughtAt < SECOND / 2;
      this.#search = setTimeout(search, isSeeking ? 10 : player.searchOn() ? 1 : SEARCH_AGAIN_AFTER);
    };
    this.#search = setTimeout(search, 10);
  }

  stop(): void {
    clearInterval(this.#clock);
    clearTimeout(this.#search);
  }
}
