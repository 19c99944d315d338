import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { holdsExactly, readScreen } from '../../src/clients/screen.ts';

// Captured from Claude Code 2.1.358 and Codex 0.177.3, in the states that test/clients/screens.test.ts goes through.
const SCREENS = fs
  .readFileSync(join(import.meta.dirname, '../fixtures/screens.jsonl'), 'utf8')
  .trimEnd()
  .split('\n')
  .map((line) => JSON.parse(line));

test.each(SCREENS.map((screen) => [screen.name, screen]))('%s', (_, { wanted, ...shot }) => {
  expect(readScreen(shot)).toMatchObject(wanted);
});

test('a prompt that a shell has outlived takes no text', () => {
  const { rows } = SCREENS.find(({ name }) => name.endsWith('a fresh prompt'));
  expect(readScreen({ rows: [...rows, '$ '], pane: { cursorRow: rows.length } }).input).toBeNull();
});

test.each([
  ['Mind the\n  zones', true],
  ['[Pasted text #1 +2 lines]', true],
  ['half Mind the zones', false],
  ['half [Pasted text #1]', false],
])('whether a box with %j holds just our line: %s', (input, isSo) => {
  expect(holdsExactly({ client: 'claude', input }, 'Mind the zones')).toBe(isSo);
});
