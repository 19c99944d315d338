import {
  styledCharsFromTokens,
  styledCharsToString,
  tokenize,
  type StyledChar,
  type Token,
} from '@alcalzone/ansi-tokenize';
import styles from 'ansi-styles';
import { printable, SEQUENCE } from '../../../platform/sanitize.ts';
import type { ColourDepth } from '../../terminal/theme.ts';

// An agent decides what its pane holds, so of all that a terminal acts on only plain styles come through.

const WEIGHT = /^([0-479]|2[2-479])?$/;
const BASIC_COLOUR = /^([34][0-79]|9[0-7]|10[0-7])$/;
const MIXED_COLOUR = /^([34])8;(?:5;(\d+)|2;(\d+);(\d+);(\d+))$/;

/** The parameters of a style, as this terminal can show it. Null leaves it out. */
function shownAs(code: string, depth: ColourDepth): string | null {
  if (WEIGHT.test(code)) return code;
  if (depth === 'none') return null;
  if (BASIC_COLOUR.test(code)) return code;
  const [, layer, indexed, red, green, blue] = MIXED_COLOUR.exec(code) ?? [];
  if (layer === undefined) return null;
  if (depth === 'true') return code;
  const index = indexed ? Number(indexed) : styles.rgbToAnsi256(Number(red), Number(green), Number(blue));
  if (depth === 256) return `${layer}8;5;${index}`;
  return String(styles.ansi256ToAnsi(index) + (layer === '4' ? 10 : 0));
}

function harmless(token: Token, depth: ColourDepth): Token | [] {
  if (token.type !== 'ansi') return { ...token, value: printable(token.value) };
  const code = shownAs(token.code.slice(2, -1), depth);
  return code === null ? [] : { ...token, code: `\x1b[${code}m` };
}

const FILLER = /[ ─━╌═]/;
/** Enough to keep indentation apart from none. */
const SHORTEST_RUN = 2;

/** Shortens the longest run of spaces or of a rule, which is all that most rows of a wider pane need. */
function squeezed(row: readonly StyledChar[], width: number): StyledChar[] {
  const excess = row.reduce((cells, { fullWidth }) => cells + (fullWidth ? 2 : 1), 0) - width;
  let longest = { end: 0, length: 0 };
  let length = 0;
  for (const [index, { value }] of row.entries()) {
    length = FILLER.test(value) ? (value === row[index - 1]?.value ? length + 1 : 1) : 0;
    if (length > longest.length) longest = { end: index + 1, length };
  }
  const cut = Math.max(0, Math.min(excess, longest.length - SHORTEST_RUN));
  return row.toSpliced(longest.end - cut, cut);
}

/** Captured rows, whose styles run on from one to the next, as rows that each stand alone. */
export function paneRows(captured: readonly string[], width: number, depth: ColourDepth): string[] {
  const onlyStyles = captured
    .join('\n')
    .replace(SEQUENCE, (found) => (/^.\[[\d;]*m$/.test(found) ? found : ''));
  const rows: StyledChar[][] = [[]];
  for (const char of styledCharsFromTokens(tokenize(onlyStyles).flatMap((token) => harmless(token, depth)))) {
    if (char.value === '\n') rows.push([]);
    else rows.at(-1)?.push(char);
  }
  const trimmed = rows.map((row) => row.slice(0, row.findLastIndex(({ value }) => value !== ' ') + 1));
  // A client that draws at the top and the bottom of a tall pane leaves a gap between.
  return trimmed
    .slice(0, trimmed.findLastIndex((row) => row.length > 0) + 1)
    .filter((row, index) => row.length > 0 || Boolean(trimmed[index - 1]?.length))
    .map((row) => styledCharsToString(squeezed(row, width)));
}
