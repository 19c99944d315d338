import { execFile, execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { edit, subagent } from '../support/hook-events.ts';
import { Project, REPOSITORY, TEAM } from '../support/project.ts';
import { Terminal } from '../support/terminal.ts';

/** A repository with this checkout's files, and with nothing installed or built. */
function freshClone(project) {
  const clone = new Project('clone', project);
  const listed = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: REPOSITORY,
    encoding: 'utf8',
  });
  for (const path of listed.split('\0').filter((each) => each && fs.existsSync(join(REPOSITORY, each)))) {
    fs.mkdirSync(dirname(clone.path(path)), { recursive: true });
    fs.copyFileSync(join(REPOSITORY, path), clone.path(path));
  }
  clone.git('init', '-q', '-b', 'main');
  clone.commit('The package');
  return clone;
}

/** npm needs the machine's own settings to reach its registry, but none of those of the run that started this test. */
async function npm(cwd, ...args) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(config_(local_prefix|prefix|global_prefix)|lifecycle|package)/.test(name),
    ),
  );
  return (await promisify(execFile)('npm', [...args, '--prefer-offline'], { cwd, env })).stdout;
}

const SOURCES = {
  'a tarball': async (clone) => [clone.path((await npm(clone.root, 'pack', '--silent')).trim())],
  'a git URL': async (clone) => ['--install-links', '--allow-git=all', `git+file://${clone.root}`],
};

test.each(Object.keys(SOURCES))('installed globally from %s, everything works', async (source) => {
  const project = new Project();
  const clone = freshClone(project);
  const prefix = join(project.base, 'a prefix');
  await npm(project.base, 'install', '--global', '--prefix', prefix, ...(await SOURCES[source](clone)));
  fs.rmSync(clone.root, { recursive: true });

  const popcorn = join(prefix, 'bin/popcorn');
  const run = (program, args, input) =>
    spawnSync(program, args, { cwd: project.root, env: project.env, encoding: 'utf8', input });
  for (const args of [
    ['init', 'ferry'],
    ['assign', '--driver', 'ada', '--navigator', 'bo'],
    ['hooks', 'install', 'claude'],
  ]) {
    expect(run(popcorn, args)).toMatchObject({ status: 0, stderr: '' });
  }
  expect(run(project.path(`${TEAM}/session`), ['log', 'ada: through the wrapper']).status).toBe(0);
  const { command } = project.json('.claude/settings.local.json').hooks.PreToolUse[0].hooks[0];
  expect(
    run('/bin/sh', ['-c', command], JSON.stringify({ ...edit(project, 'a.ts'), ...subagent('bo') })).stderr,
  ).toContain('only the driver edits');

  await new Terminal(project, ['--theme', 'light'], { program: [popcorn] }).shows('through the wrapper');
  await (await new Terminal(project, ['demo'], { program: [popcorn] }).shows('Driver · craftsman')).type('q')
    .exited;
  const installed = join(prefix, 'lib/node_modules/popcorn-console');
  expect(run(popcorn, ['export', join(installed, 'recordings/demo.jsonl'), '-o', 'demo.html']).status).toBe(
    0,
  );
  expect(fs.readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
    /^asciinema-player [^]*^ink [^]*^react /m,
  );
  expect(fs.existsSync(join(installed, 'LICENSE'))).toBe(true);
});
