import { spawn } from '@lydell/node-pty';
import xterm from '@xterm/headless';
import { ENV } from './measure.js';

/** A program in a pty, with an emulator that knows what is on its screen. */
export class Watched {
  #waiting = new Set();
  #emulator;

  /** `carry` takes output to the screen, and may delay it as a slow link does. */
  constructor(
    [program, ...args],
    cwd,
    carry = (text, deliver) => deliver(text),
    size = { cols: 120, rows: 40 },
  ) {
    this.#emulator = new xterm.Terminal({ ...size, allowProposedApi: true });
    this.startedAt = performance.now();
    this.pty = spawn(program, args, { ...size, cwd, name: ENV.TERM, env: ENV });
    this.exited = new Promise((resolve) => this.pty.onExit(resolve));
    this.#emulator.onData((answer) => this.pty.write(answer));
    this.pty.onData((text) => {
      carry(text, (carried) => {
        const arrivedAt = performance.now();
        this.#emulator.write(carried, () => this.#waiting.forEach((check) => check(arrivedAt)));
      });
    });
  }

  get screen() {
    const { active } = this.#emulator.buffer;
    return Array.from({ length: this.#emulator.rows }, (_, y) =>
      active.getLine(active.viewportY + y).translateToString(true),
    ).join('\n');
  }

  /** Resolves with the time at which the bytes arrived that put `text` on the screen. */
  shows(text) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${text} did not appear on:\n${this.screen}`)), 60_000);
      const check = (arrivedAt) => {
        if (!this.screen.includes(text)) return;
        clearTimeout(timer);
        this.#waiting.delete(check);
        resolve(arrivedAt);
      };
      this.#waiting.add(check);
      check(performance.now());
    });
  }

  /** The time from doing something to seeing `text`. */
  async delay(action, text) {
    const started = performance.now();
    action();
    return (await this.shows(text)) - started;
  }

  async stop() {
    this.pty.kill('SIGKILL');
    await this.exited;
  }
}
