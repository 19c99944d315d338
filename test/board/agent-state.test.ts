import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hook, subagent } from '../support/hook-events.ts';
import { pairProject, TEAM } from '../support/project.ts';
import { agentIn, clientOf, clientProcess, command, feedOf, needsIn } from './support.ts';

const HOURS_LATER = { minutesLater: 180 };

test('an agent that has just been seated has not started, and is missed only later', () => {
  const project = pairProject();
  expect(agentIn(project, 'ada')).toMatchObject({ state: 'not_started', liveness: 'waiting', client: null });
  expect(needsIn(project)).toEqual([]);
  expect(needsIn(project, { minutesLater: 6 })).toContain('stale ada');
});

test('an agent is active for as long as a tool call takes, and goes by the clock between calls', () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  ada.send('PreToolUse', { ...command('npm test'), model: 'opus' });
  expect(agentIn(project, 'ada', HOURS_LATER)).toMatchObject({
    liveness: 'active',
    activity: 'npm test',
    client: 'claude',
    model: 'opus',
    evidence: { source: 'hook', what: 'PreToolUse' },
  });
  ada.send('PostToolUse', command('npm test'));
  expect(agentIn(project, 'ada')).toMatchObject({ liveness: 'active', activity: null });
  expect(agentIn(project, 'ada', HOURS_LATER).liveness).toBe('stale');
});

test('a turn that ends on a question is heard, until the next turn', () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  const words = 'I read the rules.\n\nI am stuck: **which rounding rule applies?**';
  ada.stop({ last_assistant_message: words });
  expect(agentIn(project, 'ada')).toMatchObject({ liveness: 'waiting', state: 'resting', lastWords: words });
  expect(project.status().attention).toMatchObject([
    { kind: 'question', text: expect.stringMatching(/which rounding rule/) },
  ]);
  ada.send('UserPromptSubmit', { prompt: 'Half up.' });
  expect(needsIn(project)).toEqual([]);
});

test('when everybody waits with a task open, it is the turn of the lead', () => {
  const project = pairProject();
  expect(project.status().turn).toBe('bo');
  project.session('ready', 'bo', 'T1', 'risk_check', 'Zone 0 is falsy');
  const [ada, ...others] = ['ada', 'bo', 'cy'].map((name) => clientOf(project, name));
  for (const other of others) other.stop();
  ada.send('UserPromptSubmit');
  expect(project.status({ minutesLater: 2 })).toMatchObject({ turn: 'ada', attention: [] });
  ada.stop();
  expect(project.status({ minutesLater: 2 })).toMatchObject({
    turn: 'lead',
    attention: [{ kind: 'standstill', subject: 'T1' }],
  });
});

test('a failed turn says why, and outlasts the notice that the client is idle', () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  ada.send('StopFailure', { error: 'rate_limit', last_assistant_message: 'API Error: 429' });
  ada.send('Notification', { notification_type: 'idle_prompt' });
  expect(agentIn(project, 'ada')).toMatchObject({
    liveness: 'failed',
    reason: 'rate limit (API Error: 429)',
  });
  expect(needsIn(project)).toContain('failed ada');
  ada.send('UserPromptSubmit');
  expect(feedOf(project, ['failure'])).toMatchObject([
    { text: expect.stringMatching(/^failed, and went on after \d+s: rate limit/) },
  ]);
});

test('a failure that is both logged and reported is one entry', () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  ada.send('UserPromptSubmit');
  const message = { content: [{ text: 'API Error: 429' }], usage: {} };
  ada.log({ timestamp: new Date().toISOString(), type: 'assistant', isApiErrorMessage: true, message });
  ada.send('StopFailure', { error: 'rate_limit' });
  expect(feedOf(project, ['failure'])).toMatchObject([{ text: 'failed: rate limit' }]);
});

test('a long silence between two calls is journaled, and a long call is not', () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  const path = '.popcorn-xp/.console/presence/ada.json';
  const silences = (...events) => {
    const at = new Date(Date.now() - 400_000).toISOString();
    project.write(path, { ...JSON.parse(project.read(path)), at });
    ada.send(...events);
    return project.read(`${TEAM}/.agents.jsonl`).match(/"silent"/g)?.length ?? 0;
  };
  ada.send('PreToolUse', command('npm test'));
  expect(silences('PostToolUse', command('npm test'))).toBe(0);
  expect(silences('PreToolUse', command('ls'))).toBe(1);
});

test('a task that nobody has been given is a standstill too', () => {
  const project = pairProject();
  project.ok('assign', '--title', 'Add zones');
  project.session('task-complete', 'T1', 'ada', 'done');
  for (const name of ['ada', 'bo', 'cy']) clientOf(project, name).stop();
  expect(needsIn(project, { minutesLater: 1 })).toContain('standstill T2');
});

test('a prompt on the bench needs the lead like any other', () => {
  const project = pairProject();
  project.session('state', 'cy', 'advisor', 'bench', '-');
  clientOf(project, 'cy').send('PermissionRequest', command('npm publish'));
  expect(needsIn(project)).toContain('permission_prompt cy');
});

test('a client that quits has exited, and one that clears its conversation has not', () => {
  const project = pairProject();
  clientOf(project, 'ada').send('SessionEnd', { reason: 'prompt_input_exit' });
  clientOf(project, 'cy').send('SessionEnd', { reason: 'clear' });
  expect(project.status().agents.map(({ state }) => state)).toEqual(['exited', 'not_started', 'resting']);
  expect(needsIn(project)).toContain('exited ada');
});

test('a killed client is seen by a follower and by a fresh look, and stays on the timeline', async () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  const first = clientProcess(project, 'ada');
  await first.send(ada.event('SessionStart'));
  await first.send(ada.event('PreToolUse', command('npm test')));
  const feed = project.start('feed');
  await expect.poll(() => feed.stdout).toContain('T1');
  await first.kill();
  await expect.poll(() => feed.stdout).toMatch(/ada .* exited: its process is gone/);
  expect(agentIn(project, 'ada')).toMatchObject({ liveness: 'exited', evidence: { source: 'process' } });

  await clientProcess(project, 'ada').send(ada.event('SessionStart', { source: 'resume' }));
  expect(agentIn(project, 'ada').state).toBe('resting');
  await expect.poll(() => feed.stdout).toMatch(/was back after \d+s/);
  expect(feedOf(project, ['exit'])).toMatchObject([
    { at: null, text: expect.stringMatching(/was back after at most \d+s/) },
  ]);
});

test('a replay has what the probes found, after the process and the transcript are gone', async () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  const client = clientProcess(project, 'ada');
  await client.send(ada.event('UserPromptSubmit'));
  const recorder = project.start('record', '--output', '../session.jsonl');
  const replayed = (...args) =>
    JSON.parse(project.ok('replay', '../session.jsonl', '--json', ...args)).agents[0];
  await expect.poll(() => recorder.stderr).toContain('Recording to');
  ada.log({ type: 'assistant', message: { id: 'a', usage: { input_tokens: 70, output_tokens: 5 } } });
  await client.kill();
  await expect.poll(() => project.read('../session.jsonl')).toContain('its process is gone');
  recorder.child.kill('SIGINT');
  await recorder.exited;
  fs.rmSync(project.path(ada.transcript));
  expect(replayed('--at', '0')).toMatchObject({ liveness: 'active', tokens: null });
  expect(replayed()).toMatchObject({ liveness: 'exited', tokens: 75, evidence: { source: 'process' } });
});

describe('a prompt', () => {
  test('is named, and ends with its own call and not with one that ran beside it', () => {
    const project = pairProject();
    const ada = clientOf(project, 'ada');
    ada.send('PreToolUse', command('ls'));
    ada.send('PreToolUse', command('npm publish'));
    ada.send('PermissionRequest', command('npm publish', ''));
    ada.send('Notification', { notification_type: 'permission_prompt' });
    ada.send('PostToolUse', command('ls'));
    expect(project.status().attention).toMatchObject([
      { kind: 'permission_prompt', text: expect.stringMatching(/: npm publish$/) },
    ]);
    ada.send('PostToolUse', command('npm publish'));
    expect(needsIn(project)).toEqual([]);
    expect(feedOf(project, ['prompt'])).toMatchObject([
      { text: expect.stringMatching(/^waited at most \d+s for you: npm publish/) },
    ]);
  });

  test.each([
    ['Notification', 'claude', { notification_type: 'idle_prompt' }],
    ['Interrupt', 'codex', {}],
  ])('is over at %s', (name, client, fields) => {
    const project = pairProject();
    const ada = clientOf(project, 'ada', client);
    ada.send('PermissionRequest', command('npm publish'));
    ada.send(name, fields);
    expect(agentIn(project, 'ada', HOURS_LATER).state).toBe('resting');
  });

  test.each([
    ['of an agent', { POPCORN_AGENT: 'ada' }, 'ada'],
    ['of the lead', {}, 'lead'],
  ])('raised by a nameless subagent %s is cleared by no sibling', (_, env, owner) => {
    const project = pairProject();
    const send = (name, fields) => hook(project, { hook_event_name: name, ...fields }, { env });
    const [one, other] = ['one', 'other'].map((id) => subagent('general-purpose', id));
    send('UserPromptSubmit');
    send('PermissionRequest', { ...one, ...command('npm publish') });
    send('Notification', { notification_type: 'permission_prompt' });
    send('PostToolUse', { ...other, ...command('ls') });
    send('SubagentStop', other);
    send('PostToolUse', command('ls'));
    expect(needsIn(project)).toEqual([`permission_prompt ${owner}`]);
    send('PostToolUse', { ...one, ...command('npm publish') });
    expect(needsIn(project)).toEqual([]);
  });

  test("follows Claude Code's status file, which alone tells of an approval or a refusal", () => {
    const project = pairProject();
    const ada = clientOf(project, 'ada');
    const says = (status, sessionId = ada.session) =>
      project.write(`../home/.claude/sessions/${process.pid}.json`, {
        sessionId,
        status,
        statusUpdatedAt: Date.now(),
      });
    says('idle');
    ada.send('PreToolUse', command('npm test'));
    ada.send('PermissionRequest', command('npm test', ''));
    expect(agentIn(project, 'ada').state).toBe('asking');
    says('idle', 'another-session');
    expect(agentIn(project, 'ada').state).toBe('asking');
    says('busy');
    expect(agentIn(project, 'ada')).toMatchObject({ activity: 'npm test', evidence: { source: 'client' } });
    says('idle');
    expect(agentIn(project, 'ada')).toMatchObject({ state: 'resting', reason: 'interrupted' });
  });
});

test("Codex's usage limit, which sends no event, is read from its transcript", () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada', 'codex');
  ada.send('UserPromptSubmit');
  const payload = { type: 'task_complete', error: { message: 'You have hit your usage limit.' } };
  ada.log({ timestamp: new Date().toISOString(), type: 'event_msg', payload });
  expect(agentIn(project, 'ada')).toMatchObject({ liveness: 'failed', evidence: { source: 'transcript' } });
  ada.send('UserPromptSubmit');
  expect(agentIn(project, 'ada').liveness).toBe('active');
  expect(feedOf(project, ['failure'])).toMatchObject([
    { text: expect.stringMatching(/went on after \d+s: You have hit/) },
  ]);
});
