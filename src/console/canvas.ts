import { Writable } from 'node:stream';
import { render, type Instance } from 'ink';
import type { ReactElement } from 'react';

/**
 * Has Ink draw into a string. Left to itself, Ink clears a full-height screen on every frame and
 * draws nothing when CI is set. In debug mode it hands over each whole frame at once, to be diffed.
 */
export class Canvas {
  #frame = '';
  #instance: Instance | undefined;
  readonly #stream = Object.assign(
    new Writable({
      decodeStrings: false,
      write: (text: string, _, done) => {
        this.#frame = text;
        done();
      },
    }),
    { columns: 80 },
  );

  draw(element: ReactElement, columns: number): string {
    this.#stream.columns = columns;
    const stdout = this.#stream as unknown as NodeJS.WriteStream;
    if (this.#instance) this.#instance.rerender(element);
    else {
      this.#instance = render(element, {
        stdout,
        debug: true,
        patchConsole: false,
        exitOnCtrlC: false,
        isScreenReaderEnabled: false,
      });
    }
    return this.#frame;
  }

  close(): void {
    this.#instance?.unmount();
  }
}
