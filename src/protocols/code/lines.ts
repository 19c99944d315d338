import { diffArrays } from 'diff';

/** At line `start` of the old text, counted from 0, `removed` lines give way to `text`. */
export type LineEdit = readonly [start: number, removed: number, text: string];

/** Finding the shortest edit takes time quadratic in its length. Past this, a file counts as rewritten. */
const LONGEST_EDIT = 2000;

/** Each line keeps its line break, so that joining them gives the text again. */
export function splitLines(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

export function withEdits(lines: readonly string[], edits: readonly LineEdit[]): readonly string[] {
  if (edits.length === 0) return lines;
  const pieces: (readonly string[])[] = [];
  let next = 0;
  for (const [start, removed, text] of edits) {
    pieces.push(lines.slice(next, start), splitLines(text));
    next = Math.max(next, start + removed);
  }
  pieces.push(lines.slice(next));
  // Many times quicker than flat(), and a file is put together from all its edits.
  return ([] as string[]).concat(...pieces);
}

export function editsBetween(before: readonly string[], after: readonly string[]): LineEdit[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head += 1;
  let tail = 0;
  while (tail < shorter - head && before.at(-1 - tail) === after.at(-1 - tail)) tail += 1;
  const old = before.slice(head, before.length - tail);
  const fresh = after.slice(head, after.length - tail);
  if (old.length === 0 && fresh.length === 0) return [];

  const canShareLines = old.length > 0 && fresh.length > 0;
  const parts = canShareLines ? diffArrays(old, fresh, { maxEditLength: LONGEST_EDIT }) : undefined;
  if (!parts) return [[head, old.length, fresh.join('')]];

  const edits: LineEdit[] = [];
  let position = head;
  for (const { added, removed, value } of parts) {
    if (added || removed) {
      const last = edits.at(-1);
      const continues = last !== undefined && last[0] + last[1] === position;
      const [start, gone, text] = continues ? last : [position, 0, ''];
      if (continues) edits.pop();
      edits.push(added ? [start, gone, text + value.join('')] : [start, gone + value.length, text]);
    }
    if (!added) position += value.length;
  }
  return edits;
}

/** Where a line, counted from 1, is after the edits. For one that they replace, it is the line in its place. */
export function lineAfter(edits: readonly LineEdit[], line: number): number {
  let growth = 0;
  for (const [start, removed, text] of edits) {
    if (line <= start) break;
    const added = splitLines(text).length;
    if (line <= start + removed) return growth + start + Math.max(1, Math.min(line - start, added));
    growth += added - removed;
  }
  return line + growth;
}

/** Two sets of edits to one text: those of `theirs` that touch none of `ours`, moved so that they can follow them. */
export function carriedEdits(theirs: readonly LineEdit[], ours: readonly LineEdit[]): LineEdit[] {
  return theirs.flatMap(([start, removed, text]): LineEdit[] => {
    let growth = 0;
    for (const [ourStart, ourRemoved, ourText] of ours) {
      if (ourStart === start || (ourStart < start + removed && start < ourStart + ourRemoved)) return [];
      if (ourStart < start) growth += splitLines(ourText).length - ourRemoved;
    }
    return [[start + growth, removed, text]];
  });
}
