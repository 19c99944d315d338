import { openSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { attempt } from '../../platform/errors.ts';
import { delay, pause } from '../../platform/time.ts';
import { KeyStream } from './key-stream.ts';
import { Link, STATUS_REQUEST } from './link.ts';
import { Painter, type Size } from './painter.ts';

export interface ScreenEvents {
  /** Ctrl-C, which nothing above may hold up. */
  readonly onInterrupt: () => void;
  /** The screen wants a frame: it was resized, came back, or has caught up. */
  readonly onReady: () => void;
  /** The terminal has hung up. */
  readonly onGone: () => void;
}

// Save the title; alternate screen; no cursor; no autowrap; bracketed paste.
const ENTER = '\x1b[22;2t\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[0m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l\x1b[23;2t';
const MOUSE_ON = '\x1b[?1000h\x1b[?1006h';
const MOUSE_OFF = '\x1b[?1006l\x1b[?1000l';

/** A resize comes as a burst, and a frame drawn in the middle of it leaves debris. */
const RESIZE_SETTLES = 30;

/** The whole terminal, for as long as the console has it. It is given back however the process ends. */
export class Screen {
  /** What Ink reads its keys from. */
  readonly keys = new KeyStream({
    onStatus: () => this.#link.answered(),
    onInterrupt: () => this.#events.onInterrupt(),
  });
  readonly #events: ScreenEvents;
  readonly #usesMouse: boolean;
  readonly #link: Link;
  readonly #painter = new Painter();
  // With `replay -`, stdin is the recording.
  readonly #keyboard = process.stdin.isTTY ? process.stdin : new ReadStream(openSync('/dev/tty', 'r'));
  #isOurs = false;
  /** A frame was skipped because the link was behind. */
  #isWaitedFor = false;
  #resizing: NodeJS.Timeout | undefined;

  constructor(events: ScreenEvents, usesMouse: boolean) {
    this.#events = events;
    this.#usesMouse = usesMouse;
    this.#link = new Link(() => this.#caughtUp(), events.onGone);
    this.#keyboard.setEncoding('utf8').on('end', events.onGone).on('error', events.onGone);
    process.stdout.on('error', events.onGone).on('resize', () => {
      clearTimeout(this.#resizing);
      this.#resizing = setTimeout(() => {
        this.#resizing = undefined;
        this.repaint();
      }, RESIZE_SETTLES);
    });
    process.on('exit', () => this.#leave());
    process.on('SIGTSTP', this.#onStopSignal);
  }

  get size(): Size {
    return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  /** Asked before each frame. After a no, `onReady` says when to try again. */
  mayDraw(): boolean {
    this.#isWaitedFor ||= this.#link.isBehind;
    return this.#isOurs && this.#resizing === undefined && !this.#link.isBehind;
  }

  enter(): void {
    this.#keyboard.setRawMode(true);
    this.#keyboard.on('data', this.#onData).resume();
    this.#link.send(ENTER + (this.#usesMouse ? MOUSE_ON : ''));
    this.#isOurs = true;
    this.#painter.reset({ isCursorHidden: true });
    this.#events.onReady();
  }

  repaint(): void {
    this.#painter.reset();
    this.#events.onReady();
  }

  draw(frame: string): void {
    const bytes = this.#painter.paint(frame, this.size);
    if (bytes !== '') this.#link.sendFrame(bytes);
  }

  /** Sends a sequence that is not part of a frame, such as the bell. */
  send(sequence: string): void {
    if (this.#isOurs) this.#link.send(sequence);
  }

  /** Gives the terminal back, once any answer that is on its way has come and cannot land in the shell. */
  async leave(): Promise<void> {
    for (let waited = 0; this.#link.isAwaitingAnswer && waited < 200; waited += 10) await delay(10);
    this.#leave();
  }

  /** Lends the terminal to another program, such as the editor. */
  async lend(borrow: () => Promise<unknown>): Promise<void> {
    await this.leave();
    try {
      await borrow();
    } finally {
      this.enter();
    }
  }

  /** Ctrl-Z. Where no shell has job control the signal is discarded, and the console simply comes back. */
  suspend(): Promise<void> {
    return this.lend(async () => {
      process.off('SIGTSTP', this.#onStopSignal);
      process.kill(0, 'SIGTSTP');
      await delay(50);
      process.on('SIGTSTP', this.#onStopSignal);
    });
  }

  /**
   * In `ssh host … | popcorn replay -`, ssh reads the keyboard too, until it learns that the far end
   * has closed its input. It learns that only by sending something, so this has the terminal send it
   * a few status reports. False when they are still being taken by another reader.
   */
  async shakeOffOtherReader(): Promise<boolean> {
    this.#keyboard.setRawMode(true);
    for (let round = 1; round <= 4; round += 1) {
      this.#link.send(STATUS_REQUEST);
      // Blocking, so that the other reader surely gets there first.
      pause(60 * round);
      const answer = new Promise<string>((resolve) => this.#keyboard.once('data', resolve).resume());
      const heard = await Promise.race([answer, delay(40 * round)]);
      this.#keyboard.removeAllListeners('data').pause();
      if (typeof heard === 'string') return true;
    }
    return false;
  }

  readonly #onStopSignal = (): void => {
    if (this.#isOurs) void this.suspend();
    else process.kill(process.pid, 'SIGSTOP');
  };

  readonly #onData = (text: string): void => this.keys.take(text);

  #caughtUp(): void {
    if (this.#isWaitedFor) this.#events.onReady();
    this.#isWaitedFor = false;
  }

  #leave(): void {
    if (!this.#isOurs) return;
    this.#isOurs = false;
    this.#keyboard.off('data', this.#onData).pause();
    this.#link.send((this.#usesMouse ? MOUSE_OFF : '') + LEAVE);
    for (let waited = 0; this.#link.hasUnsent && waited < 1000; waited += 10) {
      pause(10);
      this.#link.flush();
    }
    attempt(() => this.#keyboard.setRawMode(false));
  }
}
