import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pairProject, Project, TEAM, teamProject } from '../../support/project.ts';

const events = (project) =>
  project
    .read(`${TEAM}/events.jsonl`)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('session', () => {
  test('runs a session from the first task to the close', () => {
    const project = new Project();
    project.ok('init', 'ferry');
    project.session('task-init', '1');
    project.session('task-start', '1', 'ada', 'Price a trip', '--', 'src/fare.ts');
    project.session('task-claim', 't1', 'bo', 'Navigator');
    project.session('ready', 'bo', '1', 'risk_check', 'Zone', '0');
    project.session('log', 'ada:', '--force', 'stays text');
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
    project.session('advice', 'SMELL', 'SML-1-01', 'Long function');
    expect(project.refused('session', 'task-complete', '1', 'ada', 'done')).toContain(
      'OBJ-1-01: Zone 0 is free',
    );
    expect(project.run('session', 'health', '--strict')).toMatchObject({
      exit: 1,
      stdout: expect.stringContaining('objection: OBJ-1-01 blocks T1'),
    });
    project.session('resolve', 'obj-1-01', 'fixed');
    const { stderr } = project.run('session', 'task-complete', '1', 'ada', 'done', 'All zones');
    expect(stderr).toMatch(/Still open: SMELL SML-1-01[^]*does not confirm OBJ-1-01/);
    project.session('retro-request');
    project.session('retro', 'ada', 'Good');
    expect(project.run('session', 'close-check')).toMatchObject({
      exit: 1,
      stderr: expect.stringContaining('bo has handed in no retro'),
    });
    project.session('retro', 'bo', 'Fine');
    expect(project.run('session', 'close').stderr).toContain('RETRO.md');
    project.ok('retro', 'draft');
    project.session('close');

    expect(project.read(`${TEAM}/LOG.md`)).toMatch(
      /## Task T1 — Driver @ada, Navigator @bo +\n[^]*ada: --force stays text/,
    );
    expect(project.read(`${TEAM}/RETRO.md`)).toMatch(
      /Driver\(s\): ada \(T1\)[^]*OBJECTIONs fixed: 1[^]*SMELLs\/STEERs\/FYIs: 1[^]*bo: Fine/,
    );
    expect(project.status()).toMatchObject({
      closed: true,
      tasks: [{ status: 'done', driver: 'ada', navigator: 'bo' }],
      attention: [],
    });
    expect(events(project).map(({ event, payload }) => `${event} ${payload.agent ?? ''}`.trim())).toEqual(
      expect.arrayContaining([
        'task_claim ada',
        'ready bo',
        'checkpoint ada',
        'advice bo',
        'resolve',
        'retro bo',
        'session_close',
      ]),
    );
    expect(project.session('--team', 'ferry', 'advice-status', 'counts')).toBe('SMELL 1\n');
    expect(project.refused('session', '--team', 'ferry', 'log', 'late')).toContain('closed');
  });

  test('refuses bad input with its cause, and leaves nothing behind', () => {
    const project = pairProject();
    project.session('advice', 'FYI', 'FYI-1-01', 'bo', 'First');
    for (const [args, cause] of [
      [['frobnicate'], 'not a subcommand'],
      [['close', '--frce'], 'does not take --frce'],
      [['state', '../ada', 'driver', 'driving', '1'], 'not a valid agent name'],
      [['task-init', 'a/b'], 'not a valid task ID'],
      [['chat', '1', 'ada', 'a|b', 'hi'], 'one word'],
      [['cursor-ack', 'bo', '1', '-4'], 'whole number'],
      [['advice', 'FYI', 'FYI-1-01', 'bo', 'Other'], 'next free ID is FYI-1-02'],
      [['resolve', 'FYI-1-01', 'DONE'], 'not an outcome'],
      [['task-claim', '1', 'cy', 'driver'], 'ada is the driver of T1'],
      [['task-start', '1', 'ada', 'go'], 'needs a write set'],
      [['--team', 'tram', 'status'], 'no team named "tram"'],
    ]) {
      expect(project.refused('session', ...args)).toContain(cause);
    }
    expect(project.run('session', 'chat', '1', 'ada')).toMatchObject({
      exit: 1,
      stderr: expect.stringContaining('needs KIND'),
    });
  });

  test("keeps other tools' keys, and written text under a template", () => {
    const project = pairProject();
    project.write(`${TEAM}/tasks/T1/meta.json`, {
      ...project.json(`${TEAM}/tasks/T1/meta.json`),
      theirs: [1],
    });
    project.session('cursor-ack', 'bo', '1', '3');
    expect(project.json(`${TEAM}/tasks/T1/meta.json`)).toMatchObject({
      theirs: [1],
      title: 'Price a trip',
      cursors: { bo: 3 },
    });
    project.append(project.session('snapshot', 'ada', '1').trim(), 'Start at the zones.\n');
    project.session('snapshot', 'ada', '2');
    expect(project.read(`${TEAM}/snapshot-ada.md`)).toMatch(/Start at the zones[^]*### Task\n2/);
  });

  test('a command that only reads is a sign of life too', () => {
    const project = pairProject();
    project.session('cursor-get', 'bo', '1');
    expect(project.status().agents.map(({ lastSeen }) => lastSeen !== null)).toEqual([false, true, false]);
  });

  test('appends go on while the reference script holds its lock, and a claim waits for it', async () => {
    const project = teamProject();
    project.session('task-init', '1');
    fs.mkdirSync(project.path(`${TEAM}/.px-session-lock`));
    const claim = project.start('session', 'task-claim', '1', 'ada', 'driver');
    project.append(`${TEAM}/LOG.md`, '\n### Checkpoint\nby the script\n');
    expect(project.json(`${TEAM}/tasks/T1/meta.json`).driver).toBe('');
    fs.rmdirSync(project.path(`${TEAM}/.px-session-lock`));
    expect(await claim.exited).toBe(0);
    fs.mkdirSync(project.path(`${TEAM}/.px-session-lock`));
    project.session('log', 'ada: still logging');
    expect(project.refused('session', 'task-release', '1', 'ada')).toContain('.px-session-lock');
  });
});

describe('init', () => {
  test('writes a wrapper that is bound to its team, from any folder and any worktree', () => {
    const project = new Project("it's a project").initGit();
    project.ok('init', 'ferry');
    project.ok('init', 'tram');
    project.git('worktree', 'add', '-q', '../linked');
    execFileSync(project.path(`${TEAM}/session`), ['log', 'from afar'], {
      cwd: '/',
      env: { ...project.env, CLAUDE_PROJECT_DIR: '/' },
    });
    project.ok('session', 'log', 'from a worktree', { cwd: project.path('../linked') });
    expect(project.read(`${TEAM}/LOG.md`)).toContain('from afar');
    expect(project.read('.popcorn-xp/tram/LOG.md')).toContain('from a worktree');
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test('never truncates a team, and shows what earlier retros recommended', () => {
    const project = pairProject('--mode', 'team');
    project.write('.popcorn-xp/RETRO.md', '### Recommendations\n- Rotate sooner.\n- {what to keep}\n');
    const before = project.snapshot();
    expect(project.ok('init', 'ferry', '--agents', 'ada')).toMatch(
      /Resumed team ferry in team mode[^]*- Rotate sooner\.\n\n/,
    );
    expect(project.snapshot()).toEqual(before);
    expect(project.refused('init', '../escape')).toContain('not a valid team name');
  });
});

describe('doctor', () => {
  test('finds nothing in a sound session', () => {
    expect(pairProject().ok('doctor')).toContain('nothing wedges team ferry');
  });

  test('names each fault without changing anything, then repairs it and keeps a copy', () => {
    const project = pairProject();
    project
      .write(`${TEAM}/tasks/T1/meta.json`, '{"status": "in_pro')
      .write(`${TEAM}/session`, 'Dear team, …');
    project
      .write(`${TEAM}/agent-state/bo.json`, { role: 'driver', phase: 'driving', task_id: '9' })
      .write(`${TEAM}/agent-state/cy.json`, '');
    project.write(`${TEAM}/.active-driver.json`, { task_id: 'T7', agent: 'bo' });
    project.append(
      `${TEAM}/ADVICE.md`,
      '\n### OBJECTION OBJ-1-01 — open\nZone 0\n\n### OBJ-1-01 — DONE\nProbably\n',
    );
    project.append(`${TEAM}/events.jsonl`, '{"event": "ch');
    fs.mkdirSync(project.path(`${TEAM}/.px-session-lock`));
    fs.utimesSync(project.path(`${TEAM}/.px-session-lock`), 1, 1);

    const before = project.snapshot();
    const { exit, stdout } = project.run('doctor');
    expect(exit).toBe(1);
    for (const fault of [
      'abandoned lock',
      'meta.json:1',
      'cy.json:1',
      'events.jsonl:',
      'overwritten',
      'OBJ-1-01 is wedged',
      'driver lock',
    ]) {
      expect(stdout).toContain(fault);
    }
    expect(project.snapshot()).toEqual(before);

    const copies = /are in (.+)/.exec(project.ok('doctor', '--fix'))[1];
    expect(project.read(`${copies}/ferry/session`)).toBe('Dear team, …');
    expect(project.ok('doctor')).not.toMatch(/problem|warning|note/);
    expect(project.json(`${TEAM}/.active-driver.json`)).toEqual({ task_id: 'T1', agent: 'ada' });
    expect(project.json(`${TEAM}/agent-state/bo.json`)).toMatchObject({ role: 'navigator', task_id: 'T1' });
    expect(project.status()).toMatchObject({
      tasks: [{ title: 'Price a trip', driver: 'ada', navigator: 'bo' }],
      advice: [{ blocking: true }],
    });
  });
});

test("assigning a task's files again restores the driver's write set", () => {
  const project = pairProject();
  project.session('writeset', 'ada', '1', 'other');
  project.ok('assign', '1', '--files', 'src/fare.ts');
  expect(project.json(`${TEAM}/agent-state/ada.json`).write_set).toEqual(['src/fare.ts']);
});

test('the brief for a task with no folder gives commands that work', () => {
  const project = teamProject('--mode', 'team');
  project.session('state', 'ada', 'driver', 'driving', '1');
  project.session('state', 'bo', 'navigator', 'navigating', '1');
  expect(project.ok('brief', 'ada')).toMatch(/pair submit[^]*popcorn pair --as ada/);
  project.ok('pair', '--as', 'ada', 'submit', 'Priced');
  project.ok('pair', '--as', 'bo', 'approve');
  expect(project.status().tasks).toMatchObject([{ status: 'done', review: 'approved' }]);
});

test('doctor fails on an endless compaction and on a ledger that cannot be read', () => {
  const project = teamProject().write(`${TEAM}/.compact-pending-ada.json`, {});
  expect(project.run('doctor').exit).toBe(0);
  expect(project.run('doctor', { minutesLater: 20 }).exit).toBe(1);
  project.ok('doctor', '--fix', { minutesLater: 20 });
  expect(project.status().closeCheck.ok).toBe(true);

  fs.rmSync(project.path(`${TEAM}/ADVICE.md`));
  fs.mkdirSync(project.path(`${TEAM}/ADVICE.md`));
  expect(project.run('doctor')).toMatchObject({
    exit: 1,
    stdout: expect.stringMatching(/problem: \S+ADVICE.md/),
  });
});
