import type { Append, Splice, Write } from '../files/reading/change.ts';

/** How much of the old text's end is looked for, to tell an append that came with a rewrite. */
const ANCHOR = 200;

/** The length of the common start, or with `fromEnd` of the common end, up to `most`. */
function commonLength(a: string, b: string, most: number, fromEnd: boolean): number {
  const at = (text: string, index: number): number =>
    text.charCodeAt(fromEnd ? text.length - 1 - index : index);
  let length = 0;
  while (length < most && at(a, length) === at(b, length)) length += 1;
  // Cutting a surrogate pair in two would put half a character in the recording.
  const isHalf = (at(a, length - 1) & 0xfc00) === (fromEnd ? 0xdc00 : 0xd800);
  return isHalf ? length - 1 : length;
}

/** A rewrite of `before` as the part that changed, and whatever was appended at the same time. */
export function splicesFor(before: string, { path, at, text }: Write): (Splice | Append)[] {
  const anchor = before.slice(-ANCHOR);
  const found = before.length > ANCHOR && !text.endsWith(anchor) ? text.lastIndexOf(anchor) : -1;
  const after = found === -1 ? text : text.slice(0, found + anchor.length);
  const start = commonLength(before, after, Math.min(before.length, after.length), false);
  const end = commonLength(before, after, Math.min(before.length, after.length) - start, true);
  const splice: Splice = {
    op: 'splice',
    path,
    at,
    start,
    end: before.length - end,
    text: after.slice(start, after.length - end),
  };
  return after === text ? [splice] : [splice, { op: 'append', path, at, text: text.slice(after.length) }];
}
