import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { POPCORN, Project, TEAM } from '../../support/project.ts';
import {
  bareProject,
  PAIR,
  paneOf,
  partsUp,
  runningPair,
  started,
  withStandIns,
} from '../../support/team.ts';
import { Terminal } from '../../support/terminal.ts';
import { tmuxOf } from '../../support/tmux.ts';

const ALL_PARTS = ['ada · claude', 'bo · codex', 'popcorn', 'recorder'];

test('one command gives a team, its tasks, hooks, a recording and panes, and leaves git status clean', async () => {
  const { project, said, ada, bo } = await runningPair('--plan', '../plan.md', '--verify', 'true', '--auto');
  expect(said).toMatch(/may now run pair[^]*Added 2 tasks[^]*whether you trust.*ada or bo/);
  expect(partsUp(project)).toEqual(ALL_PARTS);
  expect(project.status().tasks).toMatchObject([{ driver: 'ada', navigator: 'bo' }, { status: 'open' }]);
  expect(ada).toMatchObject({ args: ['--'], cwd: project.root });
  expect(bo).toMatchObject({ args: ['--no-daemon', '--'], cwd: project.root });
  // The brief comes by the hook, since anybody can read a command line.
  expect(ada.context).toMatch(/^# You are ada[^]*Charge children half/);
  expect(ada.prompt).not.toContain('children');
  expect(paneOf(project, 'bo').id).toBe(bo.env.TMUX_PANE);
  await tmuxOf(project)
    .panes()
    .find((pane) => pane.ask('@popcorn-title') === 'popcorn')
    .shows('Charge children half');
  await expect
    .poll(() => project.read(`.${/\.(popcorn-xp\S+\.jsonl)/.exec(said)[1]}`))
    .toContain('Name the zones');
  expect(project.ok('verify')).toMatch(/pass/i);
  project.session('task-complete', 'T1', 'ada', 'done', 'Halved');
  await expect.poll(() => project.status().tasks[1]).toMatchObject({ driver: 'bo', navigator: 'ada' });
  expect(project.git('status', '--porcelain')).toBe('');
});

test('run again it starts only what is missing, and a crashed pane stays readable until then', async () => {
  const { project, bo } = await runningPair('--plan', '../plan.md');
  const pane = paneOf(project, 'bo');
  await pane.send('crash');
  await expect.poll(() => pane.ask('pane_dead')).toBe('1');
  expect(pane.screen()).toContain('Out of memory');
  const said = project.ok('up', '--agent', 'cy=claude:opus', '--plan', '../plan.md', '--detach');
  expect(said).toMatch(/\nada is running already.\nResumed bo .*\nStarted cy/);
  expect(await started(project, 'bo', 2)).toMatchObject({ session: bo.session, env: { TMUX_PANE: pane.id } });
  expect((await started(project, 'cy')).args).toEqual(['--model', 'opus', '--']);
  expect(project.status().tasks).toHaveLength(2);
  expect(project.ok('up', '--agent', 'ADA=codex', '--detach')).toContain(
    'To make it ada=codex, run: popcorn restart ada',
  );
  await started(project, 'ada', 1);
});

test('after a reboot it resumes each conversation by its ID, but for an agent that has shut down', async () => {
  const { project, ada } = await runningPair();
  project.session('state', 'bo', 'navigator', 'shutdown', '-', '-', 'Gone');
  tmuxOf(project).stop();
  await expect.poll(() => project.status().agents[0].liveness).toMatch(/exited|off/);
  tmuxOf(project).start();
  expect(project.ok('up', '--detach')).not.toMatch(/\bbo\b/);
  expect((await started(project, 'ada', 2)).args).toEqual(['--resume', ada.session, '--']);
  expect(project.ok('up', '--agent', 'bo=codex', '--detach')).toContain('Resumed bo');
});

test('two at once start each agent once', async () => {
  const project = bareProject();
  const both = [1, 2].map(() => project.start('up', 'ferry', ...PAIR, '--detach').exited);
  expect(await Promise.all(both)).toEqual([0, 0]);
  expect(partsUp(project)).toEqual(ALL_PARTS);
});

test("agents get the lead's variables, and none that would make them somebody else", async () => {
  const project = bareProject();
  for (const name of ['CLAUDECODE', 'CLAUDE_OLD_KEY']) {
    tmuxOf(project).run('set-environment', '-g', name, '1');
  }
  const env = { API_KEY: 'a "b" $c\n~ #{d};', POPCORN_AGENT: 'lead', CODEX_THREAD_ID: 'x' };
  project.ok('up', 'ferry', ...PAIR, '--detach', { env });
  const ada = await started(project, 'ada');
  expect(ada.env.API_KEY).toBe(env.API_KEY);
  expect(Object.keys(ada.env).filter((name) => /^(CLAUDE|CODEX)/.test(name))).toEqual([]);
  expect(fs.readdirSync(ada.env.PATH.split(':')[0]).filter((name) => name[0] !== '.')).toEqual(['pair']);

  // Another shell restarts her, under the account that her conversation began with.
  const other = { env: { CLAUDE_CONFIG_DIR: project.path('../other') } };
  project.ok('restart', 'ada', other);
  const resumed = (await started(project, 'ada', 2)).env;
  expect([resumed.API_KEY, resumed.CLAUDE_CONFIG_DIR]).toEqual([undefined, undefined]);
  project.ok('restart', 'ada', '--fresh', other);
  expect((await started(project, 'ada', 3)).env).toMatchObject(other.env);
  const journal = project.read(`${TEAM}/.agents.jsonl`);
  expect([journal.includes('popcorn restarted it'), journal.includes('process is gone')]).toEqual([
    true,
    false,
  ]);
});

test('a renamed project keeps its agents, who are not started twice', async () => {
  const { project } = await runningPair();
  fs.renameSync(project.root, project.path('../renamed'));
  // The test's tmux commands run there.
  fs.mkdirSync(project.root);
  const renamed = new Project('renamed', project);
  expect(renamed.ok('up', '--detach')).toMatch(/ada is running already.\nbo is running already/);
  renamed.ok('down', '--force');
  expect(partsUp(renamed)).toEqual([]);
});

test('from a subfolder of an oddly named project, agents work at its top, on a brief of any length', async () => {
  const project = bareProject("Bo's #{shop} $x;").write(
    'src/plan.md',
    `- Sell\n${'  Mind the fares.\n'.repeat(1200)}`,
  );
  project.ok('up', ...PAIR, '--plan', 'plan.md', '--detach', { cwd: project.path('src') });
  const ada = await started(project, 'ada');
  expect(ada.cwd).toBe(project.root);
  expect(fs.readFileSync(/Read all of it first, in (.*)/.exec(ada.prompt)[1], 'utf8').length).toBeGreaterThan(
    20_000,
  );
  expect(project.has('.popcorn-xp/Bo-s-shop-x')).toBe(true);
});

test.each([
  ['', ['--sandbox', 'workspace-write', '--add-dir']],
  ['sandbox_mode = "workspace-write"', ['--add-dir']],
  ["sandbox_mode = 'read-only'", []],
])('in a linked worktree, Codex with the settings %j is given %j', async (config, flags) => {
  const project = bareProject().write('../home/.codex/config.toml', config);
  const linked = project.path('../linked');
  project.git('worktree', 'add', '-q', linked);
  project.ok('up', 'ferry', '--agent', 'bo=codex', '--detach', { cwd: linked });
  const opened = flags.length > 0 ? [...flags, project.path('.popcorn-xp')] : [];
  expect(await started(project, 'bo')).toMatchObject({ cwd: linked, args: ['--no-daemon', ...opened, '--'] });
  expect(project.has(TEAM) && project.has('../linked/.codex')).toBe(true);
  expect(project.git('-C', linked, 'status', '--porcelain')).toBe('');
});

test("seven agents all get a pane, whatever the user's tmux options", () => {
  const project = bareProject();
  tmuxOf(project).run('set-option', '-t', 'test', 'destroy-unattached', 'off');
  for (const option of ['destroy-unattached on', 'base-index 1', 'remain-on-exit on']) {
    tmuxOf(project).run('set-option', '-g', ...option.split(' '));
  }
  project.ok('up', 'ferry', '--agent', [...'abcdefg'].map((name) => `${name}=claude`).join(), '--detach');
  expect(partsUp(project)).toHaveLength(9);
});

test('what is refused leaves nothing behind', () => {
  const project = bareProject();
  const refused = (...args) => project.refused('up', 'ferry', '--detach', ...args);
  expect(refused('--agent', 'ada')).toContain('is not NAME=CLIENT');
  expect(refused('--agent', 'ada=aider')).toContain('copilot and gemini, and not aider');
  expect(refused('--agent', 'ada=claude:--yolo')).toContain('not the name of a model');
  expect(refused('--agent', 'lead=claude')).toContain('cannot be named lead');
  expect(refused('--agent', 'ada=claude,Ada=codex')).toContain('named twice');
  expect(refused(...PAIR, '--plan', 'missing.md')).toContain('Cannot read missing.md');
  expect(project.run('up').stderr).toContain('--agent craftsman=claude --agent expert=codex');
  project.write('.codex/hooks.json', '{');
  expect(refused(...PAIR)).toContain('.codex/hooks.json:1');
  fs.rmSync(join(project.env.PATH, 'codex'));
  expect(refused(...PAIR)).toContain('npm install -g @openai/codex');
  expect(tmuxOf(project).panes()).toHaveLength(1);
  const noTmux = withStandIns(new Project());
  fs.rmSync(join(noTmux.env.PATH, 'tmux'));
  expect(noTmux.refused('up', ...PAIR)).toContain('tmux 3.2 or later');
  for (const { env, root } of [project, noTmux]) {
    expect(fs.existsSync(join(env.HOME, '.local')) || fs.existsSync(join(root, '.popcorn-xp'))).toBe(false);
  }
});

test('a second team in the same worktree waits until the first is down, and a closed one is not started', async () => {
  const { project } = await runningPair();
  expect(project.run('up', 'other', ...PAIR).stderr).toMatch(/Team ferry is up in .*--branch NAME/);
  project.ok('down');
  project.write(`${TEAM}/.closed.json`, {});
  expect(project.run('up', 'ferry').stderr).toContain('Team ferry is closed');
  expect(project.run('up').stderr).toMatch(/add one of:\n {2}--agent ada=claude --agent bo=codex\n/);
});

test('outside tmux it offers the clients found, and takes over the terminal until the lead detaches', async () => {
  const project = bareProject();
  const tmux = tmuxOf(project);
  // The test's server is made the default one.
  const sockets = join(project.env.TMUX_TMPDIR, `tmux-${process.getuid()}`);
  fs.mkdirSync(sockets, { mode: 0o700 });
  fs.symlinkSync(tmux.socket, join(sockets, 'default'));
  delete project.env.TMUX;
  const terminal = new Terminal(project, ['up', 'ferry'], { size: [160, 40] });
  await terminal.shows(
    '1  craftsman=claude, expert=codex',
    '3  craftsman=codex, expert=codex',
    'Type a number',
  );
  await terminal.type('2', 'enter').shows(/Claude Code may now run .* without asking\s*$/);
  // No key is pressed, and tmux draws what the panes print after it has attached.
  await terminal.shows('craftsman · claude', 'expert · claude', 'No driver');
  tmux.run('detach-client', '-s', 'popcorn-ferry');
  expect(await terminal.exited).toBe(0);
  expect(terminal.screen).toContain('Team ferry is up');
});

test('on a small terminal the console has a window to itself, and an agent says how to get back', async () => {
  const { project } = await runningPair();
  const tmux = tmuxOf(project);
  const terminal = new Terminal(project, [], {
    program: ['tmux', '-u', '-S', tmux.socket, 'attach', '-t', 'popcorn-ferry'],
    env: { TMUX: '' },
    size: [80, 24],
  });
  await terminal.shows(/\[project\/ferry\] 0:console\* 1:ada +2:bo/, 'Needs you');
  tmux.run('select-window', '-t', 'popcorn-ferry:bo');
  await terminal.shows('bo · codex · back to the console: C-b 0');
});

test('inside tmux it switches to the team, and down brings the lead back', async () => {
  const project = bareProject();
  const tmux = tmuxOf(project);
  const terminal = new Terminal(project, [], {
    program: ['tmux', '-u', '-S', tmux.socket, 'attach'],
    env: { TMUX: '' },
  });
  await terminal.shows('[test]');
  tmux.open(['node', POPCORN, 'up', 'ferry', ...PAIR]);
  await terminal.shows(/Claude Code may now run .* without asking\s*$/, 'ada · claude', 'bo · codex');
  project.ok('down', '--force');
  await terminal.shows('Team ferry is up');
});
