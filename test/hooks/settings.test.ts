import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { edit, subagent } from '../support/hook-events.ts';
import { pairProject, POPCORN, Project, TEAM } from '../support/project.ts';

const CLAUDE = '.claude/settings.local.json';
const CODEX = '.codex/hooks.json';
const SAY_DONE = { hooks: [{ type: 'command', command: 'say done' }] };

const launcherOf = (project) => join(project.env.HOME, '.local/state/popcorn/bin/popcorn');
const agentLauncherOf = (project) =>
  /^Bash\((.*) session \*\)$/m.exec(project.json(CLAUDE).permissions.allow.join('\n'))[1];
const shell = (project, line, options) =>
  spawnSync('/bin/sh', ['-c', line], { cwd: project.base, env: project.env, encoding: 'utf8', ...options });

test.each([
  ['claude', CLAUDE, '\t', '\n'],
  ['claude', CLAUDE, '    ', '\r\n'],
  ['codex', CODEX, '  ', '\n'],
])('installing for %s is idempotent, and removing restores the file', (client, path, indent, lineEnd) => {
  const settings = { zeta: 1, hooks: { Stop: [SAY_DONE] }, permissions: { allow: ['Read'] }, alpha: [] };
  const theirs = `${JSON.stringify(settings, null, indent)}\n`
    .replace('"zeta": 1', '"zeta": 1.50')
    .replace('"alpha": []', '"alpha": [1,  "\\u00e9"]')
    .replace(/"hooks"/, `"beta": {},\n${indent}$&`)
    .replaceAll('\n', lineEnd);
  const project = new Project().write(path, theirs);
  expect(project.ok('hooks', 'install', client)).toContain(`Installed the hooks in ${project.path(path)}`);
  const installed = project.read(path);
  expect(JSON.parse(installed).hooks.Stop.map(({ hooks }) => hooks[0].command)).toEqual([
    'say done',
    `${launcherOf(project)} hook ${client}`,
  ]);
  expect(project.ok('hooks', 'install', client)).toContain('already');
  expect(project.read(path)).toBe(installed);
  project.ok('hooks', 'remove', client);
  expect(project.read(path)).toBe(theirs);
});

test.each(['{\n  // Mine\n  "model": "x"\n}', '{"permissions": {"allow": ["Read",]}}'])(
  'settings of %j, which a client would ignore, are refused with the cause',
  (text) => {
    const project = new Project().write(CLAUDE, text);
    expect(project.refused('hooks', 'install', 'claude')).toContain('a comment or a trailing comma');
  },
);

test.each(['{ "hooks": ', '[]', '{"hooks": {"Stop": 3}}', '{"permissions": {"allow": "all"}}'])(
  'settings of %j are refused and left alone',
  (text) => {
    const project = new Project().write(CLAUDE, text);
    expect(project.refused('hooks', 'install', 'claude')).toContain('settings.local.json:1');
    expect(fs.existsSync(launcherOf(project))).toBe(false);
  },
);

test("an earlier release's entries are replaced where they stand", () => {
  const released = { type: 'command', command: "/opt/node '/my tools/popcorn.cjs' hook codex", timeout: 10 };
  const shared = { hooks: [released, ...SAY_DONE.hooks] };
  const project = new Project().write(CODEX, { hooks: { Stop: [{ hooks: [released] }, SAY_DONE, shared] } });
  project.ok('hooks', 'install', 'codex');
  expect(project.json(CODEX).hooks.Stop).toEqual([
    { hooks: [{ type: 'command', command: `${launcherOf(project)} hook codex`, timeout: 10 }] },
    SAY_DONE,
    SAY_DONE,
  ]);
});

test('git status stays clean, and removing leaves no trace', () => {
  const project = new Project().initGit();
  const excludes = project.read('.git/info/exclude');
  for (const client of ['claude', 'codex']) project.ok('hooks', 'install', client);
  expect(project.git('status', '--porcelain')).toBe('');
  for (const client of ['claude', 'codex']) project.ok('hooks', 'remove', client);
  expect(fs.readdirSync(project.root).sort()).toEqual(['.git', 'README.md']);
  expect(project.read('.git/info/exclude')).toBe(excludes);
});

test('a settings file that git tracks gets a notice', () => {
  const project = new Project().write(CODEX, { hooks: { Stop: [SAY_DONE] } }).initGit();
  expect(project.ok('hooks', 'install', 'codex')).toContain(`Git tracks ${CODEX}`);
});

test('the installed command works with no PATH, and doctor says when it fired', () => {
  const project = pairProject();
  project.ok('hooks', 'install', 'claude');
  expect(project.ok('doctor')).toMatch(/claude: installed; never fired\nhooks for codex: not installed/);
  const { command } = project.json(CLAUDE).hooks.PreToolUse[0].hooks[0];
  const input = JSON.stringify({ ...edit(project, 'a.ts'), ...subagent('bo'), cwd: project.root });
  const { stdout, stderr } = shell(project, command, { env: { HOME: project.env.HOME }, input });
  expect(stdout + stderr).toContain('you are the navigator');
  expect(project.ok('doctor')).toMatch(/claude: installed; last fired \d+s ago/);
});

test('the launcher outlives the Node and the popcorn that wrote it', () => {
  const project = new Project();
  project.ok('hooks', 'install', 'claude');
  const launcher = launcherOf(project);
  const lose = (path) =>
    fs.writeFileSync(
      launcher,
      fs.readFileSync(launcher, 'utf8').replaceAll(` ${path} `, ' /gone ').replace(`=${path}`, '=/gone'),
    );
  lose(process.execPath);
  expect(shell(project, `${launcher} --version`).status).toBe(0);
  lose(POPCORN);
  expect(shell(project, `${launcher} --version`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('/gone is gone'),
  });
  fs.symlinkSync(POPCORN, join(project.env.PATH, 'popcorn'));
  expect(shell(project, `${launcher} --version`, { env: { PATH: '/nowhere' } }).status).toBe(0);
});

test("what agents may run works from any folder, and is nothing but the protocols' commands", () => {
  const project = pairProject();
  expect(project.ok('hooks', 'install', 'claude')).toContain('may now run pair, session, agent');
  expect(project.json(CLAUDE).permissions.allow.join()).not.toMatch(/comms (\*|sync)/);
  const launcher = agentLauncherOf(project);
  expect(shell(project, `${launcher} session --team ferry log 'ada: from outside'`).status).toBe(0);
  expect(project.read(`${TEAM}/LOG.md`)).toContain('from outside');
  expect(shell(project, `${launcher} agent status`).stdout).toContain('ada');
  for (const words of [
    'loop start x --run true',
    'verify --run true',
    '',
    'session --dir . status',
    "'session status'",
    "'comms post'",
  ]) {
    expect(shell(project, `${launcher} ${words}`).status, words).toBe(2);
  }
});

test('doctor repairs a wrapper whose script is gone, and leaves one that works', () => {
  const project = pairProject().write('bin/session', '#!/bin/sh\n');
  project.write(`${TEAM}/session`, `#!/bin/bash\nexec "${project.path('bin/session')}" "$@"\n`);
  project.ok('doctor');
  fs.rmSync(project.path('bin/session'));
  expect(project.ok('doctor', '--fix')).toContain('calls a script that is gone');
  expect(shell(project, `${project.path(TEAM)}/session status`).status).toBe(0);
});
