import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isDead } from '../../src/platform/processes.ts';
import { hasWaiter, MAX_IDLE_WAKES, readWaking, WAKE_LINE } from '../../src/protocols/messages/waking.ts';
import { linesSent, runningPair } from '../support/team.ts';
import { as, settledPair, StandInClient } from './support.ts';

const unwakeable = (project) =>
  project.status().attention.find(({ kind }) => kind === 'unwakeable')?.text ?? '';
const waits = (project) => expect.poll(() => hasWaiter({ root: project.root, team: null }, 'ada')).toBe(true);

/** Has ada take a turn and come to rest. Gives what she was told, and the answer of Claude Code's waiting hook. */
async function turn(client) {
  const { context } = await client.send('UserPromptSubmit');
  expect((await client.send('Stop')).block).toBe(null);
  const waiting = client.client === 'claude' ? client.send('Stop', '--wait') : null;
  await waits(client.project);
  return { context, waiting };
}

function withCodex(project, script) {
  fs.writeFileSync(join(project.env.PATH, 'codex'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return new StandInClient(project, 'codex', { agent: 'ada', words: '--no-daemon' });
}

test('Claude Code is woken with a fixed line, three times to no effect, and then only by the lead', async () => {
  const project = settledPair();
  const client = new StandInClient(project, 'claude', { agent: 'ada' });
  let rest = await turn(client);
  for (let wake = 1; wake <= MAX_IDLE_WAKES; wake += 1) {
    project.session('advice', 'SMELL', `SML-1-0${wake}`, 'bo', `Smell ${wake}`, as('bo'));
    expect(await rest.waiting).toMatchObject({ exit: 2, stderr: `${WAKE_LINE}\n` });
    rest = await turn(client);
    expect(rest.context).toContain(`> Smell ${wake}`);
  }
  project.ok('nudge', 'ada', 'Are you there?', as('bo'));
  await expect.poll(() => unwakeable(project)).toContain('woken 3 times with no progress');
  expect(hasWaiter({ root: project.root, team: null }, 'ada')).toBe(true);

  project.ok('nudge', 'ada', 'Answer bo');
  expect((await rest.waiting).exit).toBe(2);
  expect((await turn(client)).context).toMatch(/Are you there\?[^]*Answer bo/);
  expect(unwakeable(project)).toBe('');
});

test('a later waiter replaces an earlier one, and a headless client has none', async () => {
  const project = settledPair();
  const client = new StandInClient(project, 'claude', { agent: 'ada' });
  const first = await turn(client);
  void client.send('Stop', '--wait');
  expect((await first.waiting).exit).toBe(0);

  const headless = new StandInClient(project, 'claude', { agent: 'cy', words: '-p' });
  await headless.send('Stop');
  expect((await headless.send('Stop', '--wait')).exit).toBe(0);
});

test('Codex is woken through its queue, and the message is delivered only once its hook has taken it', async () => {
  const project = settledPair();
  const client = withCodex(project, 'printf "%s\\n" "$@" > ../queued.tmp; mv ../queued.tmp ../queued');
  await turn(client);
  expect(project.ok('nudge', 'ada', 'Zones first')).toContain('It is being woken');
  await expect.poll(() => project.has('../queued')).toBe(true);
  expect(project.read('../queued')).toBe(`queue\n--thread\nsession-of-ada\n--message\n${WAKE_LINE}\n`);
  expect(project.status().messages.at(-1).state).toBe('queued');
  expect((await client.send('UserPromptSubmit')).context).toContain('> Zones first');
  expect(project.status().messages.at(-1).state).toBe('delivered');
});

test('a wake that fails is put to the lead, with its cause', async () => {
  const project = settledPair();
  await turn(withCodex(project, 'echo no such thread >&2; exit 1'));
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  await expect.poll(() => unwakeable(project)).toContain('codex queue failed (no such thread)');
});

test.for([
  ['is killed', (client) => client.kill()],
  ['quits', (client) => client.send('SessionEnd')],
  ['is interrupted by the human', (client) => client.send('Interrupt')],
])('a waiter ends when its client %s', async ([, end]) => {
  const project = settledPair();
  const client = withCodex(project, 'touch ../queued');
  await turn(client);
  const { waiter } = readWaking({ root: project.root, team: null }, 'ada');
  await end(client);
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  await expect.poll(() => isDead(waiter)).toBe(true);
  expect(project.has('../queued')).toBe(false);
});

test('two agents cannot hold each other at work with talk', async () => {
  const project = settledPair();
  const client = new StandInClient(project, 'claude', { agent: 'ada' });
  await client.send('UserPromptSubmit');
  const held = [];
  for (let round = 0; round <= MAX_IDLE_WAKES; round += 1) {
    project.session('chat', '1', 'bo', 'note', `What about ${round}?`, as('bo'));
    held.push((await client.send('Stop')).block !== null);
  }
  expect(held).toEqual([true, true, true, false]);
});

test('a Codex that has been cleared is not taken to have quit, and its old conversation is not woken', async () => {
  const project = settledPair();
  const client = withCodex(project, 'touch ../queued');
  await turn(client);
  project.write('../home/.codex/thread-writer-locks/fresh.lock', '');
  client.holds = project.path('../home/.codex/thread-writer-locks/fresh.lock');
  await client.send({ hook_event_name: 'SessionEnd', reason: 'other' });
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  await expect.poll(() => unwakeable(project)).toContain('it is bound to no pane');
  expect(project.has('../queued')).toBe(false);
});

test("where the client's own route fails, the fixed line is typed into the agent's pane", async () => {
  const { project } = await runningPair();
  fs.writeFileSync(join(project.env.PATH, 'codex'), '#!/bin/sh\nexit 1\n');
  await expect.poll(() => hasWaiter({ root: project.root, team: null }, 'bo')).toBe(true);
  project.ok('nudge', 'bo', 'Words of an agent', as('ada'));
  await expect.poll(() => linesSent(project)).toEqual([WAKE_LINE]);
});
