import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { edit, subagent } from '../support/hook-events.ts';
import { pairProject, Project } from '../support/project.ts';

test.each([
  ['claude', '.claude/settings.local.json'],
  ['codex', '.codex/hooks.json'],
])('installing for %s is idempotent, and removing restores the file', (client, path) => {
  const theirs = `${JSON.stringify({ zeta: 1, hooks: { Stop: [{ hooks: [{ type: 'command', command: 'say done' }] }] }, alpha: [] }, null, '\t')}\n`;
  const project = new Project().write(path, theirs);
  expect(project.ok('hooks', 'install', client)).toContain(client === 'codex' ? '/hooks' : 'Installed');
  const installed = project.read(path);
  expect(JSON.parse(installed).hooks.Stop.map(({ hooks }) => hooks[0].command)).toEqual([
    'say done',
    expect.stringMatching(`hook ${client}$`),
  ]);
  project.ok('hooks', 'install', client);
  expect(project.read(path)).toBe(installed);
  project.ok('hooks', 'remove', client);
  expect(project.read(path)).toBe(theirs);
});

test.each(['{ "hooks": ', '[]', '{"hooks": {"Stop": 3}}'])(
  'settings of %j are refused and left alone',
  (text) => {
    expect(
      new Project().write('.claude/settings.local.json', text).refused('hooks', 'install', 'claude'),
    ).toContain('settings.local.json:1');
  },
);

test('the installed command works with no PATH, and doctor says when it fired', () => {
  const project = pairProject();
  project.ok('hooks', 'install', 'claude');
  expect(project.ok('doctor')).toMatch(/claude: installed; never fired\nhooks for codex: not installed/);
  const { command } = project.json('.claude/settings.local.json').hooks.PreToolUse[0].hooks[0];
  const input = JSON.stringify({ ...edit(project, 'a.ts'), ...subagent('bo'), cwd: project.root });
  expect(
    spawnSync('/bin/sh', ['-c', command], { cwd: project.base, env: { HOME: project.env.HOME }, input })
      .status,
  ).toBe(2);
  expect(project.ok('doctor')).toMatch(/claude: installed; last fired \d+s ago/);
});
