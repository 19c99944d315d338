import fc from 'fast-check';
import { expect, test } from 'vitest';
import { editsBetween, splitLines, withEdits } from '../../../src/protocols/code/lines.ts';
import { mentionsIn, pathsMeant } from '../../../src/protocols/code/rules/mentions.ts';
import { numbered } from './support.ts';

const lines = fc
  .string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n', 'c\n'), maxLength: 40 })
  .map(splitLines);

test('the edits between two texts turn one into the other', () => {
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      expect(withEdits(before, editsBetween(before, after))).toEqual(after);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a file that shares no line with its old self is one edit', () => {
  const [before, after] = ['old', 'new'].map((word) => splitLines(numbered(5000, word)));
  expect(editsBetween(before, after)).toEqual([[0, 5000, after.join('')]]);
});

test.each([
  ['File: src/a.ts:22', 'src/a.ts', 22, 22],
  ['Wrong (src/a.ts:3-5).', 'src/a.ts', 3, 5],
  ['at run (/home/me/app/a.ts:7:12)', '/home/me/app/a.ts', 7, 7],
  ['See `./my docs/a.md:4`', 'my docs/a.md', 4, 4],
  ['In `src/a.ts`, line 9', 'src/a.ts', 9, 9],
  ['**File:** src/a.ts\n**Line:** 12', 'src/a.ts', 12, 12],
  ['lines 2 to 4 of src/a.ts.', 'src/a.ts', 2, 4],
  ['[here](src/a.ts#L3-L6)', 'src/a.ts', 3, 6],
  ['app/[id]/(shop)/page.tsx:8 is wrong', 'app/[id]/(shop)/page.tsx', 8, 8],
  ['Makefile:2', 'Makefile', 2, 2],
])('advice names a place as %j', (text, file, first, last) => {
  expect(mentionsIn(text)).toContainEqual({ file, first, last });
});

test('a time of day is no place, and a bare name may mean several files', () => {
  expect(mentionsIn('It fails at 12:30.')).toEqual([]);
  expect(pathsMeant('a.ts', ['src/a.ts', 'lib/a.ts', 'src/ba.ts'])).toEqual(['src/a.ts', 'lib/a.ts']);
  expect(pathsMeant('/work/src/a.ts', ['a.ts', 'src/a.ts'])).toEqual(['src/a.ts']);
});
