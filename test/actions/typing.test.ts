import { expect, test } from 'vitest';
import { pairProject } from '../support/project.ts';
import { linesSent, withStandIns } from '../support/team.ts';
import { tmuxOf } from '../support/tmux.ts';

function setUp() {
  const project = withStandIns(pairProject());
  const tmux = tmuxOf(project);
  async function client(env = {}) {
    const pane = tmux.open(['claude'], { env });
    await pane.shows('Ready.');
    return pane;
  }
  return { project, tmux, client };
}

const lastNudge = (project) => project.status().messages.findLast(({ category }) => category === 'NUDGE');

test('a nudge is typed once, as one line of text, and no other route repeats it', async () => {
  const { project, client } = setUp();
  const { id } = await client();
  expect(project.ok('nudge', 'ada', '/clear\x1b[A\x03 two\nlines;', '--pane', id)).toContain(
    'Delivered to ada',
  );
  expect(linesSent(project)).toEqual(['Nudge from the lead: /clear\ufffd two lines;']);
  expect(lastNudge(project)).toMatchObject({ state: 'delivered', route: 'tmux' });
  expect(project.run('session', 'log', 'ada: hi').stderr).not.toContain('NUDGE');
});

test('nudges that come together never interleave', async () => {
  const { project, client } = setUp();
  project.ok('bind', 'ada', (await client()).id);
  const texts = ['one', 'two', 'three', 'four'];
  const nudges = texts.map((text) => project.start('nudge', 'ada', text));
  await Promise.all(nudges.map(({ exited }) => exited));
  expect(linesSent(project).sort()).toEqual(texts.map((text) => `Nudge from the lead: ${text}`).sort());
});

test.each([
  ['deaf', 'did not take the text'],
  ['noisy', 'Enter was not pressed'],
])('with a %s client, it is not called delivered', async (fault, cause) => {
  const { project, client } = setUp();
  const { id } = await client({ STAND_IN_FAULT: fault });
  expect(project.run('nudge', 'ada', 'Hello', '--pane', id).stdout).toContain(cause);
  expect(lastNudge(project).state).toBe('queued');
  expect(linesSent(project)).toEqual([]);
});

test('an unsafe pane is refused, and nothing is queued or typed', async () => {
  const { project, tmux, client } = setUp();
  const [copying, drafting, muted, dead] = [
    await client(),
    await client(),
    await client(),
    tmux.open(['true']),
  ];
  tmux.run('copy-mode', '-t', copying.id);
  tmux.run('select-pane', '-d', '-t', muted.id);
  await drafting.type('half a thou');
  await expect.poll(() => dead.ask('pane_dead')).toBe('1');
  const unknown = tmux.open(['node', '--interactive']);
  await unknown.shows('>');
  for (const [pane, hazard] of [
    ['%0', 'in the foreground'],
    [copying.id, 'copy mode'],
    [muted.id, 'switched off'],
    [dead.id, 'has ended'],
    [drafting.id, 'draft'],
    [unknown.id, 'does not show the empty prompt'],
    ['%999', 'no pane'],
    ['0:1', 'not a pane ID'],
  ]) {
    expect(project.refused('nudge', 'ada', 'Hello', '--pane', pane)).toContain(hazard);
  }
  expect(linesSent(project)).toEqual([]);
});

test('a pane of the same ID on a later tmux server is not the bound one', async () => {
  const { project, tmux, client } = setUp();
  const { id } = await client();
  project.ok('bind', 'ada', id);
  tmux.stop();
  tmux.start();
  expect((await client()).id).toBe(id);
  expect(project.ok('nudge', 'ada', 'Hello')).toMatch(/^Queued.*from when the agent was bound/);
  expect(linesSent(project)).toEqual([]);
});
