import { clamp, isPresent, sum } from '../../../platform/lists.ts';
import { columnWidths, padded, widthOf } from '../../terminal/width.ts';
import type { Cell, Cells, Row } from './row.ts';

// Ink does the wrapping. This only says beforehand how to share a pane.

function linesOfParagraph(text: string, width: number): number {
  let lines = 1;
  for (let start = 0; text.length - start > width; lines += 1) {
    const space = text.lastIndexOf(' ', start + width);
    start = space > start ? space + 1 : start + width;
  }
  return lines;
}

/** About how many lines a text takes, once Markdown's marks are gone from it. */
function linesFor(text: string, width: number): number {
  return text
    .slice(0, 20_000)
    .replace(/^(?:```.*|\|[-:| ]+)\n?|\*\*|`/gm, '')
    .trimEnd()
    .split('\n')
    .reduce((lines, paragraph) => lines + linesOfParagraph(paragraph, Math.max(1, width)), 0);
}

export interface PlacedRow extends Row {
  readonly cells: readonly Cell[];
  /** The text stands below the cells, and not beside them. */
  readonly isStacked: boolean;
  /** Of the text. */
  readonly width: number;
  /** Of the whole row. */
  readonly lines: number;
  readonly isCut: boolean;
}

export interface Layout {
  readonly width: number;
  /** The lines that the rows share. */
  readonly height: number;
  /** How many rows have a line before any has a second. By default they all have an even share first. */
  readonly kept?: number;
  /** Its columns line up, however little that leaves for the text. */
  readonly isTable?: boolean;
}

export const INDENT = 2;
/** Where the columns take more of the width than this, a long text goes below them. */
const MAX_BESIDE = 0.4;
const MIN_BESIDE = 30;
/** The longest word for a state, which is never cut. */
const MIN_COLUMN = 'prompting'.length;

const widthOfCells = (cells: Cells): number =>
  sum(cells.filter(isPresent).map(({ text }) => widthOf(text) + 1));

/** A row with all the lines that it wants. */
function whole(row: Row, cells: readonly Cell[], room: number, isCramped: boolean): PlacedRow {
  const { text = '', fit, aside = [] } = row;
  const width = room - widthOfCells(cells) - widthOfCells(aside);
  const isCut = fit === 'line' || fit === 'path';
  const beside = isCut ? 1 : linesFor(text, width);
  const isStacked = isCramped && cells.length > 0 && beside > 1;
  const lines = (isStacked ? 1 + linesFor(text, room - INDENT) : beside) + Number(Boolean(row.below));
  return { ...row, cells, isStacked, width, lines, isCut };
}

/** Each starts with its share, and what is left goes to the first rows first. */
function shareLines(rows: readonly PlacedRow[], { height, kept }: Layout): number[] {
  const share = kept === undefined ? Math.max(1, Math.floor(height / rows.length)) : 1;
  const promised = rows.slice(0, kept).map(({ lines }) => Math.min(lines, share));
  let spare = height - sum(promised);
  return rows.map(({ lines, fit }, index) => {
    spare += promised[index] ?? 0;
    const granted = fit === 'whole' ? lines : clamp(spare, promised[index] ?? 1, lines);
    spare -= granted;
    return granted;
  });
}

/** Lines up the columns, and wraps the rows for as long as the height lasts. */
export function placeRows(rows: readonly Row[], layout: Layout): PlacedRow[] {
  const { width, isTable } = layout;
  const texts = rows.map(({ cells = [] }) => cells.map((each) => (each ? each.text : '')));
  const widths = columnWidths(texts, { room: width, gap: 1, least: MIN_COLUMN });
  const taken = sum(widths.map((column) => column && column + 1));
  const isCramped = taken > width * MAX_BESIDE;
  const isAligned = isTable === true || !isCramped || width - taken >= MIN_BESIDE;
  const wholes = rows.map((row) => {
    const cells = (row.cells ?? []).flatMap((each, column) => {
      const text = each && (isAligned ? padded(each.text, widths[column] ?? 0) : each.text);
      return text ? { text, tone: each.tone } : [];
    });
    return whole(row, cells, width, isCramped);
  });
  const granted = shareLines(wholes, layout);
  return wholes.map((row, index) => {
    const lines = granted[index] ?? 1;
    const isStacked = row.isStacked && lines > 1;
    const isCut = row.isCut || lines < row.lines;
    return { ...row, lines, isStacked, isCut, width: isStacked ? width - INDENT : row.width };
  });
}

/** The lines that these rows take when they are whole. */
export function heightOf(rows: readonly Row[], width: number): number {
  return sum(placeRows(rows, { width, height: Infinity }).map(({ lines }) => lines));
}
