import { constants } from 'node:os';
import type { Board } from '../board/board.ts';
import type { Config } from '../platform/config.ts';
import { clamp } from '../platform/lists.ts';
import { Screen } from './terminal/screen.ts';
import { Alerts } from './alerts.ts';
import { Canvas, type Appearance } from './Canvas.tsx';
import { FEATURES } from './features/index.ts';
import { commandsOf } from './input/keymap.ts';
import type { Source } from './source.ts';
import type { Host } from './ui.ts';

export interface ConsoleOptions extends Appearance {
  readonly config: Config;
  readonly isReadOnly: boolean;
  readonly usesMouse: boolean;
  /** The recording comes through a pipe, from a program that may be reading the keyboard too. */
  readonly sharesKeyboard?: boolean;
  /** The console closes with this. */
  readonly until?: Promise<void>;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** While files change without pause, frames take about a third of the time, and leave the rest for reading and keys. */
const FRAME_GAP = { timesCost: 2, least: 16, most: 250 };

/** The console in a real terminal. */
class TerminalHost implements Host {
  readonly #source: Source;
  readonly #options: ConsoleOptions;
  readonly #screen: Screen;
  readonly #canvas: Canvas;
  readonly #alerts: Alerts;
  readonly #finish: (exitCode: number) => void;
  #cancelFrame: (() => void) | null = null;
  #nextFrameAt = 0;
  #hasNewFrame = false;
  #isLent = false;

  constructor(source: Source, options: ConsoleOptions, finish: (exitCode: number) => void) {
    const { config } = options;
    const isReadOnly = options.isReadOnly || source.live === null;
    const commands = commandsOf(FEATURES, config.keys);
    this.#source = source;
    this.#options = options;
    this.#finish = finish;
    this.#alerts = new Alerts(config.notifications);
    const onGone = (): void => finish(128 + constants.signals.SIGHUP);
    this.#screen = new Screen(
      { onInterrupt: () => this.quit(), onReady: () => this.invalidate(), onGone },
      options.usesMouse,
    );
    const setup = { source, host: this, config, features: FEATURES, commands, isReadOnly };
    // Ink may draw twice in one go, and only the last frame is painted.
    this.#canvas = new Canvas(setup, options, this.#screen.keys, () => {
      this.#hasNewFrame = true;
      queueMicrotask(() => this.#paint());
    });
    for (const signal of SIGNALS) {
      process.on(signal, () => {
        // Ctrl-C in the editor reaches us too, and is not meant for us.
        const isForEditor = this.#isLent && (signal === 'SIGINT' || signal === 'SIGQUIT');
        if (!isForEditor) finish(128 + constants.signals[signal]);
      });
    }
  }

  /** Rejects if a component throws. */
  async open(): Promise<void> {
    if (this.#options.sharesKeyboard && !(await this.#screen.shakeOffOtherReader())) {
      this.#source.warnings.push('If keys go missing, use ssh -n.');
    }
    this.#screen.enter();
    this.#draw();
    this.#source.start(() => this.#drawAt(this.#nextFrameAt));
    // Left to itself, V8 lets garbage grow to four times what is in use. Node's own modules load slowly after any
    // change of flags, so this comes after the first frame.
    process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=30');
    await this.#canvas.ended();
  }

  async close(): Promise<void> {
    this.#cancelFrame?.();
    this.#source.stop();
    await this.#screen.leave();
  }

  showing(board: Board): void {
    const alert = this.#alerts.next(board, this.#source.player?.isAtEdge ?? true);
    if (alert !== '') this.#screen.send(alert);
  }

  invalidate(): void {
    this.#cancelFrame?.();
    this.#cancelFrame = null;
    this.#drawAt(0);
  }

  repaint(): void {
    this.#screen.repaint();
  }

  send(sequence: string): void {
    this.#screen.send(sequence);
  }

  async edit(path: string): Promise<void> {
    const { runEditor } = await import('./editor.ts');
    await this.lend(() => runEditor(path));
  }

  async lend(borrow: () => Promise<unknown>): Promise<void> {
    this.#isLent = true;
    await this.#screen.lend(borrow).finally(() => {
      this.#isLent = false;
      this.#alerts.forgetTitle();
    });
  }

  async suspend(): Promise<void> {
    await this.#screen.suspend();
    this.#alerts.forgetTitle();
  }

  quit(): void {
    this.#finish(0);
  }

  #drawAt(time: number): void {
    if (this.#cancelFrame) return;
    const wait = time - performance.now();
    const timer = wait > 0 ? setTimeout(() => this.#draw(), wait) : undefined;
    const immediate = wait > 0 ? undefined : setImmediate(() => this.#draw());
    this.#cancelFrame = () => {
      clearTimeout(timer);
      clearImmediate(immediate);
    };
  }

  #draw(): void {
    this.#cancelFrame?.();
    this.#cancelFrame = null;
    if (!this.#screen.mayDraw()) return;
    const started = performance.now();
    this.#canvas.draw(this.#screen.size);
    this.#hasNewFrame = true;
    this.#paint();
    const finished = performance.now();
    this.#nextFrameAt =
      finished + clamp((finished - started) * FRAME_GAP.timesCost, FRAME_GAP.least, FRAME_GAP.most);
  }

  #paint(): void {
    if (!this.#hasNewFrame || !this.#screen.mayDraw()) return;
    this.#hasNewFrame = false;
    this.#screen.draw(this.#canvas.frame);
  }
}

/** Runs the console until the lead quits, a signal comes or the terminal hangs up. Gives the exit code. */
export async function runConsole(source: Source, options: ConsoleOptions): Promise<number> {
  let host: TerminalHost | undefined;
  try {
    return await new Promise<number>((finish, fail) => {
      // The terminal is given back before the error is printed, or it would vanish with the alternate screen.
      process.on('uncaughtException', fail);
      host = new TerminalHost(source, options, finish);
      host.open().catch(fail);
      options.until?.then(() => finish(0), fail);
    });
  } finally {
    if (host) await host.close();
    else source.stop();
  }
}
