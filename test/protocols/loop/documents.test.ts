import { expect, test } from 'vitest';
import { checkPlan, checkSpec } from '../../../src/protocols/loop/gates/documents.ts';

const found = (findings) => findings.map(({ severity, code }) => `${severity} ${code}`);

test.each([
  'TODO: decide',
  'The format is (TBD).',
  'key = REPLACE_ME',
  '**Owner**: TBD',
  'Timeout: `TBD`',
  '| Retries | "TBD" | 3 |',
  'A new call (name TBD, e.g. `receive`).',
  'No cache for now; its size is TBD.',
  'It works.\n\n<!-- TODO explain why -->',
])('a spec that says %j is blocked', (text) => {
  expect(found(checkSpec(text))).toEqual(['CRITICAL placeholder']);
});

test.each([
  'A todo list, whose REPLACEMENT will replace MASTODON.',
  'A match with no date shows "TBD" in its cell.',
  'The linter reports `TODO` and `TBD` in comments.',
  '- [x] **Placeholder scan:** No TBD, TODO, or unfinished steps',
  'There are no remaining TBD/TODO.',
  'It collects TODO comments into TODO.md.',
  'Rows are written with INSERT OR REPLACE.',
  '- [x] No [NEEDS CLARIFICATION] markers remain',
  'See [list of codes](codes.md), rows[NAME] and [1].',
])('a spec that says %j leaves nothing open', (text) => {
  expect(checkSpec(text)).toEqual([]);
});

test.each([
  ['Today it reads:\n\n```js\n// TODO: retry\n```', ['WARNING placeholder']],
  ['Sign in through [NEEDS CLARIFICATION: which provider?]', ['WARNING placeholder']],
  ['# Spec: [NAME]\n\n## Goal\n\n## Design\n', ['WARNING placeholder', 'WARNING no_content']],
  ['# Export\n## Goal\nCSV.\n## Design\n<!-- fill this in -->\n## Risks\nNone.', ['WARNING no_content']],
])('the spec %j draws a warning', (text, expected) => {
  expect(found(checkSpec(text))).toEqual(expected);
});

test.each([
  '## Task 2: End-to-end verification\nRun `npm test`, and see it pass.',
  '### Task 4: Full verification and release\n\n**Files:**\n- Verify only\n\n**Step 1**\nRun the suite.',
  '### Task 4: Full quality gate\n`cargo fmt --check` and `cargo test`',
  '## Task 2: Ship\n- [ ] **Step 2: Build and verify**\n\n```sh\nnpm run build\n```',
  '## Task 2: Ship\n- [ ] Run `pytest -q` and confirm.',
  '##\u00a0Tests\nAll of them pass.',
])('a plan is verified by %j', (ending) => {
  expect(checkPlan(`# Export\n\n## Task 1\n- Create: \`src/b.ts\`\n\n${ending}\n`)).toEqual([]);
});

test('a plan whose steps only write tests draws a warning', () => {
  const plan = '## Task 1\n- Modify: src/a.ts\n\n**Step 3: Test the takeover**\nA stale owner loses it.\n';
  expect(found(checkPlan(plan))).toEqual(['WARNING no_verification']);
});

test('a plan of placeholders draws warnings', () => {
  expect(found(checkPlan('# Plan\n\n## Files\n- [list them here]\n\n## Verification\nTBD\n'))).toEqual([
    'WARNING no_verification',
    'WARNING placeholder',
    'WARNING placeholder',
  ]);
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
