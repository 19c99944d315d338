import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { editLine } from '../support/board.ts';
import { bash, edit, hook, patch, subagent } from '../support/hook-events.ts';
import { pairProject, TEAM } from '../support/project.ts';
import { hookAs, settledPair } from './support.ts';

const [ADA, BO] = [subagent('popcorn-xp:ada'), subagent('bo')];
const EDITS = '.popcorn-xp/context-store.log';
const agentIn = (project, name) => project.status().agents.find((agent) => agent.name === name);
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

describe('edit guards', () => {
  test('refuse a navigator, a second driver and a path outside the write set, from either client', () => {
    const project = settledPair();
    project.session('state', 'dee', 'driver', 'driving', '5');
    expect(hook(project, { ...edit(project, 'src/fare.ts'), ...BO })).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining('you are the navigator of T1'),
    });
    expect(hook(project, { ...edit(project, 'x.ts'), teammate_name: 'dee' })).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining('ada is the driver of T1'),
    });
    const twoFiles = patch('*** Update File: src/fare.ts\n@@\n*** Add File: src/other.ts\n+x');
    expect(hook(project, twoFiles, { client: 'codex', env: { POPCORN_AGENT: 'ada' } })).toMatchObject({
      exit: 2,
      stderr: expect.stringContaining('src/other.ts is outside your write set'),
    });
  });

  test('allow the write set, session files, the lead and an agent that cannot be told', () => {
    const project = settledPair();
    const allowed = [
      { ...edit(project, 'src/fare.ts'), ...ADA },
      { ...edit(project, `${TEAM}/handoff-bo.md`), ...BO },
      edit(project, 'anything.ts'),
      { ...edit(project, 'anything.ts'), ...subagent('general-purpose') },
    ];
    expect(
      allowed.map(
        (event) => hook(project, event, { env: event.agent_id ? { POPCORN_AGENT: 'bo' } : {} }).exit,
      ),
    ).toEqual([0, 0, 0, 0]);
  });

  test.each(['subagent', 'team'])(
    'log edits, and warn of a soft lock and of three without a checkpoint, in %s mode',
    (mode) => {
      const project = settledPair('--mode', mode);
      project.write(EDITS, editLine(0, 'bo', 'src/old.ts').repeat(20_000) + editLine(0, 'bo', 'src/fare.ts'));
      const made = () => hook(project, { ...edit(project, 'src/fare.ts', 'PostToolUse'), ...ADA }).context;
      expect(hook(project, { ...edit(project, 'src/fare.ts'), ...ADA })).toMatchObject({
        exit: 0,
        context: expect.stringContaining('bo edited src/fare.ts last'),
      });
      expect([made(), made(), made()]).toEqual([
        '',
        '',
        expect.stringContaining('3 edits without a checkpoint'),
      ]);
      expect(project.read(EDITS)).toMatch(
        /^\d\d:\d\d:\d\d {2}EDIT {7}popcorn-xp:ada {15}src\/fare\.ts {30}\(SOFT LOCK — popcorn-xp:bo active\)$/m,
      );
      expect(agentIn(project, 'ada').due).toEqual(['checkpoint_due']);
      project.session('log', 'ada: zones');
      expect(agentIn(project, 'ada').due).toEqual([]);
    },
  );

  test('see an edit in a linked worktree as one in the project', () => {
    const project = settledPair().initGit();
    project.git('worktree', 'add', '-q', '../linked');
    const inWorktree = (path) => ({
      ...edit(project, `../linked/${path}`),
      cwd: project.path('../linked'),
      ...ADA,
    });
    expect([
      hook(project, inWorktree('src/fare.ts')).exit,
      hook(project, inWorktree('src/other.ts')).exit,
    ]).toEqual([0, 2]);
  });
});
