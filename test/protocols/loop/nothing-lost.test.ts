import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findProgram, Project } from '../../support/project.ts';
import { codes, LoopProject } from './support.ts';

const HELLO = 'echo hello > greeting.txt';
const FILE_URLS = '-c protocol.file.allow=always';

function withSubmodule(stages) {
  const project = new LoopProject(stages);
  const library = new Project('library', project).initGit();
  project.git(...FILE_URLS.split(' '), 'submodule', 'add', '-q', library.root, 'lib');
  project.commit('Add the library');
  return project;
}

const CHECK_OUT = `git ${FILE_URLS} clone -q "$(git config -f .gitmodules submodule.lib.url)" lib`;

test.each([
  ['a file in its empty folder', 'echo work > lib/README.md', 'changes to README.md'],
  ['an edit', `${CHECK_OUT}; echo work > lib/README.md`, 'changes to README.md'],
  ['a commit', `${CHECK_OUT}; echo work > lib/README.md; git -C lib commit -qam Mine`, 'never pushed'],
])('%s in a submodule blocks QA, and outlives an abort', (_, work, said) => {
  const project = withSubmodule({ build: `${HELLO}; ${work}` }).reach('qa');
  expect(project.refused('loop', 'approve', 'greet')).toContain(said);
  expect(project.ok('loop', 'abort', 'greet')).toContain('was kept, because the submodule lib');
  expect(fs.readFileSync(project.inWorktree('lib/README.md'), 'utf8')).toBe('work\n');
  project.git('checkout', '-q', 'popcorn/greet');
  expect(project.read('greeting.txt')).toBe('hello\n');
});

test.each([true, false])('a merge keeps the worktree only if its submodule has work (%s)', (hasWork) => {
  const project = withSubmodule().reach(
    'merge',
    '--verify',
    `test -e lib/.git || ${CHECK_OUT}; touch lib/built`,
  );
  if (hasWork) fs.writeFileSync(project.inWorktree('lib/README.md'), 'late\n');
  project.ok('loop', 'merge', 'greet');
  expect(fs.existsSync(project.shown().worktree)).toBe(hasWork);
});

test('ignored files are set aside, unless the verification or a package manager made them', () => {
  const build = `${HELLO}; mkdir -p out node_modules; echo mine > out/notes; touch node_modules/a`;
  const project = new LoopProject({ build });
  project.write('.gitignore', 'out\nnode_modules\n').commit('Ignore');
  project.reach('qa', '--verify', 'mkdir -p out; sleep 0.05; touch out/built');
  expect(project.shown().findings).toMatchObject([
    { code: 'ignored', text: expect.stringContaining('out/notes,') },
  ]);
  project.ok('loop', 'approve', 'greet');
  expect(project.ok('loop', 'merge', 'greet')).toContain('keeps 1 file that git ignores');
  expect(fs.readdirSync(`${project.shown().worktree}+ignored`, { recursive: true })).toEqual([
    'out',
    'out/notes',
  ]);
});

test.each(['qa', 'merge'])('a commit dropped from main at the %s gate has to be reviewed', (gate) => {
  const project = new LoopProject();
  project.write('.env', 'SECRET=1\n').commit('Oops');
  project.reach(gate);
  project.git('reset', '-q', '--hard', 'HEAD~1');
  expect(project.run('loop', gate === 'qa' ? 'approve' : 'merge', 'greet').exit).toBe(2);
  const loop = project.loop();
  expect(loop).toMatchObject({ gate: 'qa', texts: { diff: expect.stringContaining('b/.env') } });
  expect(loop.findings).toMatchObject([{ code: 'commits', text: expect.stringContaining('Oops') }]);
  expect(project.has('.env')).toBe(false);
});

function changingLoop() {
  const build = `${HELLO}; echo more >> README.md; rm old.txt; mkdir new; echo new > new/a.txt`;
  const project = new LoopProject({ build });
  project.write('old.txt', 'old\n').commit('Add');
  return project.reach('merge', '--allow-delete', 'old.txt');
}

function expectUntouched(project) {
  expect(project.git('status', '--porcelain')).toBe('');
  expect([project.has('new'), project.git('log', '-1', '--format=%s')]).toEqual([false, 'Add']);
}

/** Puts a git on the PATH that runs `script` in place of the move of the main branch. */
function breakFastForward(project, script) {
  fs.rmSync(join(project.base, 'bin/git'));
  project.install('git', `case "$*" in *--ff-only*) ${script};; esac; exec ${findProgram('git')} "$@"`);
}

const HALF_WRITTEN = 'rm old.txt; mkdir new; printf ne > new/a.txt; printf "A scr" > README.md';

test('a merge that cannot move the branch puts the files and the index back', () => {
  const project = changingLoop();
  project.write('.git/refs/heads/main.lock', '');
  expect(project.run('loop', 'merge', 'greet')).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('main and its files are as they were'),
  });
  expectUntouched(project);
  fs.rmSync(project.path('.git/refs/heads/main.lock'));
  project.ok('loop', 'merge', 'greet');
});

test('a merge that runs out of room leaves no cut file', () => {
  const project = changingLoop();
  breakFastForward(project, `${HALF_WRITTEN}; echo 'No space left on device' >&2; exit 1`);
  expect(project.run('loop', 'merge', 'greet').exit).toBe(1);
  expectUntouched(project);
});

test('a merge that was killed halfway is undone by the next step, which spares what was typed since', () => {
  const project = changingLoop();
  breakFastForward(project, `${HALF_WRITTEN}; kill -9 $PPID; exit 1`);
  project.run('loop', 'merge', 'greet');
  project.write('greeting.txt', 'typed since\n');
  project.ok('loop', 'abort', 'greet');
  expect(project.read('greeting.txt')).toBe('typed since\n');
  fs.rmSync(project.path('greeting.txt'));
  expectUntouched(project);
});

test('a loop merges into the branch of the worktree in which it was started', () => {
  const project = new LoopProject();
  const cwd = join(project.base, 'staging');
  project.git('worktree', 'add', '-q', '-b', 'dev', cwd);
  expect(project.ok(...project.startArgs(), { cwd })).toMatch(/merges into +dev/);
  for (const step of ['approve', 'approve', 'approve', 'merge']) project.ok('loop', step, 'greet');
  expect([project.has('greeting.txt'), project.has('../staging/greeting.txt')]).toEqual([false, true]);
});

test('a loop follows a renamed project, and not a copy of it', () => {
  const project = new LoopProject().reach('plan');
  fs.cpSync(project.root, join(project.base, 'copy'), { recursive: true });
  expect(project.run('loop', 'approve', 'greet', '--dir', '../copy').stderr).toContain('has no record');
  const renamed = join(project.base, 'renamed');
  fs.renameSync(project.root, renamed);
  project.root = renamed;
  for (const step of ['approve', 'approve', 'merge']) project.ok('loop', step, 'greet');
  expect(project.read('greeting.txt')).toBe('hello\n');
  expect(project.loop()).toMatchObject({ state: 'done', reason: null, findings: [] });
});

test.each([[[]], [['--sparse-index']]])(
  'what a sparse checkout leaves out is not deleted (%j)',
  (options) => {
    const project = new LoopProject();
    project.write('src/a.txt', 'a\n').write('docs/adr/1.md', '# Be brief\nReally.\n').commit('Add');
    project.git('sparse-checkout', 'set', ...options, 'src');
    project.reach('qa');
    expect(codes(project.loop())).toEqual([]);
    expect(project.ok('loop', 'adr', 'greet', 'brief')).toContain('Really.');
    for (const step of ['approve', 'merge']) project.ok('loop', step, 'greet');
    expect(project.git('ls-tree', '-r', '--name-only', 'main')).toMatch(
      /adr\/1.md[^]*plans[^]*specs[^]*greeting/,
    );
  },
);

test("the clients' settings and the mailboxes do not block a merge, unless it would overwrite them", () => {
  const project = new LoopProject({ build: `${HELLO}; mkdir .codex; echo theirs > .codex/hooks.json` });
  project.reach('merge');
  for (const path of ['.claude/settings.local.json', '.codex/hooks.json', '.agents/comms/A.md']) {
    project.write(path, '{}');
  }
  expect(project.run('loop', 'merge', 'greet').stderr).toContain('uncommitted changes: .codex/hooks.json.');
  fs.rmSync(project.path('.codex/hooks.json'));
  project.ok('loop', 'merge', 'greet');
});
