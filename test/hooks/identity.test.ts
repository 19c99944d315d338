import { expect, test } from 'vitest';
import { bash, edit, hook, patch, subagent } from '../support/hook-events.ts';
import { pairProject, TEAM } from '../support/project.ts';
import { settledPair, StandInClient } from './support.ts';

const generic = subagent('general-purpose');
const mayEdit = (project, who) => hook(project, { ...edit(project, 'src/fare.ts'), ...who }).exit === 0;

test.each([
  `${TEAM}/session state bo navigator navigating 1`,
  `cd x && "/a b/${TEAM}/session" chat 1 bo note hi`,
  `S=${TEAM}/session; $S state bo navigator navigating 1`,
  'npx popcorn --team ferry session review bo',
])('%s names the agent, and words in its later messages do not', (command) => {
  const project = pairProject();
  hook(project, { ...bash(command), ...generic });
  hook(project, {
    ...bash(`${TEAM}/session chat 1 bo note "the session state machine is wrong"`),
    ...generic,
  });
  expect(mayEdit(project, generic)).toBe(false);
  expect(project.status().agents.map(({ name }) => name)).toEqual(['ada', 'bo', 'cy']);
});

test('neither a searching subagent nor a lead with an agent type is held by an objection', () => {
  const project = pairProject();
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  hook(project, { ...bash('grep -rn "the session state is" src'), ...generic });
  expect(hook(project, { hook_event_name: 'SubagentStop', ...generic }).block).toBe(null);
  expect(hook(project, { hook_event_name: 'Stop', agent_type: 'orchestrator' }).block).toBe(null);
  expect(hook(project, { hook_event_name: 'Stop', agent_type: 'ada' }).block).toContain('Zone 0');
});

test('a name in other letter case is the same agent', () => {
  const project = pairProject();
  expect(mayEdit(project, subagent('BO'))).toBe(false);
  project.session('task-complete', '1', 'ada', 'done');
  expect(project.refused('assign', '--driver', 'Bo', '--navigator', 'bo')).toContain(
    'both drive and navigate',
  );
  expect(project.refused('assign', '--driver', 'ADA', '--navigator', 'bo')).toContain(
    'another agent must drive',
  );
});

const navigates = async (client, fields = {}) =>
  (
    await client.send({
      ...(client.client === 'codex'
        ? patch('*** Add File: src/fare.ts')
        : edit(client.project, 'src/fare.ts')),
      ...fields,
    })
  ).exit === 2;
const starts = (source, session_id) => ({ hook_event_name: 'SessionStart', source, session_id });

test('sessions on one daemon are told apart by their briefs, also in the commands that they run', async () => {
  const project = settledPair();
  const daemon = new StandInClient(project, 'codex', { agent: 'bo', words: 'app-server' });
  for (const agent of ['bo', 'ada']) {
    await daemon.send(starts('startup', agent));
    await daemon.send({
      hook_event_name: 'UserPromptSubmit',
      session_id: agent,
      prompt: project.ok('brief', agent),
    });
  }
  project.ok('nudge', 'bo', 'For bo alone');
  const stranger = await daemon.send({
    hook_event_name: 'UserPromptSubmit',
    session_id: 'third',
    prompt: 'Tidy up',
  });
  expect(stranger.output).toEqual({});
  for (const [session_id, isRefused] of Object.entries({ ada: false, third: false, bo: true })) {
    expect(await navigates(daemon, { session_id }), session_id).toBe(isRefused);
  }
  project.session('state', 'ada', 'driver', 'driving', '1', {
    env: { POPCORN_AGENT: 'bo', CODEX_THREAD_ID: 'ada' },
  });
  expect(project.json(`${TEAM}/agent-state/ada.json`).updated_by).toBe('ada');
});

test('a session stays its agent after /clear, and when resumed under the variable of another', async () => {
  const project = settledPair();
  const first = new StandInClient(project, 'claude');
  await first.send({ hook_event_name: 'UserPromptSubmit', prompt: project.ok('brief', 'bo') });
  await first.send({ hook_event_name: 'SessionEnd', reason: 'clear' });
  await first.send(starts('clear', 'cleared'));
  expect(await navigates(first, { session_id: 'cleared' })).toBe(true);
  await first.kill();

  const second = new StandInClient(project, 'claude', { agent: 'ada' });
  await second.send(starts('resume', 'cleared'));
  expect(await navigates(second, { session_id: 'cleared' })).toBe(true);
});

test('a nested headless client is nobody, and its end is not the end of its parent', async () => {
  const project = settledPair();
  const parent = new StandInClient(project, 'claude', { agent: 'bo' });
  await parent.send(bash('claude -p Summarise', 'PreToolUse'));
  project.ok('nudge', 'bo', 'Not for the child');
  const child = new StandInClient(project, 'claude', { agent: 'bo', words: '-p' });
  child.session = 'child';
  await child.send(starts('startup', 'child'));
  expect((await child.send(bash('ls'))).output).toEqual({});
  expect(await navigates(child)).toBe(false);
  await child.send('SessionEnd');
  expect((await parent.send(bash('claude -p Summarise'))).context).toContain('Not for the child');
  expect(project.status().agents[1]).toMatchObject({ name: 'bo', liveness: 'active' });
});

test('a teammate in a pane is known by its arguments, and one of an Agent Team that is not ours is left alone', async () => {
  const project = settledPair();
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  const inPane = (name) => {
    const client = new StandInClient(project, 'claude', { words: `--agent-id ${name}@session-1` });
    return Object.assign(client, { session: name });
  };
  expect(await navigates(inPane('bo'))).toBe(true);
  const stranger = inPane('doc-writer');
  for (const event of ['Stop', { hook_event_name: 'TaskCompleted', teammate_name: 'doc-writer' }]) {
    expect((await stranger.send(event)).block).toBe(null);
  }
  expect(project.status().agents.map(({ name }) => name)).toEqual(['ada', 'bo', 'cy']);
});

test.each([
  ['its own', '/tmp/tmux-0/ours', true],
  ['another', '/tmp/tmux-0/theirs', false],
])("a teammate's pane ID on %s tmux server", async (_, socket, isTeammate) => {
  const project = settledPair('--mode', 'team');
  const lead = new StandInClient(project, 'claude', { env: { TMUX: '/tmp/tmux-0/ours,1,0' } });
  await lead.send('SessionStart');
  project.write('../home/.claude/teams/session-1/config.json', {
    leadProcess: { pid: lead.process.child.pid },
    members: [{ name: 'bo', cwd: project.root, tmuxPaneId: '%3' }],
  });
  const client = new StandInClient(project, 'claude', { env: { TMUX: `${socket},1,0`, TMUX_PANE: '%3' } });
  expect(await navigates(client, { session_id: 'in-pane' })).toBe(isTeammate);
});

test('a generic agent is known by the name that it gives to session', () => {
  const project = settledPair();
  hook(project, { ...bash(`${TEAM}/session chat 1 bo note "I am here"`, 'PreToolUse'), ...generic });
  hook(project, bash(`${TEAM}/session state bo navigator navigating 1`, 'PreToolUse'));
  expect(
    [generic, subagent('general-purpose', 'another'), {}].map(
      (who) => hook(project, { ...edit(project, 'a.ts'), ...who }).exit,
    ),
  ).toEqual([2, 0, 0]);
});
