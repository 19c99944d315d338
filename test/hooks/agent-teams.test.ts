import { expect, test } from 'vitest';
import { edit, hook, subagent } from '../support/hook-events.ts';
import { Project, TEAM } from '../support/project.ts';
import { hookAs, settledPair } from './support.ts';

const LEADS_SESSION = 'main-session';
const LIST = ['Read the code', 'Price a trip', 'Price a transfer'];

/** ada drives T1 and T2 is open. In the client's own list they are tasks 2 and 3. */
function agentTeam() {
  const project = settledPair('--mode', 'team');
  project.write('plan.md', '# Fares\n- Price a transfer\n').ok('plan', 'plan.md');
  const name = `session-${LEADS_SESSION.slice(0, 8)}`;
  const members = ['ada', 'bo', 'cy'].map((member) => ({ name: member, cwd: project.root }));
  project.write(`../home/.claude/teams/${name}/config.json`, { members });
  for (const [index, subject] of LIST.entries()) {
    const id = String(index + 1);
    project.write(`../home/.claude/tasks/${name}/${id}.json`, { id, subject, status: 'pending' });
  }
  return project;
}

/** Makes a TaskUpdate as the client would, and gives the refusal, if there is one. */
function update(project, who, tool_input) {
  const event = { tool_name: 'TaskUpdate', tool_input, ...who };
  const { block } = hook(project, { hook_event_name: 'PreToolUse', ...event });
  if (block === null) hook(project, { hook_event_name: 'PostToolUse', ...event });
  return block;
}

const [ADA, BO, CY] = ['ada', 'bo', 'cy'].map((name) => subagent(name));
const claim = (taskId) => ({ taskId, status: 'in_progress' });
const done = (taskId) => ({ taskId, status: 'completed' });
const seats = (project) => project.status().tasks.map(({ id, status, driver }) => [id, status, driver]);
const mayEdit = (project, who, options) =>
  hook(project, { ...edit(project, 'src/fare.ts'), ...who }, options).block === null;

test('TaskUpdate follows the rules of task-claim and task-complete, and moves the seats', () => {
  const project = agentTeam();
  expect(update(project, CY, claim('3'))).toContain('only one agent drives at a time');
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  expect(update(project, ADA, done('2'))).toContain('Zone 0 is free');
  project.session('resolve', 'OBJ-1-01', 'FIXED', 'It costs one fare');
  expect(update(project, ADA, done('2'))).toBe(null);
  expect(update(project, ADA, { taskId: '3', owner: 'ada' })).toContain('another agent must drive T2');
  expect(update(project, BO, claim('3'))).toBe(null);
  expect(seats(project)).toEqual([
    ['T1', 'done', 'ada'],
    ['T2', 'in_progress', 'bo'],
  ]);
  expect([mayEdit(project, BO), mayEdit(project, ADA)]).toEqual([true, false]);

  update(project, BO, { taskId: '3', status: 'deleted', subject: LIST[2] });
  expect(seats(project)[1]).toEqual(['T2', 'open', null]);
  project.session('shutdown');
  expect(update(project, CY, claim('3'))).toContain('shutting down');
});

test("the session that leads the teammates is held to the same rules, and another's list is its own", () => {
  const project = agentTeam();
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  expect(update(project, { session_id: 'stranger' }, done('2'))).toBe(null);
  expect(update(project, {}, done('2'))).toContain('Zone 0 is free');
  project.session('resolve', 'OBJ-1-01', 'FIXED', 'It costs one fare');
  update(project, {}, { ...done('2'), owner: 'ada' });
  update(project, {}, { taskId: '3', owner: 'bo' });
  expect(seats(project)).toEqual([
    ['T1', 'done', 'ada'],
    ['T2', 'open', null],
  ]);
  update(project, {}, { ...claim('3'), owner: 'bo' });
  expect(seats(project)[1]).toEqual(['T2', 'in_progress', 'bo']);
});

test("an update that failed, a turn's end and a to-do list in subagent mode complete nothing", () => {
  const project = agentTeam();
  const failed = { tool_name: 'TaskUpdate', tool_input: done('2'), tool_response: { success: false } };
  hook(project, { hook_event_name: 'PostToolUse', ...failed, ...ADA });
  hook(project, { hook_event_name: 'TaskCompleted', task_id: '2', teammate_name: 'ada' });
  project.session('mode', 'subagent');
  update(project, ADA, done('2'));
  expect(seats(project)[0]).toEqual(['T1', 'in_progress', 'ada']);
});

test('a driver that is long gone does not block its replacement', () => {
  const project = agentTeam();
  project.session('state', 'dee', 'driver', 'driving', '1');
  expect([
    mayEdit(project, subagent('dee')),
    mayEdit(project, subagent('dee'), { minutesLater: 30 }),
  ]).toEqual([false, true]);
});

test('a compacted teammate is asked for its handoff, and retired once that is in', () => {
  const project = agentTeam();
  const idle = () => hook(project, { hook_event_name: 'TeammateIdle', teammate_name: 'ada' });
  hook(project, { hook_event_name: 'PostCompact', trigger: 'auto', ...ADA });
  expect(idle().block).toContain(' handoff ada');
  project.write(
    `${TEAM}/handoff-ada.md`,
    'Zones are begun.\nThe table is read.\nNo test yet.\nMind zone 0.\nNothing is open.\n',
  );
  expect(idle().output).toEqual({ continue: false, stopReason: expect.stringContaining('fresh teammate') });
  expect(project.status().agents[0]).toMatchObject({ name: 'ada', phase: 'shutdown' });
  expect(update(project, CY, claim('2'))).toBe(null);
});

test('a teammate that reads a file is told who is changing it', () => {
  const project = agentTeam();
  hookAs(project, 'ada', edit(project, 'src/fare.ts', 'PostToolUse'));
  const read = (agent) =>
    hookAs(project, agent, { ...edit(project, 'src/fare.ts'), tool_name: 'Read' }).context;
  expect(read('bo')).toContain('ada edited src/fare.ts last');
  expect(read('ada')).not.toContain('edited');
});

test("in team mode, Agent Teams' members, panes and tasks are on the board, and its inbox is written only on request", () => {
  const project = new Project();
  project.ok('init', 'ferry', '--mode', 'team');
  const team = (name, createdAt, cwd) =>
    project.write(`../home/.claude/teams/${name}/config.json`, {
      createdAt,
      members: [
        { name: 'team-lead', cwd, tmuxPaneId: 'leader' },
        { name: `of-${name}`, cwd, tmuxPaneId: '%14' },
      ],
    });
  team('old', 1, project.root);
  team('now', 2, project.root);
  team('elsewhere', 3, project.base);
  project.write('../home/.claude/tasks/now/1.json', { id: '1', subject: 'Fares', status: 'completed' });
  project.write('../home/.claude/tasks/now/2.json', {
    id: '2',
    subject: 'Transfers',
    status: 'in_progress',
    blockedBy: ['1'],
    owner: 'of-now',
  });
  expect(project.status()).toMatchObject({
    agents: [{ name: 'of-now', pane: '%14' }],
    tasks: [{ id: 'T1' }, { id: 'T2', title: 'Transfers', status: 'in_progress', after: ['T1'] }],
  });
  const inbox = '../home/.claude/teams/now/inboxes/of-now.json';
  project.ok('nudge', 'of-now', 'Quietly');
  expect(project.has(inbox)).toBe(false);
  project.ok('nudge', 'of-now', 'Loudly', '--team-inbox');
  expect(project.json(inbox)).toMatchObject([{ from: 'lead', text: 'Loudly', read: false }]);
});
