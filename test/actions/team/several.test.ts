import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bash, edit, hook } from '../../support/hook-events.ts';
import { Project } from '../../support/project.ts';

function seat(project, team, driver, navigator) {
  project.ok('init', team, '--agents', 'ada,bo');
  project.ok('assign', '--title', team, '--driver', driver, '--navigator', navigator, '--files', 'src');
}

/** In ferry ada drives. In tram, which has a linked worktree and the same names, she navigates. */
function twoTeams() {
  const ferry = new Project().initGit();
  seat(ferry, 'ferry', 'ada', 'bo');
  ferry.git('worktree', 'add', '-q', '-b', 'tram', '../tram');
  const tram = new Project('tram', ferry);
  seat(tram, 'tram', 'bo', 'ada');
  return { ferry, tram };
}

/** An event from the agent that was started in `home`, and that stands in `at` now. */
function from(home, agent, event, at = home) {
  return hook(
    at,
    { session_id: `${agent}-${home.root.split('/').at(-1)}`, ...event },
    { env: { POPCORN_AGENT: agent } },
  );
}

test('each team has its own guard, edit log, inboxes and presence, wherever its agents stand', () => {
  const { ferry, tram } = twoTeams();
  expect(ferry.read('.popcorn-xp/.active-team')).toBe('ferry\n');
  const isRefused = (home, agent, at = home) => from(home, agent, edit(at, 'src/a.ts'), at).block !== null;
  expect([isRefused(ferry, 'ada'), isRefused(ferry, 'bo')]).toEqual([false, true]);
  expect([isRefused(tram, 'ada'), isRefused(tram, 'bo')]).toEqual([true, false]);
  expect(isRefused(tram, 'ada', ferry)).toBe(true);

  from(tram, 'bo', edit(tram, 'src/a.ts', 'PostToolUse'));
  expect([ferry, tram].map((each) => each.status().editLogLines)).toEqual([0, 1]);
  const afterEdit = () => from(ferry, 'ada', edit(ferry, 'src/a.ts', 'PostToolUse')).context;
  expect([afterEdit(), afterEdit()].map((told) => told.includes('team tram is changing src/a.ts'))).toEqual([
    true,
    false,
  ]);

  ferry.ok('nudge', 'ada', 'Mind the rails', '--team', 'tram');
  expect(from(ferry, 'ada', bash('ls')).context).not.toContain('rails');
  expect(from(tram, 'ada', bash('ls')).context).toContain('Mind the rails');

  from(tram, 'ada', { hook_event_name: 'SessionEnd', reason: 'other' });
  const stateOfAda = (project) => project.status().agents.find(({ name }) => name === 'ada').state;
  expect([ferry, tram].map(stateOfAda)).toEqual(['working', 'exited']);

  // After its team has closed, an agent does not become its namesake in the other.
  tram.session('close', '--force');
  expect(isRefused(tram, 'bo')).toBe(false);
  expect(tram.status()).toMatchObject({ team: 'tram', closed: true });
  expect(ferry.read('.popcorn-xp/.active-team')).toBe('ferry\n');
});

test('a later team in the same worktree leaves the guard of agents at work as it is', () => {
  const project = new Project().initGit();
  seat(project, 'ferry', 'ada', 'bo');
  const isRefused = () => from(project, 'bo', edit(project, 'src/a.ts')).block !== null;
  expect(isRefused()).toBe(true);
  seat(project, 'tram', 'bo', 'ada');
  expect(isRefused()).toBe(true);
});

test("a lead's command means the team of its worktree or the only open one, and never guesses", () => {
  const { ferry, tram } = twoTeams();
  ferry.git('worktree', 'add', '-q', '-b', 'bus', '../bus');
  const bus = new Project('bus', ferry);
  bus.ok('init', 'bus');
  tram.write('only-here', '');
  expect(ferry.ok('diff', '--team', 'tram')).toContain('only-here');
  ferry.ok('verify', '--team', 'tram', '--run', 'test -f only-here');
  ferry.session('close', '--force');
  expect(ferry.refused('auto', 'on')).toContain('Teams bus and tram are open');
  bus.session('close', '--force');
  ferry.ok('auto', 'on');
  expect(tram.status().auto).toBe('on');
});

test('two teams that change the same file get a notice, and popcorn teams lists them across projects', () => {
  const { ferry, tram } = twoTeams();
  ferry.write('src/a.ts', 'ferry\n').write('src/own.ts', '');
  tram.write('src/a.ts', 'tram\n').commit('Tram');
  const gone = new Project('gone', ferry);
  const other = new Project('other', ferry);
  for (const each of [gone, other]) each.ok('init', 'bus');
  fs.rmSync(gone.root, { recursive: true });

  const overlap = (team) =>
    expect.objectContaining({
      kind: 'overlap',
      text: expect.stringContaining(`${team} has also changed src/a.ts,`),
    });
  expect(JSON.parse(ferry.ok('teams', '--json', { cwd: ferry.base }))).toMatchObject([
    { project: other.root, team: 'bus', turn: null, attention: [] },
    {
      project: ferry.root,
      team: 'ferry',
      branch: 'main',
      attention: expect.arrayContaining([overlap('tram')]),
    },
    {
      project: ferry.root,
      team: 'tram',
      branch: 'tram',
      attention: expect.arrayContaining([overlap('ferry')]),
    },
  ]);
  tram.ok('dismiss', 'ferry');
  expect(tram.status().attention).not.toContainEqual(overlap('ferry'));
});
