import fs from 'node:fs';
import { expect, test } from 'vitest';
import { pairProject, TEAM } from '../../support/project.ts';

const LEDGER = `${TEAM}/ADVICE.md`;
const COMPLETE = ['session', 'task-complete', '1', 'ada', 'done'];
const kinds = (project) => project.status().attention.map(({ kind }) => kind);

test('an unclear line blocks until the lead says that it is text, and a later one blocks again', () => {
  const project = pairProject();
  project.append(LEDGER, 'bo: OBJECTION zone 0 is free\n');
  expect(project.refused(...COMPLETE)).toContain('popcorn settle');
  expect(project.run('session', 'close-check').stderr).toContain('line 2 may be an objection');
  project.refused('settle', 'text', { env: { POPCORN_AGENT: 'ada' } });
  project.refused('settle', 'text', '9');
  project.ok('settle', 'text', '2');
  expect(project.status()).toMatchObject({ attention: [], warnings: [] });
  project.append(LEDGER, 'bo: OBJECTION zone 0 is free\n');
  expect(kinds(project)).toEqual(['unreadable']);
});

test('settled as an objection, it is raised whole and answered as any other', () => {
  const project = pairProject();
  project.append(
    LEDGER,
    '\\n### OBJECTION OBJ-1-07 — open\\nit throws\n\n### Advice 3\n- Type: OBJECTION\n- Why: zone 0\n',
  );
  expect(project.ok('settle', 'objection')).toContain('Raised OBJ-1-07 and OBJ-1-08');
  expect(project.status()).toMatchObject({
    advice: [{ detail: expect.stringContaining('it throws') }, { detail: expect.stringContaining('zone 0') }],
    warnings: [],
  });
  project.session('resolve', 'OBJ-1-07', 'FIXED', 'Guarded');
  project.session('resolve', 'OBJ-1-08', 'REJECTED', 'By design');
  project.ok(...COMPLETE);
});

test('text given to a command is never in doubt', () => {
  const project = pairProject();
  const text = [
    'nick: OBJECTION OBJ-9-01 x',
    '\\n### OBJECTION: y',
    '- Type: OBJECTION',
    `${'a '.repeat(600)}OBJECTION OBJ-9-02`,
  ];
  project.session('advice', 'FYI', 'FYI-1-01', 'bo', text.join('\n'));
  expect(project.status()).toMatchObject({ attention: [], warnings: [] });
});

test('an objection that the ledger has lost is still open, and answering it brings it back', () => {
  const project = pairProject();
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  project.write(LEDGER, '# Advice\n');
  expect(project.refused(...COMPLETE)).toContain('OBJ-1-01: Zone 0 is free');
  expect(project.refused('session', 'advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Other')).toContain('OBJ-1-02');
  project.session('resolve', 'OBJ-1-01', 'FIXED', 'It costs 2 now');
  expect(project.read(LEDGER)).toMatch(/open \(by bo\)\nZone 0 is free\n\n### OBJ-1-01 — FIXED/);
  project.ok(...COMPLETE);
});

test.each([
  ['NUL bytes', (path) => fs.appendFileSync(path, '\0\0\0\0')],
  ['a folder in its place', (path) => (fs.rmSync(path), fs.mkdirSync(path))],
])('a ledger with %s is set aside, and its known objections stay open', (_, spoil) => {
  const project = pairProject();
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  spoil(project.path(LEDGER));
  expect(kinds(project)).toEqual(['objection', 'unreadable']);
  const [aside] = /\S+unreadable-\S+Z/.exec(project.ok('settle', 'files'));
  expect(project.has(aside)).toBe(true);
  expect(project.read(LEDGER)).toContain('Zone 0 is free');
  expect(kinds(project)).toEqual(['objection']);
});

test('events that a crash has zeroed block, until doctor has repaired them', () => {
  const project = pairProject();
  project.append(`${TEAM}/events.jsonl`, '{"event":"ad\0\0\0\0\0');
  project.write(`${TEAM}/agent-state/cy.json`, '\0'.repeat(64));
  project.refused(...COMPLETE);
  project.ok('doctor', '--fix');
  expect(project.status().warnings).toEqual([]);
  project.ok(...COMPLETE);
});

test('a team is not called closed because its marker cannot be read', () => {
  const project = pairProject();
  fs.symlinkSync('.closed.json', project.path(`${TEAM}/.closed.json`));
  expect(project.status().closed).toBe(false);
});

test('advice-status does not say that there is none in a ledger that it cannot read', () => {
  const { exit, stdout, stderr } = pairProject()
    .write(`${TEAM}/ADVICE.md`, '\0')
    .run('session', 'advice-status', 'open');
  expect([exit, stdout]).toEqual([1, '']);
  expect(stderr).toContain('NUL bytes');
});
