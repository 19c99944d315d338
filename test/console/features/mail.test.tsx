import { expect, test } from 'vitest';
import { BOX, clones, owed } from '../../protocols/mail/clones.ts';
import { consoleOnProject } from '../support.tsx';

test("the lead's post reaches another clone with a sync, which brings that clone's entries", async () => {
  const { here, there } = clones();
  there.ok('comms', 'post', 'STATUS', 'Cache is half migrated', '--as', 'BO');
  there.ok('comms', 'sync', '--as', 'BO');
  const ui = consoleOnProject(here).type('6', 'M', 'up', 'a', 'tab');
  ui.type('Rerun the cache', 'tab', 'It is stale.', 'tab', 'b', 'enter');
  await ui.shows('Posted', 'will not travel');
  expect(here.read(`${BOX}/LEAD.md`)).toMatch(/: Rerun the cache\nRe: —\nTo: BO\n\nIt is stale.\n$/);

  await ui.type('C', 'y').shows(/1 new entry\s+came/, 'Cache is half migrated');
  there.ok('comms', 'sync', '--as', 'BO');
  expect(owed(there, 'BO')).toEqual(['Rerun the cache']);
});

test('a reply settles what the lead was asked', async () => {
  const { here } = clones();
  here.ok('comms', 'post', 'QUESTION', 'Cents or euros?', '--as', 'ADA', '--to', 'lead');
  const ui = consoleOnProject(here, { size: [80, 24] });
  await ui.type('!').shows('Reply as LEAD', 'ANSWER');
  await ui.type('Cents.', 'enter').shows('Posted');
  expect(owed(here, 'lead')).toEqual([]);
});

test('an entry that is only fetched says so', async () => {
  const { here, there } = clones();
  there.ok('comms', 'post', 'STATUS', 'Parser done', '--as', 'BO');
  there.commit('Mail');
  there.git('push', '-q');
  here.git('fetch', '-q');
  await consoleOnProject(here).type('6').shows('Parser done', 'fetched, and not yet merged');
});
