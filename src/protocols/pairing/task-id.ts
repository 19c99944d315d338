import { Refusal } from '../../platform/errors.ts';
import { compareText } from '../../platform/lists.ts';
import { excerpt } from '../../platform/words.ts';

/** The ID as file names hold it: `3`, `t3` and `T3` give `T3`, and `1nav` gives `T1nav`. */
export function diskTaskId(typed: string): string {
  return `T${typed.replace(/^T?t?/, '')}`;
}

/** The ID on the board, where a navigator's `2nav` belongs to `T2`. Null for no task. */
export function boardTaskId(typed: string): string | null {
  const id = diskTaskId(typed.trim().replace(/^#/, '')).replace(/(\d)[-_]?nav$/i, '$1');
  return id === 'T' || id === 'T-' ? null : id;
}

export function checkTaskId(typed: string): string {
  const id = diskTaskId(typed);
  if (/^T\w[\w.-]{0,62}$/.test(id) && !id.includes('..')) return id;
  throw new Refusal(
    `${JSON.stringify(excerpt(typed, 80))} is not a valid task ID. Use letters, digits and _ . - as in 3 or T3.`,
  );
}

export function taskNumber(id: string): number | null {
  const digits = /^T(\d+)/.exec(id)?.[1];
  return digits === undefined ? null : Number(digits);
}

/** T2 before T10, and named tasks after numbered ones. */
export function compareTaskIds(a: string, b: string): number {
  return (
    (taskNumber(a) ?? Number.MAX_SAFE_INTEGER) - (taskNumber(b) ?? Number.MAX_SAFE_INTEGER) ||
    compareText(a, b)
  );
}
