import { expect, test } from 'vitest';
import { pairProject, TEAM } from '../../support/project.ts';
import { paneOf, partsUp, runningPair, started, withStandIns } from '../../support/team.ts';
import { tmuxOf } from '../../support/tmux.ts';

test('restart resumes the conversation in the same pane, and --fresh starts from the brief and handoff', async () => {
  const { project, ada, bo } = await runningPair('--plan', '../plan.md');
  expect(project.ok('restart', 'BO')).toContain("Resumed bo's conversation");
  expect(await started(project, 'bo', 2)).toMatchObject({
    args: ['resume', '--no-daemon', '--', bo.session],
    env: { TMUX_PANE: bo.env.TMUX_PANE },
  });
  project.write(
    `${TEAM}/handoff-ada.md`,
    `## Handoff\n\n${'Children under four ride free, and their fare is not built yet.\n'.repeat(6)}`,
  );
  project.ok('restart', 'ada', '--fresh');
  const fresh = await started(project, 'ada', 2);
  expect(fresh.session).not.toBe(ada.session);
  expect(fresh.context).toMatch(/^# You are ada[^]*Children under four ride free/);
  project.ok('restart', 'ada');
  expect((await started(project, 'ada', 3)).session).toBe(fresh.session);
});

test('restart opens a pane that was closed, and starts afresh on another client', async () => {
  const { project } = await runningPair();
  project.ok('up', '--agent', 'ada=codex', '--detach');
  expect(project.ok('restart', 'ada')).toContain('it had no conversation to resume');
  expect((await started(project, 'ada', 2)).client).toBe('codex');
  tmuxOf(project).run('kill-pane', '-t', paneOf(project, 'bo').id);
  await expect.poll(() => project.run('restart', 'bo').stdout).toContain('Resumed bo');
  expect(partsUp(project)).toEqual(['ada · codex', 'bo · codex', 'popcorn', 'recorder']);
});

test('an agent that the lead started by hand is neither started twice nor ended', async () => {
  const project = withStandIns(pairProject());
  project.ok('hooks', 'install', 'claude');
  const own = tmuxOf(project).open(['claude'], { env: { POPCORN_AGENT: 'ada' } });
  await started(project, 'ada');
  expect(project.run('restart', 'ada').stderr).toContain('a terminal that popcorn did not start');
  expect(project.run('restart', 'bo').stderr).toContain('popcorn up --agent bo=CLIENT');
  expect(project.run('restart', 'nobody').exit).toBe(2);
  expect(project.ok('up', '--agent', 'ada=claude', '--detach')).toContain(
    'ada is running already, in a terminal',
  );
  project.ok('down');
  expect(own.ask('pane_dead')).toBe('0');
});

test('down waits for a turn unless forced, ends only our panes, and up resumes', async () => {
  const { project, ada } = await runningPair();
  const tmux = tmuxOf(project);
  const pane = paneOf(project, 'ada');
  const own = tmux.run('split-window', '-P', '-F', '#{pane_id}', '-t', pane.id, 'sh');
  await pane.send('work');
  await pane.shows('Thinking');
  expect(project.run('down')).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('ada is in the middle of a turn'),
  });
  expect(partsUp(project)).toHaveLength(4);
  expect(project.ok('down', '--force')).toContain('Team ferry is down');
  expect(
    tmux
      .panes()
      .map(({ id }) => id)
      .sort(),
  ).toEqual(['%0', own]);
  expect(project.ok('down')).toContain('No team is up');
  project.ok('up', '--detach');
  expect((await started(project, 'ada', 2)).session).toBe(ada.session);
});

test("the team's own console can end the team", async () => {
  const { project } = await runningPair();
  const pane = tmuxOf(project)
    .panes()
    .find((each) => each.ask('@popcorn-title') === 'popcorn');
  await pane.shows('No driver');
  pane.press('Q');
  await pane.shows('End team ferry');
  pane.press('y');
  await expect.poll(() => partsUp(project)).toEqual([]);
});
