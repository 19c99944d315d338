import { expect, test } from 'vitest';
import { checkPlan, checkSpec } from '../../../src/protocols/loop/gates/documents.ts';

test.each([
  ['TODO: decide', true],
  ['The format is (TBD).', true],
  ['key = REPLACE_ME', true],
  ['A todo list, whose REPLACEMENT will replace MASTODON.', false],
])('a spec that says %j holds a placeholder: %s', (text, holdsOne) => {
  expect(checkSpec(text).map(({ code }) => code)).toEqual(holdsOne ? ['placeholder'] : []);
});

test.each([
  ['## Files\n- src/a.ts\n## Verification\nnpm test', []],
  ['# Files\n- configure\n# Verification\nmake check', []],
  ['Change `src/a.ts`.\r\n\r\n### 4. Automated verification plan\r\n#### Unit\r\nRun them.', []],
  ['Files: a.js\nVerification: run the tests', []],
  ['**Files**\n- src/a.ts\n\n**Verification:**\nnpm test', []],
  ['Edit Makefile\n\nTesting\n-------\nmake check', []],
  ['## Files\n- src/a.ts\n## Verification\n\n## Risks\nNone', ['no_verification']],
  ['# Email verification\nChange src/a.ts, and verify it.', ['no_verification']],
  ['Change src/a.ts\n```\n## Verification\nnpm test\n```', ['no_verification']],
  ['## Files\n- none\n## Verification\nnode check.js', ['no_files']],
  ['Just do it, e.g. quickly.', ['no_files', 'no_verification']],
])('the plan %j lacks %j', (text, lacking) => {
  expect(checkPlan(text).map(({ code }) => code)).toEqual(lacking);
});
