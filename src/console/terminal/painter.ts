import { parseRow, type Row } from './cells.ts';
import { isSimple } from './simple-text.ts';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

/** Rewriting this many unchanged cells is cheaper than moving the cursor over them. */
const BRIDGE = 3;
const MIN_WORTH_SCROLLING = 4;

/** The longest run of rows that stand `shift` rows higher in the new frame than in the old. */
function findScroll(
  before: readonly Row[],
  after: readonly string[],
): { top: number; bottom: number; shift: number } | null {
  let best = null;
  let mostSaved = MIN_WORTH_SCROLLING - 1;
  for (let shift = -8; shift <= 8; shift += 1) {
    let top = 0;
    let saved = 0;
    for (let y = 0; y < after.length && shift !== 0; y += 1) {
      if (after[y] !== before[y + shift]?.source) {
        top = y + 1;
        saved = 0;
      } else if (after[y] !== before[y]?.source) saved += 1;
      if (saved > mostSaved) {
        mostSaved = saved;
        best = { top: Math.min(top, top + shift), bottom: Math.max(y, y + shift), shift };
      }
    }
  }
  return best;
}

/** Turns each frame into the few bytes that change the last one into it. It needs autowrap off. */
export class Painter {
  #rows: Row[] = [];
  #columns = 0;
  #style = '';
  #cursor: { x: number; y: number } | null = null;
  #showsCaret = false;
  #output = '';

  /** The screen no longer holds the last frame, so the next is painted whole. */
  reset({ isCursorHidden = false } = {}): void {
    this.#rows = [];
    if (isCursorHidden) this.#showsCaret = false;
  }

  paint(frame: string, { columns, rows }: Size): string {
    const lines = frame.split('\n');
    const sources = Array.from({ length: rows }, (_, y) => lines[y] ?? '');
    const blank = parseRow('', columns);
    this.#output = '';
    if (this.#rows.length !== rows || this.#columns !== columns) {
      this.#output = '\x1b[0m\x1b[2J';
      this.#rows = sources.map(() => blank);
      this.#columns = columns;
      this.#style = '';
      this.#cursor = null;
    } else this.#scroll(sources, blank);
    sources.forEach((source, y) => {
      const before = this.#rows[y] ?? blank;
      if (before.source === source) return;
      const after = parseRow(source, columns);
      this.#rows[y] = after;
      this.#paintRow(y, before, after);
    });
    this.#placeCaret();
    return this.#output;
  }

  /** An input method draws at the terminal's own cursor, so that is the caret. */
  #placeCaret(): void {
    const y = this.#rows.findIndex(({ caret }) => caret !== null);
    const x = this.#rows[y]?.caret ?? null;
    if (x !== null) this.#moveTo(x, y);
    if (this.#showsCaret !== (x !== null)) this.#output += x === null ? '\x1b[?25l' : '\x1b[?25h';
    this.#showsCaret = x !== null;
  }

  #scroll(sources: readonly string[], blank: Row): void {
    const scroll = findScroll(this.#rows, sources);
    if (!scroll) return;
    const { top, bottom, shift } = scroll;
    this.#setStyle('');
    this.#output += `\x1b[${top + 1};${bottom + 1}r\x1b[${top + 1}H\x1b[${Math.abs(shift)}${shift > 0 ? 'M' : 'L'}\x1b[r`;
    this.#cursor = null;
    const before = this.#rows;
    const isScrolled = (y: number): boolean => y >= top && y <= bottom;
    this.#rows = before.map((row, y) => {
      if (!isScrolled(y)) return row;
      return isScrolled(y + shift) ? (before[y + shift] ?? blank) : blank;
    });
  }

  #paintRow(y: number, before: Row, after: Row): void {
    // Terminals disagree on how wide some characters are. A row with any is wiped, so that none leaves a trace.
    const isUncertain = !isSimple(before.chars.join('')) || !isSimple(after.chars.join(''));
    if (isUncertain) {
      this.#moveTo(0, y);
      this.#setStyle('');
      this.#output += '\x1b[2K';
    }
    const { chars, styles } = after;
    const old = isUncertain ? parseRow('', chars.length) : before;
    chars.forEach((char, x) => {
      const style = styles[x] ?? '';
      if (char === '' || (char === old.chars[x] && style === old.styles[x])) return;
      const from =
        this.#cursor?.y === y && this.#cursor.x <= x && x - this.#cursor.x <= BRIDGE ? this.#cursor.x : x;
      const canBridge =
        !isUncertain && styles.slice(from, x).every((each, index) => this.#fits(chars[from + index], each));
      if (canBridge && from < x) this.#output += chars.slice(from, x).join('');
      else this.#moveTo(x, y);
      if (!this.#fits(char, style)) this.#setStyle(style);
      this.#output += char;
      // After such a character the cursor is placed anew, which keeps every border straight.
      this.#cursor = (!isUncertain || isSimple(char)) && x + 1 < chars.length ? { x: x + 1, y } : null;
    });
  }

  /** Whether the cell can be written in the present style. */
  #fits(char: string | undefined, style: string): boolean {
    return (
      style === this.#style ||
      (char === ' ' && style === '' && !/(^|;)(4|7|9|4\d|10\d)(;|$)/.test(this.#style))
    );
  }

  #setStyle(style: string): void {
    if (style !== this.#style) {
      this.#output += this.#style === '' || style === '' ? `\x1b[${style}m` : `\x1b[0;${style}m`;
    }
    this.#style = style;
  }

  #moveTo(x: number, y: number): void {
    if (this.#cursor?.y !== y) this.#output += `\x1b[${y + 1};${x + 1}H`;
    else if (this.#cursor.x !== x) this.#output += `\x1b[${x + 1}G`;
    this.#cursor = { x, y };
  }
}
