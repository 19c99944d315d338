import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { POPCORN, teamProject } from '../support/project.ts';
import { bareProject, started } from '../support/team.ts';

const CLAUDE = '.claude/settings.local.json';
const launcherOf = (project) => join(project.env.HOME, '.local/state/popcorn/bin/popcorn');
const broken = (project) => project.status().attention.filter(({ kind }) => kind === 'hooks_broken');
const rewrite = (path, from, to) =>
  fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replaceAll(from, to));

function installed() {
  const project = teamProject();
  project.ok('hooks', 'install', 'claude');
  return project;
}

test.each([
  ['is gone', (project) => fs.rmSync(launcherOf(project))],
  ['is not executable', (project) => fs.chmodSync(launcherOf(project), 0o644)],
  ['has been overwritten', (project) => fs.writeFileSync(launcherOf(project), 'Notes\n')],
  ['/old/popcorn.cjs is gone', (project) => rewrite(launcherOf(project), POPCORN, '/old/popcorn.cjs')],
  [
    '/old/node is gone',
    (project) => rewrite(project.path(CLAUDE), launcherOf(project), `/old/node ${POPCORN}`),
  ],
])('hooks of which something %s need the lead, fail doctor, and are repaired', (cause, damage) => {
  const project = installed();
  const entries = project.read(CLAUDE);
  damage(project);
  expect(broken(project)).toMatchObject([{ text: expect.stringContaining(cause) }]);
  expect(project.run('doctor')).toMatchObject({ exit: 1, stdout: expect.stringContaining(cause) });
  project.ok('doctor', '--fix');
  expect(broken(project)).toEqual([]);
  expect(project.read(CLAUDE)).toBe(entries);
});

test.each([
  ['disableAllHooks', '{ "disableAllHooks": true,'],
  ['a comment', '{ // Mine'],
])('settings with %s are for the user to edit', (cause, start) => {
  const project = installed();
  project.write(CLAUDE, project.read(CLAUDE).replace('{', start));
  expect(broken(project)).toMatchObject([{ text: expect.stringContaining(cause) }]);
  expect(project.run('doctor', '--fix')).toMatchObject({
    exit: 1,
    stdout: expect.stringContaining('--fix cannot'),
  });
});

test.for([
  ['claude', 'settings.json', '{"disableAllHooks": true}', 'disableAllHooks'],
  ['codex', 'config.toml', '[features]\nhooks = false\n', 'features.hooks to false'],
])("hooks that %s's own settings switch off are broken", ([client, name, text, setting]) => {
  const project = installed().write(`../home/.${client}/${name}`, text);
  project.ok('hooks', 'install', client);
  expect(broken(project)).toMatchObject([{ text: expect.stringContaining(`/${name} sets ${setting}`) }]);
});

test('an agent that works while its client skips the hooks needs the lead', async () => {
  const project = bareProject();
  project.ok('up', 'ferry', '--agent', 'bo=codex', '--detach', { env: { STAND_IN_FAULT: 'untrusting' } });
  await started(project, 'bo');
  expect(broken(project)).toEqual([]);
  project.session('log', 'bo: reading', { env: { POPCORN_AGENT: 'bo' }, minutesLater: 0.05 });
  await expect
    .poll(() => broken(project))
    .toMatchObject([{ text: expect.stringContaining('trust them with /hooks') }]);
});

test("the reference's hooks beside ours get a warning", () => {
  const project = installed().write('.claude/settings.json', { enabledPlugins: { 'popcorn-xp@shop': true } });
  expect(project.ok('doctor')).toContain('each edit is logged twice');
});
