import { EventEmitter } from 'node:events';

/** One control sequence, one control character, or a run of text. Esc and a character are that key with Alt. */
const PIECE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|O[A-Z]|[^\x1b])?|[\x00-\x1f\x7f]|[^\x00-\x1f\x7f]+/gu;
const UNFINISHED = /\x1b(\[[0-?]*|O)?$/;
const STATUS_ANSWER = /^\x1b\[\d*n$/;
/** Keys, pastes and the mouse. Ink throws on some of the other sequences. */
const UNDERSTOOD =
  /^\x1b[[O](?:(?:1;\d+(?::\d)?)?[A-DFH]|Z|[1-8](?:;\d+(?::\d)?)?~|20[01]~|\d+(?:;[\d:;]*)?u|<[\d;]+[Mm])$/;

/** Ctrl-C in each key protocol, also right behind an Esc. */
const isInterrupt = (piece = ''): boolean => /^(\x1b?\x03|\x1b\[99;(5|69|133|197)(:1)?u)$/.test(piece);
export const PASTE_START = '\x1b[200~';
export const PASTE_END = '\x1b[201~';

const ESCAPE_WAIT = 30;
/** Anything longer than a lone escape is a sequence that a slow link has split. */
const SEQUENCE_WAIT = 500;
/** Such a link may split a paste anywhere, also around a Ctrl-C in it. */
const PASTE_WAIT = 1000;

/** A key in the form that Ink reads rightly: it takes Backspace for Delete, and holds a lone Esc back. */
function forInk(piece: string): string {
  return piece
    .replace(/^\x1b$/, '\x1b[27u')
    .replace('\x7f', '\b')
    .replace(/^\x1b\[27;(\d+);(\d+)~$/, '\x1b[$2;$1u')
    .replace(/^\x1b\[127(?=[;u])/, '\x1b[8');
}

interface KeyEvents {
  /** The terminal has answered a status request. */
  readonly onStatus?: () => void;
  /** Ctrl-C, which nothing above may hold up. */
  readonly onInterrupt?: () => void;
}

/** Ink's stdin. Ink reads keys that came together as one, so it is given them one by one. */
export class KeyStream extends EventEmitter {
  readonly isTTY = true;
  readonly #events: KeyEvents;
  #pieces: string[] = [];
  #unfinished = '';
  #timer: NodeJS.Timeout | undefined;
  #isInPaste = false;
  #interrupting: NodeJS.Timeout | undefined;

  constructor(events: KeyEvents = {}) {
    super();
    this.#events = events;
    // Ink starts to listen only after its first frame.
    this.on('newListener', () => queueMicrotask(() => this.emit('readable')));
  }

  take(text: string, { isFinal = false } = {}): void {
    clearTimeout(this.#timer);
    const all = this.#unfinished + text;
    this.#unfinished = isFinal ? '' : (UNFINISHED.exec(all)?.[0] ?? '');
    if (this.#unfinished !== '') {
      const wait = this.#unfinished.length === 1 ? ESCAPE_WAIT : SEQUENCE_WAIT;
      this.#timer = setTimeout(() => this.take('', { isFinal: true }), wait);
    }
    const pieces: string[] = [];
    for (const [found] of all.slice(0, all.length - this.#unfinished.length).matchAll(PIECE)) {
      const piece = forInk(found);
      if (STATUS_ANSWER.test(piece)) this.#events.onStatus?.();
      else if (!/^\x1b[[O]/.test(piece) || UNDERSTOOD.test(piece)) pieces.push(piece);
    }
    if (pieces.length > 0) this.#handOn(pieces);
  }

  #handOn(pieces: readonly string[]): void {
    clearTimeout(this.#interrupting);
    const interrupt = (): void => this.#events.onInterrupt?.();
    if (pieces.every(isInterrupt) && (!this.#isInPaste || this.#interrupting)) {
      interrupt();
      return;
    }
    const edge = pieces.findLast((piece) => piece === PASTE_START || piece === PASTE_END);
    if (edge) this.#isInPaste = edge === PASTE_START;
    // Among pasted text Ctrl-C is no key, unless another or nothing follows it: then the paste's end was lost.
    const mayBeKey = this.#isInPaste && isInterrupt(pieces.at(-1));
    this.#interrupting = mayBeKey ? setTimeout(interrupt, PASTE_WAIT) : undefined;
    this.#pieces = this.#pieces.concat(mayBeKey ? pieces.slice(0, -1) : pieces);
    this.emit('readable');
  }

  read(): string | null {
    return this.#pieces.shift() ?? null;
  }

  // Screen owns the terminal's modes.
  readonly setRawMode = (): this => this;
  readonly setEncoding = (): this => this;
  readonly ref = (): this => this;
  readonly unref = (): this => this;
}
