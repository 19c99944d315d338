import { render, type Instance } from 'ink';
import { Writable } from 'node:stream';
import { App } from './App.tsx';
import { toAscii } from './terminal/ascii.ts';
import { KeyStream } from './terminal/key-stream.ts';
import type { Size } from './terminal/painter.ts';
import type { Palette } from './terminal/theme.ts';
import type { Setup } from './ui.ts';

export interface Appearance {
  readonly palette: Palette;
  readonly isAscii: boolean;
}

/**
 * Runs the application in Ink, which draws into a string. Left to itself, Ink clears a full-height screen on
 * every frame and draws nothing when CI is set. In debug mode it hands over each whole frame, to be diffed.
 */
export class Canvas {
  frame = '';
  readonly #setup: Setup;
  readonly #palette: Palette;
  readonly #keys: KeyStream;
  readonly #stream: Writable & { columns: number };
  #ink: Instance | undefined;

  constructor(setup: Setup, { palette, isAscii }: Appearance, keys = new KeyStream(), onFrame?: () => void) {
    this.#setup = setup;
    this.#palette = palette;
    this.#keys = keys;
    const write = (frame: string, _: unknown, done: () => void): void => {
      this.frame = isAscii ? toAscii(frame) : frame;
      onFrame?.();
      done();
    };
    this.#stream = Object.assign(new Writable({ decodeStrings: false, write }), { columns: 80 });
  }

  /** Draws the source as it is now. */
  draw(size: Size): string {
    const app = <App setup={this.#setup} palette={this.#palette} size={size} />;
    this.#stream.columns = size.columns;
    this.#ink?.rerender(app);
    this.#ink ??= render(app, {
      stdout: this.#stream as unknown as NodeJS.WriteStream,
      stdin: this.#keys as unknown as NodeJS.ReadStream,
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
      isScreenReaderEnabled: false,
    });
    return this.frame;
  }

  async ended(): Promise<void> {
    await this.#ink?.waitUntilExit();
  }
}
