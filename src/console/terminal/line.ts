import { printable, printableLine } from '../../platform/sanitize.ts';
import type { Palette, Tone } from './theme.ts';
import { padded, shorten, widthOf, wrap } from './width.ts';

// A line of the screen is made of spans. All text is made printable here, on its way to being measured.

export interface Styled {
  readonly text: string;
  readonly tone: Tone;
}
export type Span = string | Styled | false | null | undefined;
export type Line = readonly Span[];

const toned =
  (tone: Tone) =>
  (text: string): Styled => ({ text, tone });
export const muted = toned('muted');
export const strong = toned('strong');
export const good = toned('good');
export const warning = toned('warning');
export const danger = toned('danger');
export const keycap = toned('key');

/** More than any screen is wide, so that a huge line costs no more than a long one. */
const LONGEST = 8000;

function spansOf(line: Line): Styled[] {
  return line.flatMap((span) => {
    if (!span) return [];
    const { text, tone } = typeof span === 'string' ? { text: span, tone: 'text' as const } : span;
    return [{ text: printableLine(text.slice(0, LONGEST)), tone }];
  });
}

export function textOf(line: Line): string {
  return spansOf(line)
    .map(({ text }) => text)
    .join('');
}

export function lineWidth(line: Line): number {
  return widthOf(textOf(line));
}

/** The line in at most `width` cells. */
export function clip(line: Line, width: number): Styled[] {
  const kept: Styled[] = [];
  let room = width;
  for (const { text, tone } of spansOf(line)) {
    if (room <= 0) break;
    const short = shorten(text, room);
    kept.push({ text: short, tone });
    room = short.endsWith('…') && !text.startsWith(short) ? 0 : room - widthOf(short);
  }
  return kept;
}

/** The line in exactly `width` cells. */
export function fit(line: Line, width: number, filler: Styled = { text: ' ', tone: 'text' }): Styled[] {
  const kept = clip(line, width);
  const used = kept.reduce((cells, { text }) => cells + widthOf(text), 0);
  return used < width ? [...kept, { ...filler, text: filler.text.repeat(width - used) }] : kept;
}

/** `left` and `right` at the two ends of `width` cells. It is `left` that gives way. */
export function spread(left: Line, right: Line, width: number, filler?: Styled): Styled[] {
  const end = clip(right, width);
  return [...fit(left, width - lineWidth(end), filler), ...end];
}

/** A column of a fixed width, with a space after it. */
export function cell(text: string, width: number, tone: Tone = 'text'): Styled {
  return { text: `${padded(printableLine(text.slice(0, LONGEST)), width)} `, tone };
}

const MOST_WRAPPED = 400_000;

/** Free text as lines of at most `width` cells. */
export function paragraph(text: string, width: number, tone: Tone = 'text', indent = ''): Line[] {
  const shown =
    text.length > MOST_WRAPPED ? `${text.slice(0, MOST_WRAPPED)}\n… the rest is in the file` : text;
  return printable(shown)
    .replaceAll('\t', '    ')
    .split('\n')
    .flatMap((line) => wrap(line, Math.max(2, width - indent.length)))
    .map((line) => [{ text: indent + line, tone }]);
}

export function paint(line: readonly Styled[], palette: Palette): string {
  return line
    .map(({ text, tone }) => (palette[tone] === '' || text === '' ? text : `${palette[tone]}${text}\x1b[0m`))
    .join('');
}
