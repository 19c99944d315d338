import { expect, test } from 'vitest';
import { missingRisks } from '../../../src/protocols/mail/evidence.ts';
import { nearName } from '../../../src/protocols/near-name.ts';
import { Project } from '../../support/project.ts';
import { BOX, owed } from './clones.ts';

function mailbox(project = new Project()) {
  project.ok('comms', 'init', 'CLAUDE', 'CODEX');
  return Object.assign(project, { post: (as, ...args) => project.run('comms', 'post', ...args, '--as', as) });
}

const GRILL = { type: 'GRILL', body: '1. What did you run?' };

test.each([
  ['trust me', false],
  ['n/a', false],
  ['Yes, all of it works, and the tests pass.', false],
  ['It is in src/cache.ts', false],
  ['We make sure, then go on.', false],
  ['npm test: 9 passed', true],
  ['See src/cache.ts:40', true],
  ['Fixed in 3f9a2c1', true],
  ['It printed:\n```\nok\n```', true],
  ['\n$ ./check', true],
])('%j is evidence: %s', (answer, isEvidence) => {
  for (const parent of [GRILL, { type: 'GRILL', body: 'Prove it.' }]) {
    expect(missingRisks({ subject: 'done', body: `1. ${answer}`, parent })).toHaveLength(isEvidence ? 0 : 1);
  }
});

test('an ACK answers nothing, and new work reminds an agent of what it owes', () => {
  const project = mailbox();
  project.post('CLAUDE', 'ACTION-REQUESTED', 'rebase');
  expect(project.post('CODEX', 'ACK', 'seen', '--re', 'rebase').stderr).toContain('stays open');
  expect(project.status().attention[0].text).toContain('has only an ACK');
  const reminder = /owes 1 reply[^]*ACTION-REQUESTED: rebase/;
  expect(project.post('CODEX', 'CLAIM', 'src').stderr).toMatch(reminder);
  expect(project.run('agent', 'reserve', 'lib', '--as', 'codex').stderr).toMatch(reminder);
  project.post('CODEX', 'ANSWER', 'declined', '--re', 'ACTION-REQUESTED: rebase');
  expect(project.post('CODEX', 'CLAIM', 'docs/').stderr).toBe('');
});

test.each(['LEAD', 'JO'])('the lead is addressed, and answers as %s, before it has an outbox', (handle) => {
  const project = mailbox();
  project.configure({ handle });
  expect(project.post('CLAUDE', 'QUESTION', 'ship it?', '--to', 'lead').exit).toBe(0);
  expect(project.status().attention).toMatchObject([{ text: 'CLAUDE wants an answer from you: ship it?' }]);
  expect([owed(project, 'lead'), owed(project, 'CODEX')]).toEqual([['ship it?'], []]);
  project.post(handle, 'ANSWER', 'yes', '--re', 'ship it?');
  expect(project.status()).toMatchObject({ attention: [], warnings: [] });
});

test.each([
  ['ambre', 'amber'],
  ['CODXE', 'codex'],
  ['crafstmen', 'craftsman'],
  ['cobalt', null],
  ['b', null],
])('%s is a slip for %s', (typed, meant) => {
  expect(nearName(typed, ['amber', 'codex', 'craftsman', 'a'])).toBe(meant);
});

test('a name never seen before is noticed, with its near match', () => {
  const project = mailbox();
  expect(project.run('agent', 'reserve', 'src', '--as', 'cluade')).toMatchObject({
    exit: 0,
    stderr: expect.stringContaining('has not seen before. Did you mean CLAUDE?'),
  });
  expect(project.post('CODX', 'STATUS', 'hi').stderr).toContain('Did you mean CODEX?');
  project.append(`${BOX}/CLAUDE.md`, '\n## [2026-01-05 10:16] QUESTION: why\nTo: CODXE\n');
  expect(project.status().warnings[0].message).toContain('Did you mean CODEX?');
});

test('no-break spaces drop no entry, and change no field', () => {
  const project = mailbox();
  const typed = '## [2026-01-05 10:16] ACTION REQUESTED: cents or euros\nRe: —\nTo: lead and CODEX';
  project.append(`${BOX}/CLAUDE.md`, `\n${typed.replaceAll(' ', '\u00a0')}\n`);
  project.post('CODEX', 'ANSWER', 'cents', '--re', 'cents or euros');
  expect(project.status()).toMatchObject({ attention: [{ kind: 'action_requested' }], warnings: [] });
  expect(owed(project, 'CODEX')).toEqual([]);
});

test("init hides no AGENTS.md, and sends nobody to somebody else's README", () => {
  const project = new Project().write('AGENTS.md', 'Never push.\n');
  project.write('docs/press/comms/README.md', '# Press releases\n');
  expect(project.ok('comms', 'init', 'ADA', '--path', 'docs/press/comms')).toContain(project.root);
  expect(project.read('CLAUDE.md')).toMatch(/^@AGENTS\.md\n/);
  expect(project.read('docs/press/comms/README.md')).toBe('# Press releases\n');
  for (const path of ['AGENTS.md', 'docs/press/comms/ADA.md']) {
    expect(project.read(path)).toContain('PROTOCOL.md');
  }
  expect(project.read('docs/press/comms/PROTOCOL.md')).toContain('# Agent mailbox');
});

test('a Re: finds its entry through curled quotes, long dashes and composed accents', () => {
  const project = mailbox();
  project.post('CLAUDE', 'QUESTION', "the café's prices - cents?");
  project.append(
    `${BOX}/CODEX.md`,
    '\n## [2099-01-05 10:16] ANSWER: yes\nRe: the cafe\u0301’s prices – cents?\n',
  );
  expect(owed(project, 'CODEX')).toEqual([]);
});

test('nothing is called settled or sound while an outbox cannot be read', () => {
  const project = mailbox(new Project().initGit());
  project.post('CLAUDE', 'QUESTION', 'Cents?');
  project.append(`${BOX}/CLAUDE.md`, '\0\0\0');
  const cause = expect.stringMatching(/CLAUDE\.md.*NUL/);
  expect(project.run('comms', 'inbox', '--as', 'CODEX')).toMatchObject({
    stdout: 'CODEX owes nothing in what could be read.\n',
    stderr: cause,
  });
  expect(project.post('CODEX', 'CLAIM', 'src')).toMatchObject({ exit: 0, stderr: cause });
  expect(project.run('comms', 'audit')).toMatchObject({ exit: 1, stderr: cause });
  expect(project.run('comms', 'sync', '--as', 'CLAUDE')).toMatchObject({ exit: 2, stderr: cause });
});

test('an ACK of a handoff is told to grill it', () => {
  const project = mailbox();
  project.post('CLAUDE', 'STATUS', 'Handing off the cache');
  expect(project.post('CODEX', 'ACK', 'thanks', '--re', 'the cache').stderr).toContain('popcorn comms grill');
});
