import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import { BOX, clones, owed } from './clones.ts';

const ask = (project, as, subject) => project.ok('comms', 'post', 'QUESTION', subject, '--as', as);
const sync = (project, as) => project.ok('comms', 'sync', '--as', as);

test('a fetched entry is read, can be answered, and is one entry once it is merged', () => {
  const { here, there } = clones();
  here.git('checkout', '-qb', 'feature');
  ask(here, 'ADA', 'cents?');
  here.ok('comms', 'post', 'CLAIM', 'src', '--as', 'ADA');
  here.commit('Ask');
  here.git('push', '-q', 'origin', 'feature');
  there.git('fetch', '-q');
  expect(there.ok('comms', 'inbox', '--as', 'BO')).toContain('QUESTION: cents?\n  (fetched');
  expect(there.refused('comms', 'post', 'CLAIM', 'src/a.ts', '--as', 'BO')).toContain('first claim wins');
  there.ok('comms', 'post', 'ANSWER', 'yes', '--re', 'cents?', '--as', 'BO');
  there.git('merge', '-q', 'origin/feature');
  expect(there.status()).toMatchObject({ attention: [], warnings: [], holds: [{ scope: 'src' }] });
});

test('while only mail moves, both clones stay on one line of history', () => {
  const { here, there, remote } = clones();
  ask(here, 'ADA', 'cents?');
  ask(there, 'BO', 'euros?');
  expect(sync(here, 'ADA')).toContain('Sent the new entries to origin/main');
  expect(sync(there, 'BO')).toMatch(/1 new entry came.\n {2}ADA .* cents\?/);
  sync(here, 'ADA');
  expect(here.read(`${BOX}/BO.md`)).toContain('euros?');
  const tip = remote.git('rev-parse', 'main');
  expect([here, there].map((clone) => clone.git('rev-parse', 'HEAD'))).toEqual([tip, tip]);
  expect(sync(here, 'ADA')).toBe('No new entries came.\n');
});

test.each(['--no-rebase', '--rebase'])(
  'other work is neither committed nor pushed, and pull %s works later',
  (how) => {
    const { here, there, remote } = clones();
    here.write('secret.txt', 'unpushed\n').commit('Not ready');
    here.write('staged.txt', 'staged\n').git('add', 'staged.txt');
    here.write('README.md', 'unsaved\n');
    ask(here, 'BO', 'not mine to send');
    const before = here.git('status', '--porcelain');
    for (const subject of ['first?', 'second?']) {
      ask(here, 'ADA', subject);
      expect(sync(here, 'ADA')).toContain('1 other commit stayed here');
    }
    expect(here.git('status', '--porcelain')).toBe(before);
    expect(remote.git('ls-tree', '--name-only', 'main')).not.toMatch(/secret|staged/);
    sync(there, 'BO');
    expect([owed(there, 'BO'), owed(there, 'ADA')]).toEqual([['first?', 'second?'], []]);

    ask(here, 'ADA', 'third?');
    here.commit('The rest');
    const outbox = here.read(`${BOX}/ADA.md`);
    here.git('pull', '-q', how, '--no-edit');
    expect(here.read(`${BOX}/ADA.md`)).toBe(outbox);
  },
);

test("a peer's code is not merged, and its entries are read all the same", () => {
  const { here, there } = clones();
  ask(there, 'BO', 'see my change?');
  there.write('code.txt', 'theirs\n').commit('Code');
  there.git('push', '-q');
  expect(sync(here, 'ADA')).toContain('1 entry is read from the remote');
  expect([here.has('code.txt'), owed(here, 'ADA')]).toEqual([false, ['see my change?']]);
});

test('one handle in two clones loses no entry', () => {
  const { here, there, remote } = clones();
  ask(here, 'ADA', 'from here');
  ask(there, 'ADA', 'from there');
  for (const clone of [here, there]) sync(clone, 'ADA');
  expect(remote.git('show', `main:${BOX}/ADA.md`)).toMatch(/from here[^]*from there/);
});

test.each(['unpublished', 'protected'])(
  'the entries of a branch that is %s go by a branch of their own',
  (kind) => {
    const { here, there, remote } = clones();
    const before = remote.git('rev-parse', 'main');
    if (kind === 'unpublished') here.git('checkout', '-qb', 'feature', 'origin/main');
    else {
      remote.write('hooks/update', '#!/bin/sh\ntest "$1" != refs/heads/main\n');
      fs.chmodSync(remote.path('hooks/update'), 0o755);
    }
    ask(here, 'ADA', 'cents?');
    expect(sync(here, 'ADA')).toContain('origin/popcorn-mail');
    expect(remote.git('rev-parse', 'main')).toBe(before);
    sync(there, 'BO');
    expect(owed(there, 'BO')).toEqual(['cents?']);
    expect(here.ok('comms', 'audit')).not.toContain('not yet');
  },
);

test('what will not travel is said', () => {
  const project = new Project().initGit();
  project.ok('comms', 'init', 'ADA', 'BO');
  ask(project, 'ADA', 'cents?');
  expect(sync(project, 'ADA')).toContain('no remote, so the entries will not travel');
  project.git('remote', 'add', 'origin', '../gone.git');
  expect(project.run('comms', 'sync')).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('Cannot fetch'),
  });

  project.write('.gitignore', 'docs\n');
  const path = ['--path', 'docs/fares/comms'];
  expect(project.run('comms', 'init', 'CY', ...path).stderr).toContain('Git ignores docs/fares/comms');
  expect(project.refused('comms', 'sync', '--as', 'CY')).toContain('Change the rule at .gitignore:1');
});

test("nothing of the user's is read as mail or published, in a mailbox or in a folder named like one", () => {
  const { here, remote } = clones();
  here.write('docs/company/comms/README.md', '# Press\n').write('docs/company/comms/layoffs.md', '# Draft\n');
  here.write(`${BOX}/plans.md`, '# Not for sharing\n');
  ask(here, 'ADA', 'cents?');
  here.git('commit', '-qam', 'WIP do not push');
  here.ok('comms', 'sync');
  const published = remote.git('log', '--all', '--name-only', '--format=%s');
  expect(published).not.toMatch(/WIP|docs|plans/);
  expect(remote.git('show', `main:${BOX}/ADA.md`)).toContain('cents?');
  expect(here.git('status', '--porcelain')).toBe(`?? ${BOX}/plans.md\n?? docs/`);
  expect(JSON.stringify(here.status())).not.toContain('layoffs');
});

test.each([
  ['remote.pushDefault', 'fork', 'fork/main'],
  ['branch.main.pushRemote', 'fork', 'fork/main'],
  ['push.default', 'nothing', 'origin/popcorn-mail'],
  ['remote.origin.push', 'HEAD:refs/for/main', 'origin/popcorn-mail'],
  ['core.hooksPath', '../hooks', 'origin/popcorn-mail'],
])("a push obeys the user's %s", (key, value, destination) => {
  const { here, remote } = clones();
  const before = remote.git('rev-parse', 'main');
  here.git('clone', '-q', '--bare', '.', '../fork.git');
  here.git('remote', 'add', 'fork', '../fork.git');
  here.write('../hooks/pre-push', '#!/bin/sh\n! grep -q refs/heads/main\n');
  fs.chmodSync(here.path('../hooks/pre-push'), 0o755);
  here.git('config', key, value);
  ask(here, 'ADA', 'cents?');
  expect(sync(here, 'ADA')).toContain(`Sent the new entries to ${destination}`);
  expect(remote.git('rev-parse', 'main')).toBe(before);
});
