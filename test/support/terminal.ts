import { spawn } from '@lydell/node-pty';
import unicode11 from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { expect, onTestFinished } from 'vitest';
import { POPCORN } from './project.ts';

export const KEYS = {
  enter: '\r',
  escape: '\x1b',
  tab: '\t',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  backspace: '\x7f',
};

export function emulator(cols, rows) {
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  terminal.loadAddon(new unicode11.Unicode11Addon());
  terminal.unicode.activeVersion = '11';
  return terminal;
}

export function visibleLines({ buffer: { active }, rows }) {
  return Array.from({ length: rows }, (_, y) =>
    active
      .getLine(active.viewportY + y)
      .translateToString(true)
      .trimEnd(),
  );
}

/** A program in a real pty, with an emulator that holds what a person would see. */
export class Terminal {
  /** Every byte that the program has written. */
  raw = '';
  title = '';
  bells = 0;

  constructor(
    project,
    args = [],
    { size = [120, 40], env = {}, program = [process.execPath, POPCORN] } = {},
  ) {
    const [cols, rows] = size;
    this.emulator = emulator(cols, rows);
    this.pty = spawn(program[0], [...program.slice(1), ...args], {
      cols,
      rows,
      cwd: project.root,
      name: env.TERM ?? 'xterm-256color',
      env: { ...project.env, ...env },
    });
    this.pty.onData((text) => {
      this.raw += text;
      this.emulator.write(text);
    });
    this.emulator.onData((answer) => this.pty.write(answer));
    this.emulator.onTitleChange((title) => (this.title = title));
    this.emulator.onBell(() => (this.bells += 1));
    let isRunning = true;
    this.exited = new Promise((resolve) =>
      this.pty.onExit(({ exitCode, signal }) => {
        isRunning = false;
        this.emulator.write('', () => resolve(signal ? `signal ${signal}` : exitCode));
      }),
    );
    onTestFinished(async () => {
      if (isRunning) this.pty.kill('SIGKILL');
      await this.exited;
    });
  }

  get lines() {
    return visibleLines(this.emulator);
  }

  get screen() {
    return this.lines.join('\n');
  }

  get isRestored() {
    const { buffer, modes } = this.emulator;
    const showsCursor = this.raw.lastIndexOf('\x1b[?25h') > this.raw.lastIndexOf('\x1b[?25l');
    return (
      buffer.active.type === 'normal' &&
      showsCursor &&
      modes.wraparoundMode &&
      !modes.bracketedPasteMode &&
      modes.mouseTrackingMode === 'none'
    );
  }

  /** Waits until the screen shows every one of these texts or patterns. */
  async shows(...wanted) {
    for (const each of wanted) await expect.poll(() => this.screen).toMatch(each);
    return this;
  }

  async lacks(unwanted) {
    await expect.poll(() => this.screen).not.toMatch(unwanted);
  }

  /** Types text, or keys by their names in KEYS. */
  type(...keys) {
    this.pty.write(keys.map((key) => KEYS[key] ?? key).join(''));
    return this;
  }

  resize(cols, rows) {
    this.emulator.resize(cols, rows);
    this.pty.resize(cols, rows);
  }
}
