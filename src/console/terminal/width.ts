import stringWidth from 'string-width';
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
export function cut(text: string, width: number): string {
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

/** Breaks one line of text at spaces where it can. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = '';
  let used = 0;
  for (const grapheme of graphemes(text)) {
    const cells = widthOf(grapheme);
    if (used + cells > width && used > 0) {
      const space = grapheme === ' ' ? line.length : line.lastIndexOf(' ');
      const breaksAtSpace = space > 0 && line.slice(0, space).trim() !== '';
      lines.push(breaksAtSpace ? line.slice(0, space) : line);
      line = breaksAtSpace ? line.slice(space + 1) : '';
      used = widthOf(line);
      if (grapheme === ' ') continue;
    }
    line += grapheme;
    used += cells;
  }
  return [...lines, line];
}
