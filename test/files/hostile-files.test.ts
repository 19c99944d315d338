import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { editLine } from '../support/board.ts';
import { pairProject, POPCORN, Project, TEAM } from '../support/project.ts';

const warningsOf = (project) =>
  project.status().warnings.map(({ file, message }) => `${file.replace(`${TEAM}/`, '')} ${message}`);

test('a pipe, a folder, junk, deep JSON and bad links are warnings, and the rest is read', () => {
  const project = pairProject();
  const outside = new Project('outside', project).write('secret.md', 'a secret');
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  fs.rmSync(project.path(`${TEAM}/LOG.md`));
  execFileSync('mkfifo', [project.path(`${TEAM}/LOG.md`)]);
  fs.mkdirSync(project.path(`${TEAM}/.retro-cy.md`));
  fs.symlinkSync('handoff-bo.md', project.path(`${TEAM}/handoff-bo.md`));
  fs.symlinkSync(outside.path('secret.md'), project.path(`${TEAM}/.retro-bo.md`));
  project.write(`${TEAM}/agent-state/cy.json`, '['.repeat(200_000) + ']'.repeat(200_000));
  project.write(`${TEAM}/tasks/T2/meta.json`, Buffer.from([0xff, 0, 1, 2, 0x80]));

  expect(warningsOf(project).sort()).toEqual([
    '.retro-bo.md cannot be read: its link leads out of the project',
    '.retro-cy.md cannot be read: it is not a regular file',
    'LOG.md cannot be read: it is not a regular file',
    'agent-state/cy.json the value must be an object',
    'handoff-bo.md cannot be read: its link loops',
    'tasks/T2/meta.json cannot be read: it holds NUL bytes, so it is not text. Save it again as UTF-8',
  ]);
  expect(project.status().attention[0]).toMatchObject({ kind: 'objection', subject: 'OBJ-1-01' });
  expect(project.refused('session', 'log', 'hello')).toContain('not a regular file');
  expect(project.refused('session', 'retro', 'bo', 'hello')).toContain('leads out of the project');
  expect(outside.read('secret.md')).toBe('a secret');
});

test('a folder that links out of the project is never written through', () => {
  const project = pairProject();
  const outside = new Project('outside', project);
  for (const folder of [`${TEAM}/agent-state`, '.popcorn-xp/.console']) {
    fs.rmSync(project.path(folder), { recursive: true });
    fs.symlinkSync(outside.root, project.path(folder));
  }
  expect(project.run('session', 'state', 'dee', 'driver', 'bench', '-').exit).toBe(2);
  expect(project.run('agent', 'reserve', 'src', '--as', 'dee').exit).toBe(2);
  expect(fs.readdirSync(outside.root)).toEqual([]);
});

test('a ledger that cannot be read never passes for one in which nothing blocks', () => {
  const project = pairProject();
  fs.truncateSync(project.path(`${TEAM}/ADVICE.md`), 65 * 1024 * 1024);
  const { attention, closeCheck } = project.status();
  expect(attention[0]).toMatchObject({
    kind: 'unreadable',
    text: expect.stringContaining('over the limit of 64 MB'),
  });
  expect(closeCheck.reasons).toContainEqual({ code: 'ledger_unreadable', subject: 'ADVICE.md' });
  expect(project.run('session', 'task-complete', '1', 'ada', 'done')).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('may hold an objection'),
  });
});

test.each(['x', ' ', '#', '*', '\\', '`', '- ', 'OBJ-', '(by ', '渡'])(
  'a 5 MB line of %j hangs nothing',
  (unit) => {
    const project = pairProject();
    const line = `${unit.repeat(5_000_000 / Buffer.byteLength(unit))}z\n`;
    project.append(`${TEAM}/ADVICE.md`, `${line}### ${line}### OBJECTION OBJ-1-01 — open\n${line}`);
    project.append(`${TEAM}/LOG.md`, `## Task ${line}### Checkpoint\n${line}`);
    project.append(
      `${TEAM}/tasks/T1/back-forth.md`,
      `### ${line}### 2026-01-01T00:00:00Z | from=bo | kind=note\n${line}`,
    );
    project.append('.agents/comms/BO.md', `## [2026-01-01 10:00] GRILL: ${line}Re: ${line}${line}`);
    project.append('.popcorn-xp/context-store.log', line + editLine(0, 'ada', 'src/fare.ts'));
    expect(project.status()).toMatchObject({ advice: [{ id: 'OBJ-1-01', blocking: true }], editLogLines: 2 });
    expect(project.ok('status')).toContain('1 blocking');
  },
);

test('a message of 64 KB is kept whole, and one past the limit is refused', () => {
  const project = pairProject();
  const text = 'long '.repeat(13_200).trim();
  project.session('advice', 'FYI', 'FYI-1-01', 'bo', text);
  expect(project.status().advice[0].detail).toBe(text);
  expect(project.refused('session', 'log', text, text, text, text, text)).toContain('the limit is 256 KB');
});

test('when a write does not fit on the disk, nothing changes and the next command works', () => {
  const project = pairProject();
  project.session('chat', '1', 'ada', 'note', 'x'.repeat(7000));
  const before = project.snapshot();
  // A limit on file size fails a write just as a full disk does, part way through, and needs no mount.
  const limited = (...args) =>
    spawnSync('bash', ['-c', 'ulimit -f 8; exec "$@"', 'bash', process.execPath, POPCORN, ...args], {
      cwd: project.root,
      env: { ...project.env, PATH: process.env.PATH },
      encoding: 'utf8',
    });
  for (const args of [
    ['session', 'log', 'y'.repeat(9000)],
    ['session', 'ready', 'bo', '1', 'risk_check', 'y'.repeat(9000)],
    ['nudge', 'ada', 'y'.repeat(900)],
    ['assign', '--title', 'y'.repeat(490), '--after', '1', '--files', 'z'.repeat(9000)],
  ]) {
    expect(limited(...args)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/file size limit.*Nothing was changed/),
    });
    expect(project.snapshot()).toEqual(before);
  }
  project.session('log', 'room again');
  expect(project.status().warnings).toEqual([]);
});

test('a ledger of blank lines past the limit is unreadable, and says why', () => {
  const project = pairProject().write(`${TEAM}/ADVICE.md`, '\n'.repeat(1_000_001));
  expect(warningsOf(project)).toEqual(['ADVICE.md cannot be read: it is over the limit of 1000000 lines']);
});
