import { constants, openSync, writeSync } from 'node:fs';
import { attempt, errorCode } from '../../platform/errors.ts';
import { SECOND } from '../../platform/time.ts';

export const STATUS_REQUEST = '\x1b[5n';

/** How many bytes may be on their way before the terminal has to confirm them. */
const WINDOW = 2000;
/** If an answer is lost, drawing goes on after this long. */
const ANSWER_TIMEOUT = 5 * SECOND;

/**
 * The way out to the terminal. It never blocks, and it says when the terminal is behind, so that the
 * caller can skip frames. SSH buffers megabytes, so only the terminal's own answer shows that.
 */
export class Link {
  // Node's stdout blocks on a terminal, which would stop the whole process while the link is stalled.
  readonly #fd = attempt(() => openSync('/dev/tty', constants.O_WRONLY | constants.O_NONBLOCK)) ?? 1;
  readonly #onReady: () => void;
  readonly #onGone: () => void;
  #unsent = Buffer.alloc(0);
  #retry: NodeJS.Timeout | undefined;
  #unconfirmed = 0;
  #question: NodeJS.Timeout | undefined;
  #hasEverAnswered = false;

  constructor(onReady: () => void, onGone: () => void) {
    this.#onReady = onReady;
    this.#onGone = onGone;
  }

  get isAwaitingAnswer(): boolean {
    return this.#question !== undefined;
  }

  get hasUnsent(): boolean {
    return this.#unsent.length > 0;
  }

  get isBehind(): boolean {
    return this.hasUnsent || (this.#hasEverAnswered && this.isAwaitingAnswer && this.#unconfirmed > WINDOW);
  }

  /** Sends bytes of a frame, and now and then asks the terminal whether it has caught up. */
  sendFrame(text: string): void {
    this.#unconfirmed += Buffer.byteLength(text);
    const asks = !this.isAwaitingAnswer && this.#unconfirmed > WINDOW;
    if (asks) this.#question = setTimeout(() => this.#settle(), ANSWER_TIMEOUT).unref();
    this.send(asks ? text + STATUS_REQUEST : text);
  }

  send(text: string): void {
    this.#unsent = Buffer.concat([this.#unsent, Buffer.from(text)]);
    this.flush();
  }

  answered(): void {
    this.#hasEverAnswered = true;
    this.#settle();
  }

  #settle(): void {
    clearTimeout(this.#question);
    this.#question = undefined;
    this.#unconfirmed = 0;
    this.#onReady();
  }

  flush(): void {
    clearTimeout(this.#retry);
    try {
      while (this.hasUnsent) this.#unsent = this.#unsent.subarray(writeSync(this.#fd, this.#unsent));
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') {
        this.#unsent = Buffer.alloc(0);
        this.#onGone();
        return;
      }
      this.#retry = setTimeout(() => {
        this.flush();
        if (!this.hasUnsent) this.#onReady();
      }, 40);
    }
  }
}
