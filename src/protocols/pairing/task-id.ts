import { Refusal } from '../../platform/errors.ts';
import { compareText } from '../../platform/lists.ts';
import { excerpt } from '../../platform/words.ts';

/** The ID as file names hold it: `3`, `t3` and `T3` give `T3`, and `1nav` gives `T1nav`. */
export function diskTaskId(typed: string): string {
  return `T${typed.replace(/^T?t?/, '')}`;
}

/** The ID on the board, where a navigator's `2nav` belongs to `T2`. Null for no task. */
export function boardTaskId(typed: string): string | null {
  const id = diskTaskId(typed.trim().replace(/^#/, ''))
    .replace(/^T#(?=\d)/, 'T')
    .replace(/(\d)[-_]?nav$/i, '$1');
  return id === 'T' || id === 'T-' ? null : id;
}

const LONGEST_ID = 250;

/** Any ID is good that makes one folder's name, and one line of a file. */
export function checkTaskId(typed: string): string {
  const id = diskTaskId(typed);
  const isOneName = !/[/\x00-\x1f\x7f-\x9f\u2028\u2029]/.test(id) && Buffer.byteLength(id) <= LONGEST_ID;
  if (isOneName && boardTaskId(id) !== null) return id;
  throw new Refusal(
    `${JSON.stringify(excerpt(typed, 80))} is not a valid task ID. Give one such as 3 or T3: up to ${LONGEST_ID} bytes on one line, with no /.`,
  );
}

/** An ID as it stands in a sentence of LOG.md: in quotes where its end could not be told otherwise. */
export function writtenTaskId(id: string): string {
  return /[\s"*`]|[:,]$/.test(id) ? JSON.stringify(id) : id;
}

/** The pattern of what `writtenTaskId` gives. */
export const WRITTEN_ID = String.raw`"(?:[^"\\]|\\["\\])+"|\S+`;

export function readTaskId(written: string): string {
  return /^".+"$/.test(written) ? written.slice(1, -1).replace(/\\(.)/g, '$1') : written;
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

/** Where there is no ID to go by, a task is known by this. */
export function titleKey(title: string): string {
  return title
    .normalize()
    .toLowerCase()
    .replace(/[`*_"“”]|\.$/g, '')
    .trim();
}
