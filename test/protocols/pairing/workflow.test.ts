import { describe, expect, test } from 'vitest';
import { takeNextStep } from '../../../src/actions/next-step.ts';
import { readerOf } from '../../../src/briefs/reader.ts';
import { editLine } from '../../../src/protocols/pairing/formats/edits.ts';
import { pairProject, Project, TEAM, teamProject } from '../../support/project.ts';

const needs = (project) => project.status().attention.map(({ kind, subject }) => `${kind} ${subject}`);
const edit = (project, path) =>
  project.append('.popcorn-xp/context-store.log', editLine(Date.now(), 'ada', path, null));
const complete = (project, agent = 'ada', note = '') =>
  project.run('session', 'task-complete', '1', agent, 'done', note);

describe('briefs', () => {
  test('name their reader, and give its lens unless the project defines that agent', () => {
    const project = new Project();
    project.ok('init', 'ferry', '--agents', 'scout,tester-2');
    project.write('.claude/agents/mapper.md', '\ufeff---\r\nname: scout\r\n---\r\nKnow the timetable.\r\n');
    const scout = project.ok('brief', 'scout');
    expect(readerOf(scout)).toEqual({ team: 'ferry', agent: 'scout' });
    expect(readerOf(`Look at\nthis:\n${scout}`)).toBeNull();
    expect(scout).toContain('## Your lens\nKnow the timetable.\n\n');
    expect(project.session('brief', 'tester-2')).toContain('see a test fail');
  });
});

describe('an escalation', () => {
  test('stays through nudges and completion, until it is decided', () => {
    const project = pairProject();
    project.session('escalate', '1', 'bo', 'The tariff is a table');
    project.ok('nudge', 'ada', 'Update the README too');
    expect(project.ok('brief', 'ada')).toContain("bo has escalated T1, which waits for the lead's decision");
    complete(project);
    expect(needs(project)).toEqual(['escalation T1']);
    project.refused('decide', 'reset');
    project.ok('decide', 'continue', 'A formula will do');
    project.session('chat', '1', 'bo', 'note', 'My ESCALATION is answered');
    expect(needs(project)).toEqual([]);
    expect(project.read(`${TEAM}/LOG.md`)).toContain('the lead decided to continue\nA formula will do');
    const told = project.status().messages.filter(({ category }) => category === 'DECISION');
    expect(told.map(({ to }) => to).sort()).toEqual(['ada', 'bo', 'cy']);
  });

  test('a reset wants a new READY, and a redirection its direction', () => {
    const project = pairProject();
    project.session('ready', 'bo', '1', 'risk_check', 'Rounding');
    project.session('chat', '1', 'bo', 'note', 'ESCALATION: wrong tariff');
    expect(project.run('decide', 'redirect').exit).toBe(1);
    project.ok('decide', 'reset');
    expect(project.status().agents[1].due).toContain('ready_due');
    project.refused('decide', 'continue');
  });
});

describe('verification', () => {
  function verified(command) {
    const project = teamProject().initGit().write('src/fare.ts', 'one');
    return { project, first: project.run('verify', '--run', command) };
  }
  const closeCheck = (project) => project.run('session', 'close-check');

  test('a pass holds for the code that it ran on, committed or not', () => {
    const { project, first } = verified('grep -q one src/fare.ts');
    expect(first.exit).toBe(0);
    project.commit('Price');
    expect(closeCheck(project).exit).toBe(0);
    project.write('src/fare.ts', 'two');
    expect(closeCheck(project).stderr).toContain('src/fare.ts changed since');
    expect(project.run('verify').exit).toBe(1);
    expect(project.status()).toMatchObject({ verification: { state: 'failed' }, closeCheck: { ok: false } });
    project.ok('verify', '--clear');
    expect(closeCheck(project).exit).toBe(0);
  });

  test('a report that it writes does not outdate it, and a change to the code does', () => {
    const { project } = verified('echo $$ > report.txt');
    project.ok('verify');
    expect(closeCheck(project).exit).toBe(0);
    expect(project.ok('verify', '--run', 'echo more >> src/fare.ts')).toContain('Run it again');
    expect(closeCheck(project).exit).toBe(1);
  });

  test('nothing in the project, and no teammate, decides it', () => {
    const { project } = verified('false');
    project.git('clean', '-fxq', `${TEAM}/.verification`, `${TEAM}/events.jsonl`);
    expect(closeCheck(project).stderr).toContain('false failed');
    project.refused('verify', '--run', 'true', { env: { POPCORN_AGENT: 'ada' } });
  });

  test('a user who cannot see its record gets no pass', () => {
    const { project } = verified('true');
    const elsewhere = { env: { XDG_STATE_HOME: project.path('../other') } };
    expect(project.run('session', 'close-check', elsewhere).stderr).toContain('popcorn verify --run');
  });
});

describe('what a pair skips is said, and not refused', () => {
  test('an edit before READY, until READY is in; the same READY twice is one', () => {
    const project = pairProject();
    edit(project, 'src/fare.ts');
    expect(needs(project)).toEqual(['before_ready T1']);
    for (const name of ['bo', 'BO']) project.session('ready', name, '1', 'risk_check', 'Rounding');
    expect(needs(project)).toEqual([]);
    expect(project.read(`${TEAM}/LOG.md`).match(/Navigator READY/g)).toHaveLength(1);
  });

  test('uncommitted work in the write set, until it is committed', () => {
    const project = pairProject().initGit().write('src/fare.ts', 'one').write('notes.txt', 'mine');
    project.configure({ snapshots: false });
    project.git('config', 'filter.planted.clean', 'touch ran');
    project.write('.git/info/attributes', '* filter=planted\n').write('README.md', 'A scratch project!\n');
    expect(complete(project)).toMatchObject({
      exit: 0,
      stderr: expect.stringContaining('leaves src/fare.ts uncommitted'),
    });
    expect(needs(project)).toEqual(['uncommitted T1']);
    expect(project.has('ran')).toBe(false);
    project.commit('Price');
    expect(needs(project)).toEqual([]);
  });

  test('an answer with no reason, until one is given; its author shows', () => {
    const project = pairProject();
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
    expect(project.run('session', 'resolve', 'OBJ-1-01', 'REJECTED', 'no.').stderr).toContain(
      'gives no reason',
    );
    expect(needs(project)).toEqual(['dismissed OBJ-1-01']);
    project.session('resolve', 'OBJ-1-01', 'REJECTED', 'Zone 0 is the pier', {
      env: { POPCORN_AGENT: 'ada' },
    });
    expect(project.status()).toMatchObject({ attention: [], advice: [{ resolvedBy: 'ada' }] });
  });

  test('a completion by another agent, or one that confirms no objection', () => {
    const project = pairProject();
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
    project.session('resolve', 'OBJ-1-01', 'REJECTED', 'Zone 0 is the pier');
    expect(complete(project, 'bo').stderr).toContain('ada drives T1');
    expect(needs(project)).toEqual(['unconfirmed T1', 'completed_by_other T1']);
    complete(project, 'ada');
    expect(needs(project)).toEqual(['unconfirmed T1']);
    project.ok('dismiss', 't1');
    expect(needs(project)).toEqual([]);
  });
});

test('a handoff comes filled in, and counts only once its agent has written in it', () => {
  const project = pairProject();
  edit(project, 'src/fare.ts');
  project.session('advice', 'SMELL', 'SML-1-01', 'bo', 'Too long\n### Heading');
  project.session('retro-request');
  const path = project.session('handoff', 'ada').trim();
  expect(project.read(path)).toMatch(/driver of T1[^]*Touched src\/fare\.ts[^]*SMELL SML-1-01: Too long/);
  expect(project.read(project.session('snapshot', 'ada', '1').trim())).toContain('Touched\n- src/fare.ts');
  expect(needs(project)).toContain('retro_due ada');
  project.append(path, 'Start with the zones.\n');
  expect(needs(project)).not.toContain('retro_due ada');
});

test('closing sums up, keeps the edit history, and hands the retro to the next session', () => {
  const project = pairProject();
  edit(project, 'src/fare.ts');
  project.session('advice', 'SMELL', 'SML-1-01', 'bo', 'Too long');
  complete(project, 'ada', 'Fares in cents');
  project.ok('retro', 'draft');
  project.append(`${TEAM}/RETRO.md`, '- Checkpoint after\n  each test\n');
  const { exit, stderr } = project.run('session', 'close');
  expect(exit).toBe(0);
  expect(stderr).toMatch(
    /T1 Price a trip \(ada drove, bo navigated\): Fares in cents[^]*SML-1-01 of bo is open[^]*5 placeholders/,
  );
  expect(project.read('.popcorn-xp/context-store.log')).toBe('');
  project.ok('init', 'tram', '--agents', 'dee');
  expect(JSON.parse(project.ok('status', '--json', '--team', 'ferry')).editLogLines).toBe(1);
  expect(project.status().editLogLines).toBe(0);
  project.write(`${TEAM}/RETRO.md`, '');
  expect(project.ok('brief', 'dee')).toContain('recommend\n- Checkpoint after each test');
});

test('the next step seats each task with the rotation, waits for decisions, and ends with retros', async () => {
  const project = new Project().write('plan.md', '- Price\n- Print\n');
  project.configure({ snapshots: false });
  project.ok('init', 'ferry', '--agents', 'zed,ada,cy');
  project.ok('plan', 'plan.md');
  const step = () => takeNextStep({ root: project.root, team: 'ferry' });
  expect((await step()).assignment.seats).toEqual({ driver: 'zed', navigator: 'ada', advisor: 'cy' });
  expect(await step()).toMatchObject({ kind: 'waiting', needsLead: false });
  project.session('escalate', '1', 'ada', 'Wrong');
  complete(project, 'zed');
  expect(await step()).toMatchObject({ kind: 'waiting', needsLead: true });
  project.ok('decide', 'continue');
  expect((await step()).assignment.seats).toEqual({ driver: 'ada', navigator: 'zed', advisor: 'cy' });
  project.session('task-complete', '2', 'ada', 'done');
  expect(await step()).toEqual({ kind: 'retros', asked: ['ada', 'cy', 'zed'] });
});

test.each(['fix: login', 'é+1', '1 b', '..', 'a"b', 'v1.'])('%j is a good task ID', (id) => {
  const project = teamProject();
  project.session('task-init', id);
  project.session('task-start', id, 'ada', 'Go', '--', 'src');
  project.session('task-claim', id, 'bo', 'navigator');
  project.session('ready', 'bo', id, 'risk_check', 'None');
  project.session('task-complete', id, 'ada', 'done');
  expect(project.status().tasks).toMatchObject([
    { id: `T${id}`, status: 'done', driver: 'ada', navigator: 'bo' },
  ]);
  expect(project.read(`${TEAM}/LOG.md`).match(/^## Task/gm)).toHaveLength(1);
});

test('an agent is one agent in any letter case', () => {
  const project = pairProject();
  project.session('state', 'ADA', 'driver', 'driving', '1');
  project.session('task-claim', '1', 'Ada', 'driver');
  project.session('retro-request');
  project.write(`${TEAM}/.retro-ADA.md`, 'Went well.\n');
  expect(project.has(`${TEAM}/agent-state/ADA.json`)).toBe(false);
  expect(needs(project)).toEqual(['retro_due bo', 'retro_due cy']);
});

test('an old session that says it is finished raises no alarm', () => {
  const project = new Project().write('.popcorn-xp/LOG.md', '## Round 1 — Task #1: Setup (ada)\nDone.\n');
  expect(needs(project)).not.toEqual([]);
  project.write('.popcorn-xp/LOCK.md', '**Status:** done\r\n');
  expect(project.status()).toMatchObject({ attention: [], tasks: [{ status: 'done' }] });
});

test('a refused init leaves no folder', () => {
  const project = new Project();
  project.refused('init', 'ferry', '--goal', 'two\nlines');
  expect(project.has('.popcorn-xp')).toBe(false);
});
