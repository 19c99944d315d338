import { constants } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import type { Config } from '../platform/config.ts';
import { clamp } from '../platform/lists.ts';
import type { Size } from './terminal/painter.ts';
import { Screen } from './terminal/screen.ts';
import { Alerts } from './alerts.ts';
import { App, type Host } from './app.ts';
import { Renderer, type Appearance } from './renderer.tsx';
import type { Source } from './source.ts';

export interface ConsoleOptions extends Appearance {
  readonly config: Config;
  readonly isReadOnly: boolean;
  readonly usesMouse: boolean;
  /** The recording comes through a pipe, from a program that may be reading the keyboard too. */
  readonly sharesKeyboard?: boolean;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** While files change without pause, frames take about a third of the time, and leave the rest for reading and keys. */
const FRAME_GAP = { timesCost: 2, least: 16, most: 250 };

/** The console in a real terminal. */
class TerminalHost implements Host {
  readonly #options: ConsoleOptions;
  readonly #screen: Screen;
  readonly #renderer: Renderer;
  readonly #alerts: Alerts;
  readonly #app: App;
  readonly #finish: (exitCode: number) => void;
  #cancelFrame: (() => void) | null = null;
  #nextFrameAt = 0;
  #isEditing = false;

  constructor(source: Source, options: ConsoleOptions, finish: (exitCode: number) => void) {
    this.#options = options;
    this.#finish = finish;
    this.#renderer = new Renderer(options);
    this.#alerts = new Alerts(options.config.notifications);
    this.#app = new App(source, this, options.config, options.isReadOnly);
    const onGone = (): void => finish(128 + constants.signals.SIGHUP);
    this.#screen = new Screen(
      { onInput: (input) => this.#app.handle(input), onReady: () => this.invalidate(), onGone },
      options.usesMouse,
    );
    for (const signal of SIGNALS) {
      // Ctrl-C in the editor reaches us too, and is not meant for us.
      process.on(signal, () =>
        this.#isEditing && (signal === 'SIGINT' || signal === 'SIGQUIT')
          ? undefined
          : finish(128 + constants.signals[signal]),
      );
    }
  }

  async open(): Promise<void> {
    const hasKeyboard = !this.#options.sharesKeyboard || (await this.#screen.shakeOffOtherReader());
    this.#screen.enter();
    this.#draw();
    if (!hasKeyboard) this.#app.tell('If keys go missing, use ssh -n.', 'warning');
    this.#app.source.start(() => this.#drawAt(this.#nextFrameAt));
  }

  async close(): Promise<void> {
    this.#cancelFrame?.();
    this.#app.source.stop();
    await this.#screen.leave();
  }

  get size(): Size {
    return this.#screen.size;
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
    this.#isEditing = true;
    await this.#screen
      .lend(() => runEditor(path))
      .finally(() => {
        this.#isEditing = false;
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
    if (!this.#screen.canDraw) return;
    const started = performance.now();
    this.#screen.draw(this.#renderer.frame(this.#app));
    const { board, source } = this.#app;
    const alert = this.#alerts.next(board, source.player?.isAtEdge ?? true);
    if (alert !== '') this.#screen.send(alert);
    const finished = performance.now();
    this.#nextFrameAt =
      finished + clamp((finished - started) * FRAME_GAP.timesCost, FRAME_GAP.least, FRAME_GAP.most);
  }
}

/** Runs the console until the lead quits, a signal comes or the terminal hangs up. Gives the exit code. */
export async function runConsole(source: Source, options: ConsoleOptions): Promise<number> {
  // Left to itself, V8 lets garbage grow to four times what is in use.
  setFlagsFromString('--heap-growing-percent=30');
  let host: TerminalHost | undefined;
  try {
    return await new Promise<number>((finish, fail) => {
      // The terminal is given back before the error is printed, or it would vanish with the alternate screen.
      process.on('uncaughtException', fail);
      host = new TerminalHost(source, options, finish);
      host.open().catch(fail);
    });
  } finally {
    if (host) await host.close();
    else source.stop();
  }
}
