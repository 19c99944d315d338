import { expect, test } from 'vitest';
import { hears, hookAs, settledPair, StandInClient } from '../hooks/support.ts';
import { bash } from '../support/hook-events.ts';
import { partsUp, runningPair, started } from '../support/team.ts';

const beforeLs = { ...bash('ls'), hook_event_name: 'PreToolUse' };

test('a tool call waits in its hook until the team goes on, and then hears what is new', async () => {
  const project = settledPair();
  project.ok('hooks', 'install', 'claude');
  project.ok('pause');
  let isAnswered = false;
  const answer = new StandInClient(project, 'claude', { agent: 'ada' })
    .send(beforeLs)
    .finally(() => (isAnswered = true));
  project.ok('assign', 'T1', '--description', 'In whole cents');
  expect(project.ok('status')).toContain('paused');
  await new Promise(setImmediate);
  expect(isAnswered).toBe(false);
  project.ok('resume');
  expect((await answer).context).toContain('In whole cents');
});

test('a hook that may not wait refuses the call, lets the turn end, and the agent is told when to go on', () => {
  const project = settledPair();
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Rounds down');
  project.ok('pause');
  expect(hookAs(project, 'ada', beforeLs)).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('paused'),
  });
  expect(hookAs(project, 'ada', { hook_event_name: 'Stop' }).block).toBeNull();
  project.ok('resume');
  expect(hears(project, 'ada')).toContain('The pause is over');
});

test('resume calls a shutdown off, also for those who have left', () => {
  const project = settledPair();
  project.session('task-complete', '1', 'ada', 'done');
  project.session('shutdown');
  project.session('state', 'bo', 'navigator', 'shutdown', '-', '-', 'Gone');
  expect(project.ok('resume')).toContain('called off, for bo too');
  expect(project.ok('assign', '--title', 'Print a ticket')).toContain('driver bo');
  expect(project.ok('resume')).toContain('not paused');
});

test('an agent is removed and its seat handed on, and resume starts the others again after down', async () => {
  const { project } = await runningPair('--agent', 'cy=claude', '--plan', '../plan.md');
  await started(project, 'cy');
  expect(project.ok('down', '--agent', 'ada', '--force')).toMatch(
    /its pane is closed.*driver cy, navigator bo/,
  );
  expect(project.status().attention.filter(({ subject }) => subject === 'ada')).toEqual([]);
  project.ok('pause');
  project.ok('down', '--force');
  expect(project.ok('resume')).toContain('Resumed bo');
  expect(partsUp(project)).toEqual(['bo · codex', 'cy · claude', 'popcorn', 'recorder']);
  project.ok('up', '--agent', 'ada=claude', '--detach');
  expect(project.status().agents.find(({ name }) => name === 'ada').phase).toBe('bench');
});
