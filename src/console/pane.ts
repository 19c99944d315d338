import type { Post } from '../protocols/mail/mail.ts';
import type { Hold, Need } from '../protocols/report.ts';
import { clamp } from '../platform/lists.ts';
import type { Line } from './terminal/line.ts';

export interface Detail {
  readonly title: string;
  readonly lines: (width: number) => readonly Line[];
}

/** What the selected row is about. Commands act on this, whichever pane it comes from. */
export interface Subject {
  readonly agent?: string;
  readonly task?: string;
  readonly advice?: string;
  readonly message?: string;
  readonly loop?: string;
  readonly file?: string;
  readonly need?: Need;
  readonly hold?: Hold;
  readonly post?: Post;
  /** What Enter shows. */
  readonly detail?: Detail;
}

export interface Rows {
  readonly count: number;
  readonly line: (index: number) => Line;
  /** Keeps the selection on its row when others come and go. Rows without one are text, and only scroll. */
  readonly id?: (index: number) => string;
  readonly subject?: (index: number) => Subject;
}

export interface Pane {
  readonly id: string;
  readonly title: Line;
  /** At the right end of the title. */
  readonly status?: Line;
  /** Lines that stay put above the rows, most important first. */
  readonly facts?: (width: number) => readonly Line[];
  /** Asked only for a pane that is on the screen, and only for the lines that are. */
  readonly rows: (width: number) => Rows;
  readonly whenEmpty: string;
  /** How many lines it could fill. One that leaves this out takes whatever room is left. */
  readonly wants?: number;
  /** It shows its end, until the lead scrolls up. */
  readonly follows?: boolean;
  /** What commands act on when no row says more. */
  readonly subject?: Subject;
}

export interface ListSpec<Item> {
  readonly id: (item: Item) => string;
  readonly line: (item: Item) => Line;
  readonly subject: (item: Item) => Subject;
}

export function listRows<Item>(items: readonly Item[], spec: ListSpec<Item>): Rows {
  const at = <Result>(index: number, read: (item: Item) => Result, otherwise: Result): Result => {
    const item = items[index];
    return item === undefined ? otherwise : read(item);
  };
  return {
    count: items.length,
    line: (index) => at(index, spec.line, []),
    id: (index) => at(index, spec.id, ''),
    subject: (index) => at(index, spec.subject, {}),
  };
}

export function textRows(lines: readonly Line[]): Rows {
  return { count: lines.length, line: (index) => lines[index] ?? [] };
}

/** Where the lead has moved to in a pane. A pane that has none is at its start, or following its end. */
export interface Cursor {
  readonly index: number;
  readonly id: string | null;
  readonly top: number;
}

/** How far a row is looked for once it has moved. */
const SEARCH_REACH = 3000;

export function selectedIndex(pane: Pane, rows: Rows, cursor: Cursor | undefined): number {
  if (!cursor) return pane.follows ? rows.count - 1 : 0;
  for (
    let distance = 0;
    cursor.id !== null && distance < Math.min(SEARCH_REACH, rows.count + cursor.index);
    distance += 1
  ) {
    const found = [cursor.index - distance, cursor.index + distance].find(
      (index) => rows.id?.(index) === cursor.id,
    );
    if (found !== undefined) return found;
  }
  return clamp(cursor.index, 0, rows.count - 1);
}

/** The first row to show in `height` lines. The selected row keeps its place on the screen where it can. */
export function firstShown(pane: Pane, rows: Rows, cursor: Cursor | undefined, height: number): number {
  const last = Math.max(0, rows.count - height);
  if (!cursor) return pane.follows ? last : 0;
  if (!rows.id) return clamp(cursor.top, 0, last);
  const index = selectedIndex(pane, rows, cursor);
  return clamp(clamp(cursor.top + index - cursor.index, index - height + 1, index), 0, last);
}
