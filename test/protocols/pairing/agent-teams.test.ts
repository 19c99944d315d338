import { expect, test } from 'vitest';
import { retireTeammate } from '../../../src/protocols/pairing/operations/notes.ts';
import {
  claimPlatformTask,
  completePlatformTask,
} from '../../../src/protocols/pairing/operations/platform-tasks.ts';
import { listedByOwnId } from '../../../src/protocols/pairing/rules/platform-list.ts';
import { pairProject, TEAM, teamProject } from '../../support/project.ts';

function agentTeam(project) {
  const team = { root: project.root, team: 'ferry' };
  return {
    project,
    team,
    claim: (agent, platformId, subject = '') => claimPlatformTask(team, { agent, platformId, subject }),
    complete: (agent, platformId, subject = '') => completePlatformTask(team, { agent, platformId, subject }),
    seats: () =>
      project.status().tasks.map(({ id, status, driver, navigator }) => [id, status, driver, navigator]),
  };
}

test('TaskUpdate moves the seats of a session with no task folders, by its rules', async () => {
  const { claim, complete, seats } = agentTeam(teamProject('--mode', 'team'));
  expect(await claim('ada', '1')).toEqual([]);
  expect(await claim('bo', '5', 'Navigate T1')).toEqual([]);
  expect(String(await claim('cy', '2'))).toContain('only one agent drives at a time');
  expect(String(await claim('ada', '2'))).toContain('ada is the driver of T1');
  expect(String(await complete('bo', '5'))).toContain('ada is still driving');
  await complete('ada', '1');
  await complete('ada', '1');
  await complete('bo', '5');
  expect(String(await claim('ada', '2'))).toContain('ada drove T1');
  expect(await claim('bo', '2')).toEqual([]);
  expect(seats()).toEqual([
    ['T1', 'done', 'ada', 'bo'],
    ['T2', 'in_progress', 'bo', null],
  ]);
});

test("the list's numbers are not the session's", async () => {
  const { project, claim, complete, seats } = agentTeam(pairProject('--mode', 'team'));
  project.ok('assign', '--title', 'Print a ticket');
  await claim('ada', '2', 'Price a trip');
  await claim('bo', '3', 'Review pricing');
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0');
  expect(String(await complete('ada', '2'))).toContain('OBJ-1-01');
  project.session('resolve', 'OBJ-1-01', 'FIXED', 'It costs 2');
  await complete('ada', '2');
  await claim('bo', '1', 'print a ticket');
  // Its half of T1 ends late, and must not complete what it drives now.
  await complete('bo', '3');
  expect(seats()).toEqual([
    ['T1', 'done', 'ada', 'bo'],
    ['T2', 'in_progress', 'bo', null],
  ]);
});

test('the list is shown by our IDs', () => {
  const task = (id, subject, status, owner) => ({ id, subject, status, owner, blockedBy: [] });
  const tasks = [
    task('1', 'Read', 'completed', 'cy'),
    task('2', 'Price', 'in_progress', 'ada'),
    task('3', 'T4 Print', 'pending', null),
  ];
  const subjects = (declared) =>
    [...listedByOwnId({ tasks }, [], declared)].map(([id, { subject }]) => `${id} ${subject}`);
  expect(subjects([{ name: 'ada', role: 'driver', phase: 'driving', task: 'T1' }])).toEqual([
    'T1 Price',
    'T4 T4 Print',
  ]);
});

test('a driver who is long gone does not block its replacement, and one at work does', () => {
  const project = pairProject('--mode', 'team');
  const start = ['session', 'task-start', '1', 'dee', 'Go on', '--', 'src'];
  project.refused(...start, { minutesLater: 5 });
  project.ok(...start, { minutesLater: 20 });
  expect(project.status().tasks).toMatchObject([{ driver: 'dee', navigator: 'bo' }]);
  expect(project.json(`${TEAM}/agent-state/ada.json`)).toMatchObject({ phase: 'bench', updated_by: 'dee' });
});

test('READY keeps the write set', () => {
  const project = pairProject('--mode', 'team');
  project.session('writeset', 'bo', '1', 'test');
  project.session('ready', 'bo', '1', 'test_plan', 'Zones');
  expect(project.json(`${TEAM}/agent-state/bo.json`).write_set).toEqual(['test']);
});

test('a compacted teammate is retired once its handoff is in, and its seat waits for a fresh one', async () => {
  const { project, team, seats } = agentTeam(pairProject('--mode', 'team'));
  project.write(`${TEAM}/.compact-stop-ada.json`, { agent: 'ada' });
  const handoff = project.session('handoff', 'ada').trim();
  expect(await retireTeammate(team, 'ada')).toBe(false);
  project.append(handoff, 'Start with the zones.\n');
  expect(project.status().agents[0].due).toContain('retire_due');
  expect(await retireTeammate(team, 'ada')).toBe(true);
  expect(seats()).toEqual([['T1', 'in_progress', null, 'bo']]);
  expect(project.status().attention).toContainEqual(
    expect.objectContaining({ kind: 'handoff_due', subject: 'ada' }),
  );
  expect(project.ok('brief', 'dee')).toContain('> Start with the zones.');
});
