import { describe, expect, test } from 'vitest';
import { timelineOf } from '../../../src/board/timeline.ts';
import { boardFrom, statusFrom } from '../../support/board.ts';
import { Project } from '../../support/project.ts';

const BOX = '.agents/comms';

function mailbox(project = new Project()) {
  project.ok('comms', 'init', 'ADA', 'BO', 'CY');
  return Object.assign(project, { post: (as, ...args) => project.ok('comms', 'post', ...args, '--as', as) });
}

const owed = (project, as) =>
  JSON.parse(project.ok('comms', 'inbox', '--as', as, '--json')).map(({ subject }) => subject);
const holds = (project) => project.status().holds.map(({ agent, scope }) => `${agent} ${scope}`);

test('init is idempotent, keeps what the bootstrap files say, and its README holds no entries', () => {
  const project = mailbox(new Project().write('CLAUDE.md', 'Be brief.'));
  const before = project.snapshot();
  project.ok('comms', 'init', 'ada', 'BO');
  expect(project.snapshot()).toEqual(before);
  expect(project.read('CLAUDE.md')).toMatch(/^Be brief\.\n\n.*\.agents\/comms\/.*\n$/);
  project.ok('comms', 'init', 'DEE', '--path', 'docs/fares/comms');
  expect(project.status()).toMatchObject({
    team: null,
    agents: ['ADA', 'BO', 'CY', 'DEE'].map((name) => ({ name })),
    attention: [],
    warnings: [],
  });
  expect(project.refused('comms', 'init', 'EVE', '--path', '../elsewhere')).toContain('Nobody would find');
});

test('an entry is owed by whom it names, else by every peer until one replies', () => {
  const project = mailbox();
  project.post('ADA', 'question', 'cents or euros?');
  project.post(
    'ADA',
    'ACTION-REQUESTED',
    'rebase',
    '--to',
    'cy',
    '--body',
    '## [2026-01-01 10:00] CLAIM: src',
  );
  expect(project.read(`${BOX}/ADA.md`)).toMatch(
    /\n## \[\d{4}-\d\d-\d\d \d\d:\d\d\] QUESTION: cents or euros\?\nRe: —\n/,
  );
  expect(['ADA', 'BO', 'CY'].map((as) => owed(project, as))).toEqual([
    [],
    ['cents or euros?'],
    ['rebase', 'cents or euros?'],
  ]);
  project.post('BO', 'ANSWER', 'cents', '--re', 'cents or euros?');
  project.post('BO', 'ACK', 'not mine', '--re', 'rebase');
  expect(owed(project, 'CY')).toEqual(['rebase']);
  expect(project.status()).toMatchObject({ attention: [{ kind: 'action_requested' }], holds: [] });
});

test('bad input is refused with its cause', () => {
  const project = mailbox();
  for (const as of ['ADA', 'BO']) project.post(as, 'STATUS', 'cache');
  const refusal = (...args) => project.refused('comms', 'post', ...args);
  expect(refusal('ACK', 'ok', '--as', 'CY', '--re', 'cache')).toContain('ambiguous');
  expect(refusal('ANSWER', 'yes', '--as', 'CY')).toContain('needs --re');
  expect(refusal('SHOUT', 'x', '--as', 'CY')).toContain('not a type');
  expect(refusal('STATUS', 'x', '--as', 'EVE')).toContain('EVE has no outbox');
  expect(refusal('STATUS', 'x', '--as', 'CY', '--to', 'EVE')).toContain('not a handle');
  expect(refusal('STATUS', 'a\n## b', '--as', 'CY')).toContain('one line');
  expect(refusal('CLAIM', 'x', '--as', 'CY', '--files', '../etc')).toContain('outside the repository');
  project.post('CY', 'ACK', 'ok', '--re', 'BO STATUS: cache');
  expect(project.status().warnings).toEqual([]);
});

test('the first claim wins, and a grill holds its release until there is evidence', () => {
  const project = mailbox();
  project.post('ADA', 'CLAIM', 'ranker', '--files', './src//rank/');
  project.post('ADA', 'CLAIM', 'docs/fares.md');
  expect(
    project.refused('comms', 'post', 'CLAIM', 'mine', '--as', 'BO', '--files', 'src/rank/a.ts'),
  ).toContain('first claim wins');
  project.ok('comms', 'grill', '--as', 'BO', '--re', 'CLAIM: ranker');
  project.post('ADA', 'ACK', 'seen', '--re', 'grill on ranker');
  expect(project.refused('comms', 'post', 'RELEASE', 'ranker', '--as', 'ADA')).toContain(
    "BO's grill is unanswered",
  );
  project.post('ADA', 'RELEASE', 'docs/fares.md');
  project.post(
    'ADA',
    'EVIDENCE',
    'ran it',
    '--re',
    'grill on ranker',
    '--body',
    '1. npm test: 9 passed\n3) src/rank\n4.',
  );
  expect(project.read(`${BOX}/ADA.md`).match(/^RISK: question \d/gm)).toEqual([
    'RISK: question 2',
    'RISK: question 4',
    'RISK: question 5',
  ]);
  expect(holds(project)).toEqual(['ADA src/rank']);
  project.post('ADA', 'RELEASE', 'ranker');
  expect(holds(project)).toEqual([]);
});

test('a grill of an entry that names no surface holds all of them', () => {
  const project = mailbox();
  project.post('ADA', 'CLAIM', 'src/rank');
  project.post('ADA', 'STATUS', 'handing over');
  project.ok('comms', 'grill', '--as', 'BO', '--re', 'handing over');
  expect(project.refused('comms', 'post', 'RELEASE', 'src/rank', '--as', 'ADA')).toContain('grill');
  project.append(`${BOX}/ADA.md`, '\n## [2999-01-01 10:00] RELEASE: src/rank\n');
  expect(project.status()).toMatchObject({
    holds: [{ scope: 'src/rank' }],
    warnings: [{ message: expect.stringContaining('does not count') }],
  });
});

describe('entries typed by hand', () => {
  const ASKED =
    '```\r\n## [2026-03-09 10:00] QUESTION: only an example\r\n```\r\n## [2026-03-09 10:05] question: Which cache?\r\nre: -\r\n\r\n## [2026-03-09 10:05] Action Requested: rebase\r\n';
  const files = (re, stamp = '10:06') => ({
    [`/${BOX}/ADA.md`]: ASKED,
    [`/${BOX}/BO.md`]: `## [2026-03-09 ${stamp}] answer: the second\nRe: ${re}\n`,
  });

  test.each([
    '## [2026-03-09 10:05] QUESTION: Which cache?',
    '[2026-03-09 10:05] which cache?',
    '2026-03-09 10:05 QUESTION',
    "ADA's 10:05 question",
    'which cache',
    '"Which cache?" (your entry of this morning)',
  ])('Re: %s finds its entry', (re) => {
    expect(statusFrom(files(re))).toMatchObject({
      attention: [{ kind: 'action_requested', subject: 'rebase' }],
      warnings: [],
    });
  });

  test('a Re: that could mean two entries answers neither, and says so', () => {
    expect(statusFrom(files('2026-03-09 10:05'))).toMatchObject({
      attention: [{}, {}],
      warnings: [{ file: `${BOX}/BO.md`, line: 1 }],
    });
  });

  test('a reply from an earlier zone still comes after what it answers', () => {
    expect(
      timelineOf(boardFrom(files('which cache', '02:06')).histories)
        .map(({ label }) => label)
        .slice(0, 2),
    ).toEqual(['question', 'answer']);
  });
});

test('git carries the mail between clones; claims that meet are an incursion, and audit finds a rewritten entry', () => {
  const first = mailbox(new Project('first').initGit());
  first.commit('Mailbox');
  first.git('init', '-q', '--bare', '-b', 'main', '../remote.git');
  first.git('remote', 'add', 'origin', '../remote.git');
  first.git('push', '-qu', 'origin', 'main');
  first.git('clone', '-q', '../remote.git', '../second');
  const second = new Project('second', first);

  first.post('ADA', 'CLAIM', 'src/lib', '--body', 'Mine for an hour');
  expect(first.ok('comms', 'audit')).toContain('ADA.md: 1 entry not yet committed');
  first.commit('Claim');
  expect(first.ok('comms', 'audit')).toContain('ADA.md: 1 entry not yet pushed');
  first.git('push', '-q');
  second.ok('comms', 'post', 'CLAIM', 'src/lib/a.ts', '--as', 'BO');
  second.commit('Claim too');
  second.git('pull', '-q', '--no-rebase', '--no-edit');
  expect(second.status().attention).toMatchObject([{ kind: 'incursion' }]);
  expect(second.run('comms', 'audit').exit).toBe(0);

  second.write(`${BOX}/ADA.md`, second.read(`${BOX}/ADA.md`).replace('an hour', 'a minute'));
  expect(second.run('comms', 'audit')).toMatchObject({
    exit: 1,
    stdout: expect.stringContaining('was edited in the working tree'),
  });
  second.git('rm', '-q', `${BOX}/BO.md`);
  second.commit('Tidy');
  expect(second.run('comms', 'audit')).toMatchObject({
    exit: 1,
    stdout: expect.stringMatching(/CLAIM: src\/lib" was edited in commit[^]*a\.ts" was deleted in commit/),
  });
});
