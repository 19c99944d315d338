import fs from 'node:fs';
import { expect, test } from 'vitest';
import { findProject, findProjectToSetUp } from '../../src/platform/project.ts';
import { Project } from '../support/project.ts';

function repositoryBelowASession() {
  const outer = new Project();
  outer.ok('init', 'outer');
  return { outer, inner: new Project('project/inner', outer).initGit() };
}

function reserveIn(project, name) {
  project.ok('agent', 'join', '--register', name);
  return project.run('agent', 'reserve', 'src', '--as', name).exit;
}

test('a session above the repository is found with a notice, and nothing is set up there', () => {
  const { outer, inner } = repositoryBelowASession();
  const { stdout, stderr } = inner.run('status', '--json');
  expect(JSON.parse(stdout).team).toBe('outer');
  expect(stderr).toBe(`Using the session in ${outer.root}, above this repository (${inner.root}).\n`);
  expect(findProjectToSetUp(undefined, inner.root).root).toBe(inner.root);
  expect(findProjectToSetUp('..', inner.root).root).toBe(outer.root);
});

test('a submodule belongs to its superproject, and an empty .git is no repository', () => {
  const project = new Project().initGit();
  const library = new Project('library', project).initGit();
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'vendor/library');
  fs.mkdirSync(project.path('src/.git'), { recursive: true });
  for (const folder of ['vendor/library', 'src']) {
    expect(findProjectToSetUp(undefined, project.path(folder))).toEqual({
      root: project.root,
      checkout: project.root,
    });
  }
});

test.each(['clone.git', 'around/.bare', 'around/.git'])('worktrees of the bare %s share holds', (bare) => {
  const origin = new Project().initGit();
  origin.git('clone', '-q', '--bare', '.', `../${bare}`);
  if (bare.endsWith('.bare')) origin.write('../around/.git', 'gitdir: ./.bare\n');
  const add = (name, ...args) => {
    const worktree = new Project(`around/${name}`, origin);
    origin.git('-C', `../${bare}`, 'worktree', 'add', '-q', worktree.root, ...args);
    return worktree;
  };
  expect(reserveIn(add('feature', '-b', 'feature'), 'ada')).toBe(0);
  expect(reserveIn(add('main', 'main'), 'bo')).toBe(2);
  expect(reserveIn(add('another', '-b', 'another'), 'cy')).toBe(2);
});

test.each(['ferry/RETRO.md', '.active-team'])('a committed %s gives no worktree its own session', (file) => {
  const project = new Project().initGit().write(`.popcorn-xp/${file}`, 'ferry\n');
  project.commit('Keep a file of the session');
  const linked = new Project('linked', project);
  project.git('worktree', 'add', '-q', linked.root);
  expect(reserveIn(linked, 'ada')).toBe(0);
  expect(reserveIn(project, 'bo')).toBe(2);
});

test('a session that was run in a linked worktree stays there', () => {
  const project = new Project().initGit();
  const linked = new Project('linked', project);
  project.git('worktree', 'add', '-q', linked.root);
  project.ok('init', 'ferry');
  linked.write('.popcorn-xp/.active-team', 'tram\n');
  expect(findProject(undefined, linked.root).root).toBe(linked.root);
});

test('the search ends below a ceiling', () => {
  const { outer, inner } = repositoryBelowASession();
  expect(inner.status({ env: { GIT_CEILING_DIRECTORIES: outer.root } }).team).toBeNull();
});
