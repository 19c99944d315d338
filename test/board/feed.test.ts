import { expect, test } from 'vitest';
import { parseSince } from '../../src/cli/since.ts';
import { chatLine } from '../support/board.ts';
import { pairProject, TEAM } from '../support/project.ts';
import { clientOf, command, feedOf } from './support.ts';

test('--since takes an age, a time of day and a date, and refuses what is none', () => {
  const now = new Date(2026, 2, 9, 12).getTime();
  expect(
    ['1h30m', '11:30', '12:30', '2026-03-08', '2026-03-09T10:00:00Z'].map((text) => parseSince(text, now)),
  ).toEqual([
    new Date(2026, 2, 9, 10, 30).getTime(),
    new Date(2026, 2, 9, 11, 30).getTime(),
    new Date(2026, 2, 8, 12, 30).getTime(),
    new Date(2026, 2, 8).getTime(),
    Date.UTC(2026, 2, 9, 10),
  ]);
  for (const text of ['', '10', '25:00', '2026-02-30', 'soon']) {
    expect(() => parseSince(text, now)).toThrow('is not a time');
  }
});

test('--since leaves out what came before', () => {
  const project = pairProject();
  project.append(
    `${TEAM}/tasks/T1/back-forth.md`,
    chatLine(10, 'ada', 'note', 'Old') + chatLine(2, 'bo', 'note', 'New'),
  );
  const chat = feedOf(project, ['chat'], '--since', '2026-03-09T11:55:00Z');
  expect(chat.filter(({ agent }) => agent !== 'lead')).toMatchObject([{ text: 'New' }]);
});

async function following(project, ...args) {
  const feed = project.start('feed', ...args);
  await expect.poll(() => feed.stdout).toContain('T1');
  return feed;
}

test('a prompt is given as it starts, and again with its length', async () => {
  const project = pairProject();
  const feed = await following(project);
  const ada = clientOf(project, 'ada', 'codex');
  ada.send('PermissionRequest', command('npm publish'));
  await expect.poll(() => feed.stdout).toContain('waits for you: npm publish');
  ada.send('Interrupt');
  await expect
    .poll(() => feed.stdout.match(/wait.*/g))
    .toEqual(['waits for you: npm publish', expect.stringMatching(/^waited \d+s for you: npm publish$/)]);
});

test('each new need goes to the command once, as JSON, however many are watching', async () => {
  const project = pairProject();
  project.configure({ notifications: { command: 'cat >> told', afterSeconds: 0.5 } });
  const told = () =>
    project.has('../home/told') ? project.read('../home/told').split('\n').filter(Boolean) : [];
  clientOf(project, 'cy').send('StopFailure', { error: 'rate_limit' });
  await Promise.all([following(project, '--notify'), following(project, '--notify')]);
  const ada = clientOf(project, 'ada');
  ada.send('PermissionRequest', command('echo "$(touch made)"'));
  await expect.poll(told).toHaveLength(1);
  clientOf(project, 'bo').send('SessionEnd');
  await expect
    .poll(() => told().map((line) => JSON.parse(line)))
    .toMatchObject([
      {
        team: 'ferry',
        kind: 'permission_prompt',
        subject: 'ada',
        text: expect.stringMatching(/echo "\$\(touch made\)"/),
      },
      { kind: 'exited', subject: 'bo' },
    ]);
  expect(project.has('../home/made')).toBe(false);
});

test('a command that fails is reported, and --notify with none is refused', async () => {
  const project = pairProject();
  expect(project.run('feed', '--notify')).toMatchObject({
    exit: 1,
    stderr: expect.stringMatching(/Set notifications.command in/),
  });
  project.configure({ notifications: { command: 'echo no network >&2; exit 7', afterSeconds: 0 } });
  const feed = await following(project, '--notify');
  clientOf(project, 'ada').send('SessionEnd');
  await expect.poll(() => feed.stderr).toContain('notifications.command exited with 7: no network');
});
