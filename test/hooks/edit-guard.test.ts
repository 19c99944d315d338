import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bash, edit, patch } from '../support/hook-events.ts';
import { pairProject } from '../support/project.ts';
import { hookAs, settledPair } from './support.ts';

const mayEdit = (project, agent, path) => hookAs(project, agent, edit(project, path)).block === null;

test('brackets in a folder name are letters', () => {
  const project = settledPair();
  project.session('writeset', 'ada', '1', 'app/[id]', 'app/[...slug]/*.tsx', 'app/(shop)/*.ts');
  const paths = ['app/[id]/page.tsx', 'app/[...slug]/page.tsx', 'app/(shop)/cart.ts', 'app/i/page.tsx'];
  expect(paths.map((path) => mayEdit(project, 'ada', path))).toEqual([true, true, true, false]);
});

test.each([
  ['an indented header', patch('  *** Update File: src/other.ts\n@@\n+x')],
  ['CRLF', patch('*** Add File: src/other.ts\r\n+x\r')],
  ['a move', patch('*** Update File: src/fare.ts\n*** Move to: src/other.ts\n@@\n+x')],
  ['a detour', patch('*** Delete File: .popcorn-xp/../src/other.ts')],
  [
    'a shell around it',
    bash(
      "apply_patch <<'E'\n*** Begin Patch\n*** Add File: src/other.ts\n+x\n*** End Patch\nE",
      'PreToolUse',
    ),
  ],
])('a patch with %s is read as Codex reads it', (_, event) => {
  expect(hookAs(settledPair(), 'ada', event, { client: 'codex' }).block).toContain(
    'src/other.ts is outside your write set',
  );
});

test("Copilot CLI's names for a tool and its file are understood", () => {
  const event = { hook_event_name: 'PreToolUse', tool_name: 'create', tool_input: { path: 'src/new.ts' } };
  expect(hookAs(settledPair(), 'bo', event).block).toContain('you are the navigator');
});

test('letter case counts only on a disk where it does', () => {
  const project = settledPair();
  const verdicts = () => [
    mayEdit(project, 'ada', 'SRC/Fare.ts'),
    mayEdit(project, 'bo', '../PROJECT/src/fare.ts'),
  ];
  expect(verdicts()).toEqual([false, true]);
  // This is how such a disk is recognised.
  fs.symlinkSync('.popcorn-xp', project.path('.POPCORN-XP'));
  expect(verdicts()).toEqual([true, false]);
});

test('a driver who edits before READY is told so, and is not refused', () => {
  const project = pairProject();
  expect(hookAs(project, 'ada', edit(project, 'src/fare.ts'))).toMatchObject({
    block: null,
    context: expect.stringContaining('bo has not published READY for T1'),
  });
});
