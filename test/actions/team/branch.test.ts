import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { takeBack } from '../../../src/actions/take-back.ts';
import { openBranch } from '../../../src/actions/team/branch.ts';
import { mergeTeam } from '../../../src/actions/team/merge.ts';
import { processInfo } from '../../../src/platform/process-table.ts';
import { initTeam } from '../../../src/protocols/pairing/operations/init.ts';
import { commitWorktree } from '../../../src/protocols/pairing/own-branch.ts';
import { Project } from '../../support/project.ts';
import { bareProject, PAIR, partsUp, started } from '../../support/team.ts';

/** The team `tax` on a branch of its own, made in this process and with no panes. */
async function branchTeam(verify) {
  const project = new Project().initGit();
  for (const name of Object.keys(process.env).filter((each) => /^(XDG|GIT)_/.test(each))) vi.stubEnv(name);
  for (const [name, value] of Object.entries(project.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const { root } = project;
  const folder = await openBranch({ root, checkout: root }, 'tax', 'work/tax');
  await initTeam(root, { name: 'tax', worktree: folder, hasOwnBranch: true });
  if (verify) project.run('verify', '--run', verify, { cwd: folder });
  const write = (path, text, mode) => fs.writeFileSync(join(folder, path), text, { mode });
  return { project, team: { root, team: 'tax' }, folder, write };
}

test('two teams with the same agents run at once, each on its branch, and end one by one', async () => {
  const project = bareProject();
  project.ok('up', 'ferry', ...PAIR, '--detach');
  await started(project, 'ada');
  const said = project.ok('up', '--branch', 'work/tax', ...PAIR, '--args', 'ada=--note "a b"', '--detach');
  const ada = await started(project, 'ada', 2);
  expect(said).toContain(`Started team tax on work/tax, in ${ada.cwd}.`);
  expect(ada.args).toEqual(['--add-dir', project.path('.popcorn-xp'), '--note', 'a b', '--']);
  expect(project.status()).toMatchObject({ team: 'ferry', branch: 'main' });
  expect(project.status({ cwd: ada.cwd })).toMatchObject({ team: 'tax', branch: 'work/tax' });
  expect(project.git('status', '--porcelain')).toBe('');

  const refused = (...args) => project.run(...args).stderr;
  expect(refused('up', 'ferry', '--branch', 'other')).toContain('Team ferry works in');
  expect(refused('up', 'new', '--branch', 'main', ...PAIR)).toContain('main is checked out in');
  expect(refused('up', 'new', '--branch', 'a..b', ...PAIR)).toContain('cannot be the name');
  expect(refused('up', '--args', 'cy=-x')).toContain('the team has ada and bo');
  expect(refused('up', '--args', 'ada=--note "a')).toContain('not closed');

  expect(project.ok('down', '--force')).toContain('Team ferry is down');
  expect(partsUp(project)).toHaveLength(4);
  expect(refused('down', '--force')).toContain('End tax with');
  project.ok('restart', 'ada', '--team', 'tax');
  expect(await started(project, 'ada', 3)).toMatchObject({
    cwd: ada.cwd,
    args: expect.arrayContaining(['a b']),
  });
  expect(project.ok('down', '--force', { cwd: ada.cwd })).toContain('popcorn up tax resumes it');
});

test("a team's commit leaves out new credentials and recordings", async () => {
  const { project, team, write } = await branchTeam();
  write('.env', 'KEY=hush\n');
  write('.env.example', 'KEY=\n');
  write('session.jsonl', '{"format":"popcorn-recording","version":1}\n');
  await commitWorktree(team, 'Name the key');
  expect(project.git('ls-tree', '--name-only', 'work/tax')).toBe('.env.example\nREADME.md');
});

test('new work does not land in a team that runs on a branch, and down ends or names what a client started', async () => {
  const project = bareProject();
  const pids = project.path('../pids');
  // Each server has a session of its own, and the second has lost its parent too.
  const serve = `const { pid } = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
    require('fs').appendFileSync('${pids}', pid + '\\n');`;
  project.write('../serve.cjs', `${serve} if (process.argv[2]) process.exit();`);
  const script = `#!/bin/sh\n[ "$1" = --version ] && exit\nnode ${project.base}/serve.cjs away\nexec node ${project.base}/serve.cjs\n`;
  fs.writeFileSync(join(project.env.PATH, 'claude'), script);
  project.ok('up', '--branch', 'tax', '--agent', 'ada=claude', '--detach');
  await expect.poll(() => project.read('../pids')).toMatch(/\n.+\n/);
  const [orphan, child] = project.read('../pids').split('\n').map(Number);
  onTestFinished(() => process.kill(orphan));

  expect(project.ok('up', '--agent', 'bo=codex', '--detach')).toContain('Started team project in');
  expect(project.ok('down', '--team', 'tax', '--force')).toContain(
    `still run: sleep 600 (process ${orphan}).`,
  );
  expect(processInfo(child)?.isZombie ?? true).toBe(true);
});

test("a team's worktree is committed without a sandbox's placeholders, and merged once the result is verified", async () => {
  const { project, team, folder, write } = await branchTeam('test ! -f clash');
  write('tax.js', 'export {};\n');
  await expect(mergeTeam(team)).rejects.toThrow('uncommitted changes: tax.js');
  write('.bashrc', '', 0o444);
  await commitWorktree(team, 'Add the tax');
  fs.rmSync(join(folder, '.bashrc'));
  expect(project.git('-C', folder, 'status', '--porcelain')).toBe('');

  project.write('clash', '').commit('Clash');
  await expect(mergeTeam(team)).rejects.toThrow('main was not moved');
  project.git('revert', '--no-edit', 'HEAD');
  expect(await mergeTeam(team)).toMatch(
    /^Merged work\/tax into main as \w+\. Its worktree and branch were removed/,
  );
  expect(project.git('ls-files')).toBe('README.md\ntax.js');
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(fs.existsSync(folder)).toBe(false);
  expect(project.status()).toMatchObject({ team: 'tax', branch: 'work/tax' });
});

test('a conflict merges nothing, and says how to resolve it', async () => {
  const { project, team, folder, write } = await branchTeam();
  write('README.md', 'Taxed.\n');
  await commitWorktree(team, 'Say so');
  project.write('README.md', 'Untaxed.\n').commit('Deny it');
  await expect(mergeTeam(team)).rejects.toThrow(`cd ${folder} && git merge main`);
  expect(project.read('README.md')).toBe('Untaxed.\n');
});

test("what was approved is committed in the driver's words, and nothing is left uncommitted", async () => {
  const { project, folder, write } = await branchTeam();
  const run = (...words) => project.ok(...words, { cwd: folder });
  run('assign', '--title', 'Add tax', '--driver', 'ada', '--navigator', 'bo', '--files', 'tax.txt');
  write('tax.txt', 'a fifth\n');
  run('pair', '--as', 'ada', 'submit', 'Add the tax\n\nIt is a tenth.');
  run('pair', '--as', 'ada', 'submit', 'Add the tax\n\nIt is a fifth.');
  expect(project.git('log', '--format=%s', 'work/tax')).toBe('Start');
  run('pair', '--as', 'bo', 'diff');
  expect(run('pair', '--as', 'bo', 'approve')).toContain('popcorn commits it');
  expect(project.git('log', '-1', '--format=%B', 'work/tax')).toBe('Add the tax\n\nIt is a fifth.');
  expect(project.git('show', 'work/tax:tax.txt')).toBe('a fifth');
  expect(project.has('.popcorn-xp/tax/.uncommitted.json')).toBe(false);
});

test("a task is taken back on the team's branch, and the lead's checkout stays as it is", async () => {
  const { project, team, folder, write } = await branchTeam();
  const run = (...words) => project.ok(...words, { cwd: folder });
  run('assign', '--title', 'Add tax', '--driver', 'ada', '--navigator', 'bo', '--files', 'tax.txt');
  write('tax.txt', 'a fifth\n');
  run('pair', '--as', 'ada', 'submit', 'Add the tax');
  run('pair', '--as', 'bo', 'diff');
  run('pair', '--as', 'bo', 'approve');
  expect(await takeBack(team, 'T1', { reason: 'Too dear' })).toContain('reverts 1 commit');
  expect(project.git('log', '--format=%s', 'work/tax')).toMatch(/^.*T1: Add tax\nAdd the tax\nStart$/);
  expect(project.git('diff', 'main', 'work/tax')).toBe('');
  expect(project.git('-C', folder, 'status', '--porcelain')).toBe('');
  expect(project.git('log', '--format=%s', 'main')).toBe('Start');
  expect(run('export', '--summary', '-o', '-')).toMatch(/T1: Taken back in \w+: Too dear/);
});
