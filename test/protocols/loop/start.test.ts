import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import { LoopProject } from './support.ts';

test.each([
  [['../up'], 'not a valid loop ID'],
  [['a', '--backend', 'gemini'], 'Choose claude, codex'],
  [['a', '--backend', 'claude'], '--run is for the backend command'],
  [['a', '--time-limit', 'soon'], 'number of minutes'],
  [['a', '--allow-delete', '../other'], 'outside the repository'],
  [['a', '--model', '--dangerously-skip-permissions'], "not a model's name"],
])('start %j is refused', (args, said) => {
  const project = new LoopProject();
  expect(project.refused(...project.startArgs(...args))).toContain(said);
});

test('a loop needs a repository, a commit and an unused name', () => {
  const project = new LoopProject();
  const bare = new Project('elsewhere', project);
  expect(bare.refused(...project.startArgs())).toContain('needs a git repository');
  bare.git('init', '-q');
  expect(bare.refused(...project.startArgs())).toContain('has no commit');
  project.git('branch', 'popcorn/taken');
  expect(project.refused(...project.startArgs('taken'))).toContain('already exists');
  expect(project.reach('spec').refused(...project.startArgs())).toContain('already is a loop');
});

test('a missing argument exits 1', () => {
  const project = new LoopProject();
  const start = (...options) => project.run('loop', 'start', 'a', '--objective', 'A', ...options);
  expect(start('--run', 'true')).toMatchObject({ exit: 1, stderr: expect.stringContaining('--verify') });
  expect(start('--verify', 'true')).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('No backend was found'),
  });
  expect(project.has('.popcorn-xp')).toBe(false);
});
