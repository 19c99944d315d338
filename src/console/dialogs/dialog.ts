import type { Input } from '../terminal/keys.ts';
import type { Line } from '../terminal/line.ts';

export type KeyInput = Extract<Input, { type: 'key' | 'paste' }>;
export type Hint = readonly [key: string, does: string];

export interface DialogScene {
  readonly title: string;
  readonly lines: readonly Line[];
  readonly selected?: number;
  readonly note?: string;
  /** For the footer. */
  readonly hints: readonly Hint[];
}

/** Something that takes the keys until it is closed. Esc closes any of them. */
export interface Dialog {
  press(input: KeyInput): void;
  /** At most `height` lines of `width` cells. */
  draw(width: number, height: number): DialogScene;
  cancel?(): void;
}

/** The first line to show, so that `index` is among `height` of them. */
export function windowStart(index: number, count: number, height: number): number {
  return Math.max(0, Math.min(index - Math.floor(height / 2), count - height));
}
