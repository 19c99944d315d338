import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runDetached } from '../../../src/protocols/loop/detached.ts';
import { running } from '../../support/project.ts';
import { codes, isRunning, LoopProject, SPEC } from './support.ts';

/** Shell that notes its process ID and waits until the test makes the file `go`, or removes the project. */
function waitForGo({ base }) {
  return `echo $$ >> ${base}/pids; while test -d ${base} && test ! -f ${base}/go; do sleep 0.05; done`;
}

test('a run ends at its time limit', () => {
  const project = new LoopProject({ spec: 'sleep 1000' });
  expect(project.run(...project.startArgs('greet', '--time-limit', '0.001'))).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('reached its time limit of 0.001 minutes'),
  });
});

test('a run that is stopped loses its whole process tree, even what ignores signals or has left the group', async () => {
  const project = new LoopProject();
  const runaway = `const { pid } = require("child_process").spawn("sleep", ["100"], { detached: true }); console.log(String(pid))`;
  project.script({
    spec: `trap '' TERM; pids=${project.base}/pids; sleep 100 & echo $! >> $pids; node -e '${runaway}' >> $pids & wait`,
  });
  const runner = project.start(...project.startArgs());
  await expect.poll(() => project.pids(2)).toBeTruthy();
  runner.child.kill('SIGTERM');
  expect(await runner.exited).toBe(1);
  await expect.poll(() => project.pids(2).filter(isRunning)).toEqual([]);
});

test('a failing or idle executor fails the loop with its cause, and it can be resumed', () => {
  const project = new LoopProject({ spec: 'echo "out of credit" >&2; exit 3' });
  expect(project.run(...project.startArgs()).exit).toBe(1);
  expect(project.status().attention[0].text).toContain('exited with 3; its last output was "out of credit"');
  expect(project.refused('loop', 'approve', 'greet')).toContain('nothing to approve');

  expect(project.run('loop', 'resume', 'greet', '--run', 'true')).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('the spec run changed nothing'),
  });
  fs.writeFileSync(project.inWorktree(project.shown().documents.spec), SPEC);
  expect(project.ok('loop', 'resume', 'greet', '--review')).toContain('awaits your spec review');
});

test('a killed runner takes its executor along, and resuming keeps its work and judges its git use', async () => {
  const project = new LoopProject();
  project.script({ spec: `echo Done > "$POPCORN_OUTPUT"; git add -A; echo working; ${waitForGo(project)}` });
  const runner = project.start(...project.startArgs());
  await expect.poll(() => runner.stderr).toContain('  working');
  await expect.poll(() => project.pids(1)).toBeTruthy();
  expect(project.loop()).toMatchObject({
    state: 'running',
    texts: { log: expect.stringContaining('working') },
  });
  expect(project.refused('loop', 'resume', 'greet')).toContain(`running in process ${runner.child.pid}`);

  runner.child.kill('SIGKILL');
  await expect.poll(() => isRunning(project.pids(1)[0])).toBe(false);
  expect(project.status().loops).toMatchObject([
    { state: 'failed', reason: expect.stringContaining('interrupted') },
  ]);
  project.script({ spec: 'true' });
  project.ok('loop', 'resume', 'greet');
  expect(project.shown().state).toBe('review');
  expect(codes(project.shown())).toEqual(['CRITICAL git_use']);
});

test('a merge that is interrupted before or after the main branch moves is resumed, and lands once', async () => {
  const project = new LoopProject();
  project
    .write('../go', '')
    .reach('merge', '--verify', `test -f ${project.base}/go || { ${waitForGo(project)}; }`);
  project.configure({ loop: { postMerge: waitForGo(project).replace('/go', '/go-on') } });
  fs.rmSync(project.path('../go'));

  const verifying = project.start('loop', 'merge', 'greet');
  await expect.poll(() => project.pids(1)).toBeTruthy();
  verifying.child.kill('SIGINT');
  expect(await verifying.exited).toBe(1);
  expect(project.has('greeting.txt')).toBe(false);

  project.write('../go', '');
  const finishing = project.start('loop', 'resume', 'greet');
  await expect.poll(() => project.pids(2)).toBeTruthy();
  finishing.child.kill('SIGKILL');
  await finishing.exited;
  expect(project.refused('loop', 'abort', 'greet')).toContain('already on main');

  project.git('worktree', 'add', '--detach', `${project.shown().worktree}+merge`);
  project.write('../go-on', '').ok('loop', 'resume', 'greet');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(project.git('log', '--merges', '--format=%s')).toBe('Merge loop greet: Say hello');
  expect(project.loop()).toMatchObject({
    state: 'done',
    texts: { retro: expect.stringContaining('merged into main') },
  });
});

test('two loops run side by side, and aborting one stops it and keeps its work on the branch', async () => {
  const project = new LoopProject();
  project.script({ spec: `echo Half > "$POPCORN_OUTPUT"; ${waitForGo(project)}` });
  project.start(...project.startArgs('greet'));
  await expect.poll(() => project.pids(1)).toBeTruthy();
  const other = project.start(...project.startArgs('other'));
  await expect.poll(() => project.pids(2)).toBeTruthy();

  project.ok('loop', 'abort', 'greet');
  expect(project.pids(2).map(isRunning)).toEqual([false, true]);
  const { documents, worktree } = project.shown();
  expect(project.git('show', `popcorn/greet:${documents.spec}`)).toBe('Half');
  expect(fs.existsSync(worktree)).toBe(false);
  project.write('../go', '');
  expect(await other.exited).toBe(0);
  expect(project.ok('loop', 'list')).toMatch(/greet +spec +aborted.*\nother +spec +review/);
});

test('a loop whose worktree was removed by hand says so, and can still be aborted', () => {
  const project = new LoopProject().reach('spec');
  fs.rmSync(project.shown().worktree, { recursive: true });
  expect(project.refused('loop', 'approve', 'greet')).toContain('has been removed');
  project.ok('loop', 'abort', 'greet');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
});

test('a detached step outlives the process group that asked for it', async () => {
  const project = new LoopProject();
  project.script({ spec: `${waitForGo(project)}; echo still here; echo Done > "$POPCORN_OUTPUT"` });
  const { buildSync } = await import('esbuild');
  const source = join(import.meta.dirname, '../../../src/protocols/loop/detached.ts');
  const [{ text }] = buildSync({
    stdin: {
      contents: `require(${JSON.stringify(source)}).runDetached(process.cwd(), process.argv.slice(2)).then(() => { console.log('accepted'); process.stdin.resume(); })`,
      resolveDir: import.meta.dirname,
    },
    define: { 'import.meta.dirname': JSON.stringify(import.meta.dirname) },
    bundle: true,
    platform: 'node',
    write: false,
  }).outputFiles;
  project.write('../console.cjs', text);
  const options = { cwd: project.root, env: project.env, detached: true };
  const caller = running(
    spawn(process.execPath, ['../console.cjs', ...project.startArgs().slice(1)], options),
  );

  await expect.poll(() => caller.stdout).toBe('accepted\n');
  expect(project.shown().state).toBe('running');
  process.kill(-caller.child.pid, 'SIGHUP');
  await caller.exited;
  project.write('../go', '');
  await expect.poll(() => project.loop().state).toBe('review');
});

test("a detached step that is refused throws the command's own message", async () => {
  const project = new LoopProject();
  for (const name of ['XDG_STATE_HOME', 'XDG_CONFIG_HOME']) vi.stubEnv(name, project.env.HOME);
  onTestFinished(() => vi.unstubAllEnvs());
  await expect(runDetached(project.root, ['approve', 'nothing'])).rejects.toMatchObject({
    exitCode: 2,
    message: expect.stringMatching(/^This project has no loop named nothing/),
  });
  await expect(runDetached(project.root, ['reject', 'nothing'])).rejects.toThrow(
    /required option '--feedback/,
  );
});
