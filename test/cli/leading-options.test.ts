import { expect, test } from 'vitest';
import { pairProject, Project, TEAM } from '../support/project.ts';

test('--dir is obeyed among any other leading options', () => {
  const project = pairProject();
  const elsewhere = new Project('elsewhere', project);
  const { exit, stderr } = elsewhere.run(
    '--mouse',
    '--dir',
    project.root,
    'session',
    'log',
    '--team',
    'is text',
  );
  expect({ exit, stderr }).toEqual({ exit: 0, stderr: 'popcorn: --mouse has no effect on session.\n' });
  expect(project.read(`${TEAM}/LOG.md`)).toContain('--team is text');
  expect(JSON.parse(elsewhere.ok(`--dir=${project.root}`, 'status', '--json')).team).toBe('ferry');
});

test("a command's own --dir wins over a leading one", () => {
  const project = pairProject();
  const elsewhere = new Project('elsewhere', project);
  expect(JSON.parse(elsewhere.ok('--dir', '.', 'status', '--json', '--dir', project.root)).team).toBe(
    'ferry',
  );
});

test('--read-only refuses a command that may write, and lets one that reads run', () => {
  const project = pairProject();
  for (const command of ['nudge ada hello', 'session log hello', 'agent join --register dee', 'init tram']) {
    expect(project.refused('--read-only', ...command.split(' '))).toContain('--read-only forbids');
  }
  expect(project.ok('--read-only', 'status')).toContain('ferry');
  expect(project.ok('--read-only', 'session', 'status')).toContain('ada');
});
