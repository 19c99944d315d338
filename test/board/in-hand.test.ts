import { expect, test } from 'vitest';
import { consoleOnProject } from '../console/support.tsx';
import { commitFile, pair, plannedPair } from '../support/pairing.ts';
import { clientOf, feedOf } from './support.ts';

const listed = (project) =>
  project.status().attention.map(({ kind, needsYou }) => `${kind}${needsYou ? ' for you' : ''}`);

function pairAtWork(options) {
  const project = plannedPair(options);
  const [ada, bo] = ['ada', 'bo'].map((name) => clientOf(project, name));
  for (const agent of [ada, bo]) agent.send('UserPromptSubmit', { prompt: 'go' });
  pair(project, 'bo', 'ready', 'Zone 0');
  return { project, ada, bo };
}

test('an objection needs the lead only once its driver cannot deal with it', async () => {
  const { project, ada } = pairAtWork();
  pair(project, 'bo', 'advise', 'objection', 'Zone 0 is free');
  expect(listed(project)).toEqual(['objection']);
  expect(JSON.parse(project.ok('teams', '--json'))[0].attention).toEqual([]);
  await consoleOnProject(project).shows('1 blocking', 'Nothing needs you');

  ada.send('StopFailure', { error: 'rate_limit' });
  expect(listed(project)).toEqual(['objection for you', 'failed for you']);
});

test('failed checks are for the driver, and the board follows a task through its review', async () => {
  const { project } = pairAtWork({ verify: '! grep -q free fare.txt' });
  commitFile(project, 'fare.txt', 'free\n');
  pair(project, 'ada', 'submit', 'Priced');
  expect(listed(project)).toEqual(['verification']);
  expect(project.ok('status')).toMatch(/^.*checks failed.*ada's turn/);

  commitFile(project, 'fare.txt', 'two\n');
  pair(project, 'ada', 'submit', 'No longer free');
  pair(project, 'ada', 'flag', 'Old tickets are void');
  expect(project.ok('status')).toMatch(/in review, checks passed[^]*Flags\n- T1 · ada: Old tickets are void/);
  const ui = await consoleOnProject(project).shows(
    /in review.*1 flag/,
    /check .*passed/,
    'verdict on T1 due',
  );
  await ui.type('2').shows(/T1 in review/, /flag +ada: Old tickets are void/, /submitted +Priced/);

  pair(project, 'bo', 'diff');
  pair(project, 'bo', 'approve', 'Zone 0 is handled');
  expect(feedOf(project, ['flag', 'note', 'complete']).map(({ text }) => text)).toEqual([
    'Old tickets are void',
    'done, approved by bo',
  ]);
});

test('unseen lines need the lead only when the navigator is not about to read them', async () => {
  const { project, bo } = pairAtWork();
  commitFile(project, 'fare.txt', 'two\n');
  project.session('task-complete', 'T1', 'ada', 'done');
  await expect.poll(() => listed(project)).toContain('unreviewed');
  bo.send('SessionEnd');
  expect(listed(project)).toContain('unreviewed for you');
});
