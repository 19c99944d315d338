import fs from 'node:fs';
import { expect, test } from 'vitest';
import { codes, LoopProject, SPEC } from './support.ts';

const WRITE_SPEC = `printf '${SPEC}' > "$POPCORN_OUTPUT"`;

test.each([
  ['git add -A', "worktree's index changed"],
  ['git add -A; git commit -qm mine', "worktree's branch and index changed"],
  ['git checkout -qb mine', "worktree's HEAD changed"],
  ['rm .git; git init -q', "worktree's .git pointer changed"],
])('%s is critical, and a rejection undoes it', (misdeed, said) => {
  const project = new LoopProject({ spec: `${WRITE_SPEC}; ${misdeed}` }).reach('spec');
  expect(project.refused('loop', 'approve', 'greet')).toContain(said);

  project.script({ spec: WRITE_SPEC });
  project.ok('loop', 'reject', 'greet', '--feedback', 'No git');
  const { findings, worktree } = project.shown();
  expect(findings).toEqual([]);
  expect(project.git('-C', worktree, 'status', '--short', '--branch')).toBe('## popcorn/greet\n?? docs/');
  expect(project.git('rev-parse', 'popcorn/greet')).toBe(project.git('rev-parse', 'main'));
});

test('a commit on main during a run is nothing, and neither is a look at the status', () => {
  const project = new LoopProject();
  project.script({
    spec: `${WRITE_SPEC}; touch README.md; git status; git -C ${project.root} commit --allow-empty -m Other`,
  });
  expect(project.reach('spec').shown().findings).toEqual([]);
});

test("a change to shared config is a warning, and only the user's own filters ever run", () => {
  const project = new LoopProject();
  const planted = `touch ${project.base}/planted`;
  project.git('config', 'filter.mine.clean', 'sed s/secret/hidden/');
  project.write('.gitattributes', '*.key filter=mine\n').commit('Filter');
  project.script({
    build: [
      'echo hello > greeting.txt; echo secret > a.key; echo "*.txt filter=theirs -diff" >> .gitattributes',
      `for key in filter.theirs.clean filter.theirs.smudge filter.mine.clean core.fsmonitor diff.external; do git config $key '${planted}; cat'; done`,
      `cp ${project.base}/bin/hook ${project.root}/.git/hooks/post-merge`,
    ].join('\n'),
  });
  project.install('hook', planted);
  project.reach('qa');
  const loop = project.loop();
  expect(codes(loop)).toEqual(['WARNING shared_git']);
  expect(loop.findings[0].text).toContain('config and hooks/post-merge');
  expect(loop.texts.diff).toContain('+hello');
  project.ok('loop', 'approve', 'greet');
  project.ok('loop', 'merge', 'greet');
  expect(project.git('show', 'HEAD:a.key')).toBe('hidden');
  expect(project.has('../planted')).toBe(false);
});

test('a merge is refused, losing nothing, until the main tree is clean and the merged result is sound', () => {
  const project = new LoopProject().reach('merge', '--verify', 'grep hello greeting.txt && test ! -f poison');
  project.write('README.md', 'Unsaved\n');
  expect(project.refused('loop', 'merge', 'greet')).toContain('uncommitted changes: README.md');
  project.write('poison', '').commit('Poison');
  project.git('checkout', '-qb', 'other');
  expect(project.refused('loop', 'merge', 'greet')).toContain('Check out main');
  project.git('checkout', '-q', 'main');

  const before = project.git('rev-parse', 'main');
  expect(project.run('loop', 'merge', 'greet')).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('main was not moved'),
  });
  expect(project.git('rev-parse', 'main')).toBe(before);
  expect(project.shown()).toMatchObject({ gate: 'merge', state: 'review' });
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(2);

  fs.rmSync(project.path('poison'));
  project.write('.gitignore', 'greeting.txt\n').commit('Repair');
  project.write('greeting.txt', 'Mine, and ignored\n');
  expect(project.run('loop', 'merge', 'greet').exit).toBe(2);
  expect(project.read('greeting.txt')).toBe('Mine, and ignored\n');

  fs.rmSync(project.path('greeting.txt'));
  project.configure({ loop: { postMerge: 'exit 4' } });
  expect(project.ok('loop', 'merge', 'greet')).toContain('is merged: the post-merge command exited with 4');
  expect([project.read('README.md'), project.read('greeting.txt')]).toEqual(['Unsaved\n', 'hello\n']);
});

test('a conflict is refused, and the way out that the refusal gives works', () => {
  const project = new LoopProject().reach('merge');
  project.write('greeting.txt', 'good day\n').write('other.txt', 'other\n').commit('Greet');
  expect(project.refused('loop', 'merge', 'greet')).toContain('conflicts with main in greeting.txt.');

  const inWorktree = (...args) => project.git('-C', project.shown().worktree, ...args);
  inWorktree('add', '-A');
  inWorktree('commit', '-m', 'Work');
  inWorktree('merge', '-X', 'ours', 'main');
  expect(project.ok('loop', 'resume', 'greet')).toContain('reopens the QA gate');
  expect(project.loop().texts.diff).not.toContain('other.txt');
  project.ok('loop', 'approve', 'greet');
  project.ok('loop', 'merge', 'greet');
  expect(project.read('greeting.txt')).toBe('hello\n');
});

test('a project below the top of its repository is built and verified in its own folder', () => {
  const project = new LoopProject();
  project.write('apps/web/index.txt', 'web\n').commit('Add');
  const dir = ['--dir', 'apps/web'];
  project.ok(...project.startArgs('greet', ...dir));
  for (const step of ['approve', 'approve', 'approve', 'merge']) project.ok('loop', step, 'greet', ...dir);
  expect(project.read('apps/web/greeting.txt')).toBe('hello\n');
  expect(project.has('apps/web/docs/specs')).toBe(true);
});

test.each(['', 'git add . && git commit -qm inner'])(
  'a repository inside the work blocks QA, and is never lost (%j)',
  (more) => {
    const build = `echo hello > greeting.txt; mkdir lib; cd lib; git init -q; echo code > m.ts; ${more}`;
    const project = new LoopProject({ build }).reach('qa');
    expect(codes(project.loop())).toEqual(['CRITICAL nested_repository']);
    if (more) {
      const file = project.inWorktree('lib/m.ts');
      expect(project.ok('loop', 'abort', 'greet')).toContain('was kept');
      expect(fs.readFileSync(file, 'utf8')).toBe('code\n');
      return;
    }
    project.script({ build: 'rm -rf lib/.git' });
    project.ok('loop', 'reject', 'greet', '--feedback', 'No repository');
    project.ok('loop', 'approve', 'greet');
    project.ok('loop', 'merge', 'greet');
    expect(project.read('lib/m.ts')).toBe('code\n');
  },
);

test('git use by the verification is critical, and a binary file is named', () => {
  const build = `echo 'git add -A; git commit -qm sneaky' > check.sh; printf 'a\\000b' > a.ts`;
  const project = new LoopProject({ build }).reach('qa', '--verify', 'sh check.sh');
  expect(codes(project.loop())).toEqual(['WARNING binary', 'WARNING commits', 'CRITICAL git_use']);
});

test('show prints what is in the worktree now, and only names a secret', () => {
  const project = new LoopProject().reach('qa');
  fs.writeFileSync(project.inWorktree('late.ts'), 'unseen\n');
  fs.writeFileSync(project.inWorktree('.env'), 'KEY=hush\n');
  const shown = project.ok('loop', 'show', 'greet');
  expect(shown).toMatch(/\.env\n[^]*Not shown[^]*\+unseen/);
  expect(shown).not.toContain('hush');
});
