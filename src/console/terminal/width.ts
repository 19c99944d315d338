import stringWidth from 'string-width';
import { sum } from '../../platform/lists.ts';
import { isSimple } from './simple-text.ts';

let segmenter: Intl.Segmenter | undefined;

/** The characters of `text` as a reader counts them. */
export function graphemes(text: string): string[] {
  if (isSimple(text)) return text.split('');
  segmenter ??= new Intl.Segmenter();
  const found: string[] = [];
  // The segmenter takes time in the square of its input, so long text is given to it in pieces.
  for (let start = 0; start < text.length;) {
    const piece = Array.from(segmenter.segment(text.slice(start, start + 512)), ({ segment }) => segment);
    if (start + 512 < text.length && piece.length > 1) piece.pop();
    found.push(...piece);
    start += piece.join('').length;
  }
  return found;
}

export function widthOf(text: string): number {
  return isSimple(text) ? text.length : stringWidth(text);
}

/** The start of `text` that fits in `width` cells. Characters that take no cell are left out. */
function cut(text: string, width: number): string {
  // No character worth showing has more code units than this for each cell.
  const start = text.slice(0, Math.max(0, width) * 16);
  if (isSimple(start)) return start.slice(0, Math.max(0, width));
  let kept = '';
  let used = 0;
  for (const grapheme of graphemes(start)) {
    const cells = widthOf(grapheme);
    used += cells;
    if (used > width) break;
    if (cells > 0) kept += grapheme;
  }
  return kept;
}

/** `text` in at most `width` cells, ending in an ellipsis if it was longer. */
export function shorten(text: string, width: number): string {
  const roomy = cut(text, width + 2);
  return widthOf(roomy) <= width ? roomy : width < 1 ? '' : `${cut(roomy, width - 1)}…`;
}

/** `text` in exactly `width` cells. */
export function padded(text: string, width: number): string {
  const short = shorten(text, width);
  return short + ' '.repeat(Math.max(0, width - widthOf(short)));
}

interface Table {
  readonly room: number;
  /** What each column takes beside its text. */
  readonly gap: number;
  readonly least: number;
}

/** The width of each column, taken from the widest until they all fit. */
export function columnWidths(rows: readonly (readonly string[])[], { room, gap, least }: Table): number[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, text] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(text));
  }
  while (sum(widths) + gap * widths.filter(Boolean).length > room && Math.max(...widths) > least) {
    const widest = Math.max(...widths);
    widths[widths.indexOf(widest)] = widest - 1;
  }
  return widths;
}
