import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { factsOf } from '../../src/board/facts.ts';
import { LiveProject } from '../../src/board/live.ts';
import { lineCount } from '../../src/protocols/pairing/formats/edits.ts';
import { editLogOf, sessionOf } from '../../src/protocols/pairing/session.ts';
import { defaultConfig } from '../../src/platform/config.ts';
import { Tracker } from '../../src/files/following/tracker.ts';
import { editLine } from '../support/board.ts';
import { Project, TEAM, teamProject } from '../support/project.ts';

const LOG = `${TEAM}/LOG.md`;
const EDITS = '.popcorn-xp/context-store.log';
const checkpoint = (text) => `\n### Checkpoint\n${text}\n`;

function follow(project, poll) {
  const live = new LiveProject(
    { root: project.root, team: null, thresholds: defaultConfig().thresholds, poll },
    () => {},
  );
  live.start();
  onTestFinished(() => live.stop());
  return live;
}

describe.each([
  ['watching', false],
  ['polling', true],
])('%s', (_, poll) => {
  test('follows a file through bursts, pieces, a rename, truncation and deletion', async () => {
    const project = teamProject();
    const live = follow(project, poll);
    const texts = () => sessionOf(live.files).log.entries.map(({ text }) => text);
    const burst = Array.from({ length: 300 }, (_, index) => `step ${index}`);
    for (const text of burst) project.append(LOG, checkpoint(text));
    await expect.poll(texts).toEqual(burst);

    const bytes = Buffer.from(checkpoint('渡し船'));
    project.append(LOG, bytes.subarray(0, -5));
    await expect.poll(() => texts().at(-1)).toBe('渡');
    project.append(LOG, bytes.subarray(-5));
    await expect.poll(texts).toEqual([...burst, '渡し船']);

    project.write(`${LOG}.new`, checkpoint('renamed over'));
    fs.renameSync(project.path(`${LOG}.new`), project.path(LOG));
    await expect.poll(texts).toEqual(['renamed over']);
    project.write(LOG, checkpoint('RENAMED OVER'));
    await expect.poll(texts).toEqual(['RENAMED OVER']);
    fs.rmSync(project.path(LOG));
    await expect.poll(texts).toEqual([]);
    project.append(LOG, checkpoint('back again'));
    await expect.poll(texts).toEqual(['back again']);
  });

  test('finds a session that starts late, a new task, another team, and a folder made anew', async () => {
    const project = new Project();
    const live = follow(project, poll);
    project.ok('init', 'ferry');
    await expect.poll(() => live.files.team).toBe('ferry');
    project.session('task-init', '7');
    project.session('chat', '7', 'ada', 'note', 'hello');
    await expect.poll(() => sessionOf(live.files).chat('T7')).toMatchObject([{ text: 'hello' }]);
    project.ok('init', 'tram');
    await expect.poll(() => [live.files.team, sessionOf(live.files).tasks]).toEqual(['tram', []]);
    fs.rmSync(project.path('.popcorn-xp'), { recursive: true });
    await expect.poll(() => live.files.team).toBeNull();
    project.ok('init', 'bus', '--agents', 'dee');
    await expect.poll(() => factsOf(live.files).members).toMatchObject([{ name: 'dee' }]);
  });
});

test('of the folders in docs/, watches only those that hold a mailbox', async () => {
  const project = teamProject();
  for (let page = 0; page < 200; page += 1) project.write(`docs/page-${page}/index.md`, 'Text\n');
  const watches = () => process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap').length;
  const live = follow(project);
  const subjects = () => factsOf(live.files).mail.posts.map(({ subject }) => subject);
  const post = (subject) => `\n## [2026-03-09 10:00] STATUS: ${subject}\n`;
  project.append('docs/page-7/comms/ADA.md', post('first'));
  await expect.poll(subjects).toEqual(['first']);
  project.append('docs/page-7/comms/ADA.md', post('second'));
  await expect.poll(subjects).toEqual(['first', 'second']);
  await expect.poll(watches).toBeGreaterThan(0);
  expect(watches()).toBeLessThan(100);
});

test('reads the end of a long edit log first, and counts the rest afterwards', async () => {
  const project = teamProject().write(
    EDITS,
    editLine(2, 'ada', 'src/old.ts').repeat(200_000) + editLine(1, 'ada', 'src/new.ts'),
  );
  const live = follow(project);
  expect(editLogOf(live.files)).toMatchObject({ linesBefore: null });
  expect(editLogOf(live.files).window.at(-1).path).toBe('src/new.ts');
  project.append(EDITS, editLine(0, 'ada', 'src/more.ts').repeat(30_000));
  await expect.poll(() => lineCount(editLogOf(live.files))).toBe(230_001);
});

test('an append to a large file is reported as just that, and a thorough look finds an edit that came with it', () => {
  const project = new Project().write('big.md', `first\n${'filler\n'.repeat(50_000)}`);
  const tracker = new Tracker(project.root, 'big.md');
  tracker.look(false);
  fs.writeFileSync(project.path('big.md'), 'FIRST', { flag: 'r+' });
  project.append('big.md', 'last\n');
  expect(tracker.look(false)).toMatchObject([{ op: 'append', text: 'last\n' }]);
  expect(tracker.look(true)).toMatchObject([{ op: 'write', text: expect.stringMatching(/^FIRST/) }]);
});

test('feed prints each entry once, whole, however it arrives', async () => {
  const project = teamProject();
  project.session('log', 'ada: before');
  const feed = project.start('feed', '--json');
  const texts = (kind) =>
    feed.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter((entry) => entry.kind === kind)
      .map(({ text }) => text);
  await expect.poll(() => texts('checkpoint')).toEqual(['ada: before']);

  project.append(LOG, '\n## Task T1 — Driver (pending claim), Navigator (pending claim)\n\n### Check');
  project.append(EDITS, editLine(0, 'ada', 'src/a.ts').repeat(5000));
  await expect.poll(() => texts('edit').length).toBe(5000);
  project.append(LOG, 'point\nfirst line\nsecond line\n');
  project.session('task-init', '1');
  project.session('task-claim', '1', 'ada', 'driver');
  project.session('log', 'ada: before');
  project.append(EDITS, editLine(0, 'ada', 'src/a.ts'));
  await expect
    .poll(() => texts('checkpoint'))
    .toEqual(['ada: before', 'first line\nsecond line', 'ada: before']);

  feed.child.kill('SIGTERM');
  expect(await feed.exited).toBe(0);
  expect(texts('edit')).toHaveLength(5001);
  expect(Object.keys(JSON.parse(feed.stdout.split('\n')[0]))).toEqual([
    'at',
    'kind',
    'agent',
    'task',
    'text',
  ]);
});
