import type { DiffRow } from './rows.ts';

/** Rows of differing heights, and the lines that there are to show them in. */
export interface Viewport {
  readonly rows: readonly DiffRow[];
  readonly lines: number;
  readonly heightOf: (row: DiffRow) => number;
}

/** How many rows fit whole, from `start` up or down. At least one. */
export function rowsThatFit({ rows, lines, heightOf }: Viewport, start: number, step: 1 | -1): number {
  let used = 0;
  for (let count = 0; ; count += 1) {
    const row = rows[start + count * step];
    used += row ? heightOf(row) : Infinity;
    if (used > lines) return Math.max(1, count);
  }
}

/** The top row nearest to `wanted` that keeps the cursor in view, and leaves no room unused at the end. */
export function topRow(viewport: Viewport, wanted: number, cursor: number): number {
  const endingAt = (row: number): number => row - rowsThatFit(viewport, row, -1) + 1;
  return Math.max(0, endingAt(cursor), Math.min(wanted, cursor, endingAt(viewport.rows.length - 1)));
}
