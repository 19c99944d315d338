import fs from 'node:fs';
import { expect, test } from 'vitest';
import { decodeWhole } from '../../../src/platform/encoding.ts';
import { editLine, statusFrom } from '../../support/board.ts';
import { pairProject, Project, TEAM } from '../../support/project.ts';

const utf16 = (text) => Buffer.from(text, 'utf16le');
const WAYS_TO_SAVE = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a BOM': (text) => `\ufeff${text}`,
  'UTF-16 with CRLF': (text) => utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16, big-endian': (text) => utf16(`\ufeff${text}`).swap16(),
  'trailing spaces': (text) => text.replaceAll('\n', '  \n'),
  'no blank lines': (text) => text.replace(/\n+/g, '\n'),
  'extra blank lines': (text) => text.replaceAll('\n', '\n\n'),
  'no final newline': (text) => text.trimEnd(),
};

function essentials(project) {
  const { team, mode, agents, tasks, advice, attention, closeCheck, holds, warnings } = project.status();
  return {
    team,
    mode,
    agents: agents.map(({ name, role, task, due }) => [name, role, task, due]),
    tasks,
    advice,
    attention,
    closeCheck,
    holds,
    warnings,
  };
}

test.each(Object.keys(WAYS_TO_SAVE))(
  'a session saved with %s reads the same, and stays readable when written to',
  (way) => {
    const project = pairProject();
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 — 渡し船');
    project.session('chat', '1', 'bo', 'escalation', 'Wrong tariff');
    project.ok('comms', 'init', 'DEE');
    project.ok('comms', 'post', 'CLAIM', 'docs', '--as', 'DEE', '--files', 'docs/é é.md');
    project.append('.popcorn-xp/context-store.log', editLine(0, 'ada', 'src/fare.ts'));
    const before = essentials(project);
    for (const path of Object.keys(project.snapshot()).filter((each) => !each.endsWith('/session'))) {
      fs.writeFileSync(path, WAYS_TO_SAVE[way](fs.readFileSync(path, 'utf8')));
    }
    expect(essentials(project)).toEqual(before);

    const head = fs.readFileSync(project.path(`${TEAM}/ADVICE.md`)).subarray(0, 8);
    project.session('resolve', 'OBJ-1-01', 'FIXED', 'Zone 0 costs €2');
    project.session('task-release', '1', 'bo');
    project.session(
      'task-claim',
      '1',
      'a-navigator-with-a-name-long-enough-to-outgrow-a-header',
      'navigator',
    );
    project.session('log', 'ada: écrit');
    expect(project.status()).toMatchObject({
      advice: [{ status: 'FIXED', resolution: 'Zone 0 costs €2' }],
      warnings: [],
    });
    expect(fs.readFileSync(project.path(`${TEAM}/ADVICE.md`)).subarray(0, 8)).toEqual(head);
    const log = decodeWhole(fs.readFileSync(project.path(`${TEAM}/LOG.md`)));
    expect(log).toMatch(/^## Task T1 — Driver @ada, Navigator @a-navigator[^]*^ada: écrit/m);
    if (way.includes('CRLF')) expect(log).not.toMatch(/[^\r]\n/);
  },
);

test('a ledger saved as UTF-16 with no BOM cannot be read, and blocks', () => {
  const project = pairProject().write(`${TEAM}/ADVICE.md`, utf16('# Advice\n'));
  expect(project.refused('session', 'task-complete', '1', 'ada', 'done')).toContain('NUL bytes');
  expect(project.status().closeCheck.reasons).toContainEqual({
    code: 'ledger_unreadable',
    subject: 'ADVICE.md',
  });
});

test('names and paths may have accents and spaces', () => {
  const project = new Project('mon projet é');
  project.ok('init', 'bac à sable');
  project.ok('assign', '--driver', 'José María', '--navigator', 'Zoë', '--files', 'docs/crème brûlée.md');
  project.session('chat', '1', 'José María'.normalize('NFD'), 'note', 'hola');
  expect(project.status()).toMatchObject({
    team: 'bac à sable',
    agents: [{ name: 'José María', role: 'driver', liveness: 'active' }, { name: 'Zoë' }],
    holds: [{ scope: 'docs/crème brûlée.md' }],
  });
});

test('a session with no team folder is the team "."', () => {
  const project = new Project().write('.popcorn-xp/ADVICE.md', 'OBJ-2-1: Halves round up\n');
  expect(project.status()).toMatchObject({ team: '.', closeCheck: { ok: false } });
  project.session('--team', '.', 'resolve', 'OBJ-2-1', 'fixed:');
  expect(project.status().advice).toMatchObject([{ id: 'OBJ-2-1', status: 'FIXED' }]);
});

test.each([
  ['## Task 1 - Driver @ada, Navigator @bo', [['T1', 'ada', 'bo']]],
  ['## task #1: **Driver:** ada | **Navigator:** bo', [['T1', 'ada', 'bo']]],
  [
    '## Task 1 (auto) — Driver @ada, Navigator @unknown\n## Task T1 — Driver @bo, Navigator @ada (corrected)',
    [['T1', 'bo', 'ada']],
  ],
  [
    '## Round 2 — Tasks #2 and #3 (ada)\n### Task #3: Export',
    [
      ['T2', 'ada', null],
      ['T3', 'ada', null],
    ],
  ],
  ['### Task Complete\n```\n## Task 9 — Driver @x, Navigator @y\n```', []],
])('LOG.md with %j names its seats', (log, seats) => {
  expect(
    statusFrom({ 'LOG.md': log }).tasks.map(({ id, driver, navigator }) => [id, driver, navigator]),
  ).toEqual(seats);
});
