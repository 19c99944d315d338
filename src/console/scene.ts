import { clamp } from '../platform/lists.ts';
import { fit, muted, paragraph, strong, type Line } from './terminal/line.ts';
import { isBoxed, type Placed, type Shape } from './layout.ts';
import { firstShown, selectedIndex, type Cursor, type Rows } from './pane.ts';

// A scene is exactly what is on the screen, as plain data. While it stays the same, nothing is drawn.

export interface FrameScene {
  readonly width: number;
  readonly height: number;
  readonly isBoxed: boolean;
  readonly isFocused: boolean;
  readonly title: Line;
  readonly status: Line;
  /** In the bottom border, where there is one. */
  readonly note: Line;
  readonly lines: readonly Line[];
  /** The index in `lines` of the selected one. */
  readonly selected: number | null;
}

export interface Scene {
  readonly columns: number;
  readonly rows: number;
  readonly top: readonly Line[];
  readonly bands: readonly (readonly FrameScene[])[];
  /** A dialog, over the lower part of the panes. */
  readonly sheet: FrameScene | null;
  readonly bottom: readonly Line[];
}

export function innerSize(width: number, height: number, boxed: boolean): { width: number; height: number } {
  return { width: Math.max(1, width - (boxed ? 4 : 2)), height: Math.max(0, height - (boxed ? 2 : 1)) };
}

/** A pane as it is on the screen, which moving in it and clicking on it have to know. */
export interface ShownPane extends Placed {
  readonly rows: Rows;
  /** The lines that stay put, above the rows. */
  readonly fixed: readonly Line[];
  readonly top: number;
  /** How many rows fit. */
  readonly room: number;
}

export function showPane(placed: Placed, shape: Shape, cursor: Cursor | undefined): ShownPane {
  const { pane } = placed;
  const { width, height } = innerSize(placed.width, placed.height, isBoxed(shape));
  const rows = pane.rows(width);
  const all = pane.facts?.(width) ?? [];
  // Activity keeps a third of a small pane. In the very smallest, what comes next says most.
  const kept = all.slice(
    0,
    height - (rows.count > 0 ? Math.max(height > 1 ? 1 : 0, Math.floor(height / 3)) : 0),
  );
  const facts = kept.length === 1 ? all.slice(1, 2).concat(kept).slice(0, 1) : kept;
  const fixed = facts.length > 0 && height - facts.length > 4 ? [...facts, []] : facts;
  const room = height - fixed.length;
  return { ...placed, rows, fixed, room, top: firstShown(pane, rows, cursor, room) };
}

export function paneScene(
  shown: ShownPane,
  shape: Shape,
  cursor: Cursor | undefined,
  isFocused: boolean,
): FrameScene {
  const { pane, rows, fixed, top, room, width, height } = shown;
  const boxed = isBoxed(shape);
  const inner = innerSize(width, height, boxed).width;
  const visible = clamp(rows.count - top, 0, room);
  const body =
    rows.count === 0
      ? paragraph(pane.whenEmpty, inner, 'muted').slice(0, room)
      : Array.from({ length: visible }, (_, index) => rows.line(top + index));
  const below = rows.count - top - visible;
  const hasSelection = isFocused && rows.id !== undefined && visible > 0 && !(pane.follows && !cursor);
  const note = pane.follows
    ? [cursor && strong(`paused${below > 0 ? `, ${below} below` : ''}`)]
    : [below > 0 && muted(`${below} more`)];
  return {
    width,
    height,
    isBoxed: boxed,
    isFocused,
    title: pane.title,
    status: boxed || !note.some(Boolean) ? (pane.status ?? []) : note,
    note,
    lines: [...fixed, ...body].map((line) => fit(line, inner)),
    selected: hasSelection ? fixed.length + selectedIndex(pane, rows, cursor) - top : null,
  };
}
