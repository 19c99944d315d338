import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pairProject, Project, teamProject } from '../../support/project.ts';
import { bareProject, paneOf, partsUp, runningPair, started, withStandIns } from '../../support/team.ts';
import { tmuxOf } from '../../support/tmux.ts';
import { consoleOnProject } from '../support.tsx';

test('the empty screen offers the clients that it finds, and a form starts the team', async () => {
  const project = bareProject();
  const ui = await consoleOnProject(project).shows('Press U to start one on Claude Code and Codex');
  await ui.type('U').shows('craftsman=claude, expert=codex');
  await ui.type('right', 'tab', 'tab', 'tab', '../plan', 'enter').shows('Cannot read');
  expect(project.has('.popcorn-xp')).toBe(false);
  await ui.type('.md').shows('2 tasks:', 'Name the zones');
  await ui.type('tab', 'tab', 'right', 'enter').shows('The team is up', 'may now run');
  expect((await started(project, 'expert')).client).toBe('claude');
  expect(project.status().tasks[0]).toMatchObject({ driver: 'craftsman', navigator: 'expert' });
  await ui.type('escape').shows('Charge children half', /\bauto\b/);
});

test('with no client, it says how to install one', async () => {
  const ui = await consoleOnProject(new Project()).shows('Install Claude Code, Codex');
  await ui.type('U').shows('npm install -g');
});

test('keys restart an agent, go to its pane, and end the team after a warning', async () => {
  const { project, ada } = await runningPair('--plan', '../plan.md');
  const ui = consoleOnProject(project);
  await ui.type('S').shows('resume its conversation');
  await ui.type('right').shows('it has written no handoff');
  await ui.type('enter').shows('Started ada afresh');
  expect((await started(project, 'ada', 2)).session).not.toBe(ada.session);

  const pane = paneOf(project, 'ada');
  await ui.type('p').shows("Went to ada's pane");
  expect(pane.ask('pane_active')).toBe('1');
  await pane.send('work');
  await pane.shows('Thinking');
  await ui.type('Q').shows('ada is in the middle of a turn');
  await ui.type('y').shows('Team ferry is down');
  expect(partsUp(project)).toEqual([]);
  await ui.type('Q').shows('is not up');
});

test('a pane that a hook has named counts only while the client runs in it', async () => {
  const project = withStandIns(pairProject());
  project.ok('hooks', 'install', 'claude');
  const tmux = tmuxOf(project);
  const { id } = tmux.open(['claude'], { env: { POPCORN_AGENT: 'ada' } });
  await started(project, 'ada');
  const ui = consoleOnProject(project);
  await ui.type('p').shows("Went to ada's pane");
  tmux.run('respawn-pane', '-k', '-t', id, 'sh');
  await ui.type('p').shows('does not run in');
});

test('a key switches auto on, which seats the task that is due, and off', async () => {
  const project = teamProject().write('plan.md', '- Sell tickets\n');
  project.ok('plan', 'plan.md');
  const ui = consoleOnProject(project);
  await ui.type('Z').shows('Seat each next task');
  await ui.type('y').shows('Auto is on');
  expect(project.status().tasks).toMatchObject([{ driver: 'ada', navigator: 'bo' }]);
  await ui.type('Z').shows('Auto is off');
});

test('a form nudges every agent', async () => {
  const project = pairProject();
  await consoleOnProject(project).type('b', 'Mind the tide', 'enter').shows('Queued');
  const nudges = project.status().messages.filter(({ text }) => text === 'Mind the tide');
  expect(nudges.map(({ to }) => to).sort()).toEqual(['ada', 'bo', 'cy']);
});

test('hooks that cannot run are in Needs you, and its key repairs them', async () => {
  const project = teamProject();
  project.ok('hooks', 'install', 'codex');
  fs.rmSync(join(project.env.HOME, '.local/state/popcorn/bin/popcorn'));
  const ui = await consoleOnProject(project).shows('The hooks of Codex cannot run');
  await ui.type('!').shows('The hooks can run again');
  expect(project.status().attention).toEqual([]);
});
