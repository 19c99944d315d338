import type { ReactNode } from 'react';
import { printableLine } from '../../../platform/sanitize.ts';
import type { Tone } from '../../terminal/theme.ts';

export interface Cell {
  readonly text: string;
  readonly tone?: Tone;
}

/** Those in the same place make a column. */
export type Cells = readonly (Cell | false | null | undefined)[];

/** Columns and then a text: an item of a list, or a label with its value. */
export interface Row {
  readonly cells?: Cells;
  readonly text?: string;
  readonly tone?: Tone;
  /** An agent wrote it. */
  readonly isMarkdown?: boolean;
  /** By default the text is wrapped where there is room. `line` cuts its end, and `path` its start. */
  readonly fit?: 'whole' | 'line' | 'path';
  /** At the right end. */
  readonly aside?: Cells;
  /** Under the text, when that is whole. */
  readonly below?: ReactNode;
}

export function cell(text: string | null | undefined, tone?: Tone): Cell {
  return { text: printableLine(text?.slice(0, 200) ?? ''), tone };
}

type Value = string | null | undefined | false;

/** A label with its value. Nothing for an empty value. */
export function fact(label: string, text: Value, tone?: Tone): Row | false {
  return text ? { cells: [cell(label, 'muted')], text, tone } : false;
}

/** A label with an agent's Markdown. */
export function quote(label: string, text: Value, tone?: Tone): Row | false {
  return text ? { ...fact(label, text, tone), isMarkdown: true } : false;
}
