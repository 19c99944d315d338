import type { Size } from './terminal/painter.ts';
import type { Pane } from './pane.ts';

export interface Shape {
  /** A side pane: everything is stacked. */
  readonly isNarrow: boolean;
  /** A strip: there is no room for boxes. */
  readonly isShort: boolean;
  readonly columns: number;
  readonly rows: number;
}

export function shapeOf({ columns, rows }: Size): Shape {
  return { isNarrow: columns < 72, isShort: rows < 20, columns, rows };
}

/** Panes side by side. `weights` shares out the width. */
export interface Band {
  readonly panes: readonly Pane[];
  readonly weights?: readonly number[];
}

export interface Placed {
  readonly pane: Pane;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

/** A box costs two lines and four columns, which small screens spend on content instead. */
export function isBoxed({ isNarrow, isShort }: Shape): boolean {
  return !isNarrow && !isShort;
}

/** Gives each band one line, then deals out the rest a line at a time to those that can use more. */
function shareHeight(bands: readonly Band[], height: number, frame: number): number[] {
  const wants = bands.map(({ panes }) => Math.max(1, ...panes.map((pane) => pane.wants ?? Infinity)) + frame);
  const heights = bands.map(() => frame + 1);
  let left = height - heights.length * (frame + 1);
  while (left > 0) {
    const hungry = wants.flatMap((want, index) => ((heights[index] ?? 0) < want ? [index] : []));
    // Panes of activity get two lines for every one that a list gets.
    const turns = [...hungry, ...hungry.filter((index) => wants[index] === Infinity)];
    for (const index of (turns.length > 0 ? turns : [bands.length - 1]).slice(0, left)) {
      heights[index] = (heights[index] ?? 0) + 1;
    }
    left -= Math.max(1, turns.length);
  }
  return heights;
}

/** Places bands from `top` down, leaving out the last ones if there is no room for them. */
export function place(all: readonly Band[], shape: Shape, top: number, height: number): Placed[][] {
  const frame = isBoxed(shape) ? 2 : 1;
  const bands = all.slice(0, Math.max(1, Math.floor(height / (frame + 1))));
  let y = top;
  return shareHeight(bands, height, frame).map((bandHeight, band) => {
    const panes = bands[band]?.panes ?? [];
    const weights = bands[band]?.weights ?? panes.map(() => 1);
    const total = weights.reduce((sum, weight) => sum + weight, 0);
    const edge = (index: number): number =>
      Math.round((shape.columns * weights.slice(0, index).reduce((sum, weight) => sum + weight, 0)) / total);
    y += bandHeight;
    return panes.map((pane, index) => ({
      pane,
      x: edge(index),
      y: y - bandHeight,
      width: edge(index + 1) - edge(index),
      height: Math.min(bandHeight, height),
    }));
  });
}
