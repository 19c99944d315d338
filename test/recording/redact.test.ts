import { expect, test } from 'vitest';
import { parsePatterns } from '../../src/recording/export/mask.ts';
import { redacted } from '../../src/recording/export/redact.ts';
import { Recording } from '../../src/recording/recording.ts';

function masked(text, ...patterns) {
  const recording = new Recording('test');
  recording.changes.push({ t: 0, op: 'write', path: 'LOG.md', at: 0, text });
  return redacted(recording, parsePatterns(patterns)).changes[0].text;
}

test.each([
  ['colour codes', 'a gh_\x1b[mAb1 z', ['gh_\\w+'], `a ${'•'.repeat(9)} z`],
  ['our own escaping', 'a Tr#\\#d z', ['Tr##d'], 'a •••••• z'],
  ["another pattern's match", 'a db://me:pw@ z', ['me', 'db://\\w+:\\w+@'], `a ${'•'.repeat(11)} z`],
])('a secret is masked across %s', (_, text, patterns, expected) => {
  expect(masked(text, ...patterns)).toBe(expected);
});

test('times are kept', () => {
  expect(masked('2026-03-09T08:00:00Z pin 1234', '\\d{4}')).toBe('2026-03-09T08:00:00Z pin ••••');
});
