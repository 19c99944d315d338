import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MOST_BLOCKS } from '../../src/hooks/gate.ts';
import { editLine } from '../support/board.ts';
import { bash, edit, hook, patch, subagent } from '../support/hook-events.ts';
import { pairProject, Project, TEAM } from '../support/project.ts';
import { settledPair } from './support.ts';

const [ADA, BO] = [subagent('popcorn-xp:ada'), subagent('bo')];
const STOP = { hook_event_name: 'SubagentStop', stop_hook_active: false };
const EDITS = '.popcorn-xp/context-store.log';
const agentIn = (project, name, options) =>
  project.status(options).agents.find((agent) => agent.name === name);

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

describe('the objection gate', () => {
  test("holds a teammate's stop and completion, never the lead's, and opens once it is answered", () => {
    const project = settledPair();
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
    project.session('advice', 'SMELL', 'SML-1-01', 'bo', 'Long function');
    expect(hook(project, { ...STOP, ...ADA })).toMatchObject({
      exit: 0,
      output: {
        decision: 'block',
        reason: expect.stringMatching(/^popcorn needs[^]*Zone 0 is free[^]*Long function/),
      },
    });
    expect(hook(project, { hook_event_name: 'TaskCompleted', teammate_name: 'ada', task_id: '1' }).exit).toBe(
      2,
    );
    expect(hook(project, { hook_event_name: 'Stop' })).toMatchObject({ exit: 0, output: {} });
    expect(hook(project, { ...STOP, ...subagent('Explore') }).block).toBe(null);
    project.session('resolve', 'OBJ-1-01', 'FIXED');
    expect(hook(project, { ...STOP, ...ADA })).toMatchObject({
      exit: 0,
      output: { systemMessage: expect.stringContaining('SML-1-01') },
    });
  });

  test('gives way before a client would, and tells the lead', () => {
    const project = settledPair();
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
    const blocks = Array.from(
      { length: MOST_BLOCKS + 1 },
      () => hook(project, { ...STOP, ...ADA }, { client: 'codex' }).block !== null,
    );
    expect(blocks).toEqual([...Array(MOST_BLOCKS).fill(true), false]);
    expect(MOST_BLOCKS).toBeLessThan(8);
    expect(project.status().attention).toContainEqual(
      expect.objectContaining({ kind: 'gate_gave_way', subject: 'ada' }),
    );
  });
});

describe('nudges', () => {
  test('arrive once, at a tool call or a stop, and only to their agent', () => {
    const project = settledPair();
    project.ok('nudge', 'ada', 'Zones first');
    for (const other of [BO, subagent('general-purpose'), {}]) {
      expect(hook(project, { ...bash('ls'), ...other }).context).toBe('');
    }
    expect(hook(project, { ...bash('ls'), ...ADA }).output.hookSpecificOutput).toEqual({
      hookEventName: 'PostToolUse',
      additionalContext: expect.stringContaining('> Zones first'),
    });
    expect(hook(project, { ...bash('ls'), ...ADA }).context).toBe('');
    project.ok('nudge', 'ada', 'Then transfers');
    expect([hook(project, { ...STOP, ...ADA }).block, hook(project, { ...STOP, ...ADA }).block]).toEqual([
      expect.stringContaining('Then transfers'),
      null,
    ]);
  });

  test('go to only one of several hooks at once', async () => {
    const project = settledPair();
    project.ok('nudge', 'ada', 'Zones first');
    const hooks = Array.from({ length: 6 }, () => project.start('hook', 'claude'));
    for (const { child } of hooks) child.stdin.end(JSON.stringify({ ...bash('ls'), ...ADA }));
    await Promise.all(hooks.map(({ exited }) => exited));
    expect(hooks.filter(({ stdout }) => stdout.includes('Zones first'))).toHaveLength(1);
  });

  test('that are too long for a hook are cut, and say where the rest is', () => {
    const project = settledPair();
    project.ok('nudge', 'ada', 'long '.repeat(5000));
    const { context } = hook(project, { ...bash('ls'), ...ADA });
    expect(context.length).toBeLessThan(10_000);
    expect(context).toContain('popcorn agent inbox --all --as ada');
  });

  test('for a finished subagent go to its own lead agent, once, and stay queued', () => {
    const project = settledPair();
    hook(project, { ...bash('ls'), ...ADA });
    hook(project, { ...STOP, ...ADA });
    expect(project.ok('nudge', 'ada', 'One more thing')).toContain('It has stopped');
    expect(hook(project, { ...bash('ls'), session_id: 'another' }).context).toBe('');
    expect([hook(project, bash('ls')).context, hook(project, bash('ls')).context]).toEqual([
      expect.stringMatching(/resume it[^]*One more thing/),
      '',
    ]);
    expect(project.status().messages.at(-1).state).toBe('queued');
    expect(hook(project, { hook_event_name: 'SubagentStart', ...ADA }).context).toMatch(
      /You are ada, the driver of T1[^]*One more thing/,
    );
  });

  test('about what is due are given once, not in a loop', () => {
    const project = pairProject('--mode', 'team');
    project.session('cursor-get', 'bo', '1');
    const idle = () => hook(project, { hook_event_name: 'TeammateIdle', teammate_name: 'bo' });
    expect([idle().stderr, idle().exit, idle().exit]).toEqual([
      expect.stringContaining('Publish READY for T1'),
      0,
      0,
    ]);
  });
});

test('a generic agent is known by the name that it gives to session', () => {
  const project = settledPair();
  const generic = subagent('general-purpose');
  hook(project, { ...bash(`${TEAM}/session chat 1 bo note "I am here"`, 'PreToolUse'), ...generic });
  hook(project, bash(`${TEAM}/session state bo navigator navigating 1`, 'PreToolUse'));
  expect(
    [generic, subagent('general-purpose', 'another'), {}].map(
      (who) => hook(project, { ...edit(project, 'a.ts'), ...who }).exit,
    ),
  ).toEqual([2, 0, 0]);
});

test('a tool call is a sign of life, and a permission prompt needs a human for as long as it lasts', () => {
  const project = pairProject();
  hook(project, { ...bash('npm test', 'PostToolUseFailure'), ...ADA });
  expect(agentIn(project, 'ada')).toMatchObject({ liveness: 'active', lastSign: 'tool call' });
  hook(project, { hook_event_name: 'Notification', notification_type: 'permission_prompt', ...ADA });
  expect(project.status({ minutesLater: 30 }).attention[0]).toMatchObject({
    kind: 'permission_prompt',
    subject: 'ada',
  });
  hook(project, { ...bash('npm test'), ...ADA });
  expect(agentIn(project, 'ada').liveness).toBe('active');
});

test('a compaction holds up the close, and then calls for a handoff', () => {
  const project = settledPair();
  const codes = () => project.status().closeCheck.reasons.map(({ code }) => code);
  hook(project, { hook_event_name: 'PreCompact', trigger: 'auto', ...ADA });
  expect(codes()).toContain('compaction_pending');
  hook(project, {
    hook_event_name: 'PostCompact',
    trigger: 'auto',
    compact_summary: 'Zones are half done',
    ...ADA,
  });
  expect(codes()).toEqual(['driver_lock', 'task_active', 'handoff_missing']);
  expect(project.read(`${TEAM}/COMPACTIONS.md`)).toContain('Zones are half done');
  expect(hook(project, { ...STOP, ...ADA }).block).toContain(' handoff ada');
});

test('with no session, a malformed payload or a fault of ours, the agent carries on', () => {
  const empty = new Project();
  expect(hook(empty, { ...edit(empty, 'a.ts', 'PostToolUse'), ...ADA })).toMatchObject({
    exit: 0,
    output: {},
    stderr: '',
  });
  expect(empty.snapshot()).toEqual({});
  const project = settledPair();
  for (const input of [
    '',
    'not json',
    '[]',
    '{"hook_event_name": 7}',
    '{"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": null}',
  ]) {
    expect(project.run('hook', 'claude', { input })).toMatchObject({ exit: 0, stdout: '' });
  }
  fs.rmSync(project.path(EDITS), { force: true });
  project.write(`${EDITS}/file`, 'a folder where the log belongs');
  expect(hook(project, { ...edit(project, 'src/fare.ts', 'PostToolUse'), ...ADA })).toMatchObject({
    exit: 0,
    stderr: expect.stringContaining('popcorn hook:'),
  });
});

test("in team mode, Agent Teams' members, panes and tasks are on the board, and its inbox is written only on request", () => {
  const project = new Project();
  project.ok('init', 'ferry', '--mode', 'team');
  const team = (name, createdAt, cwd) =>
    project.write(`../home/.claude/teams/${name}/config.json`, {
      createdAt,
      members: [
        { name: 'team-lead', cwd, tmuxPaneId: 'leader' },
        { name: `of-${name}`, cwd, tmuxPaneId: '%14' },
      ],
    });
  team('old', 1, project.root);
  team('now', 2, project.root);
  team('elsewhere', 3, project.base);
  project.write('../home/.claude/tasks/now/1.json', { id: '1', subject: 'Fares', status: 'completed' });
  project.write('../home/.claude/tasks/now/2.json', {
    id: '2',
    subject: 'Transfers',
    status: 'in_progress',
    blockedBy: ['1'],
    owner: 'of-now',
  });
  expect(project.status()).toMatchObject({
    agents: [{ name: 'of-now', pane: '%14' }],
    tasks: [{ id: 'T1' }, { id: 'T2', title: 'Transfers', status: 'in_progress', after: ['T1'] }],
  });
  const inbox = '../home/.claude/teams/now/inboxes/of-now.json';
  project.ok('nudge', 'of-now', 'Quietly');
  expect(project.has(inbox)).toBe(false);
  project.ok('nudge', 'of-now', 'Loudly', '--team-inbox');
  expect(project.json(inbox)).toMatchObject([{ from: 'lead', text: 'Loudly', read: false }]);
});
