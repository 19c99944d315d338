import { expect, test } from 'vitest';
import { codeProject, FARE, needsOf, say, startTask } from '../../protocols/code/support.ts';
import { consoleOnProject } from '../support.tsx';

/** ada has finished T1 in two commits, the lead has made one of its own, and bo drives T2. */
function withFinishedTask() {
  const project = codeProject();
  const commit = (path, text) => {
    project.write(path, text).git('add', path);
    project.git('commit', '-qm', `Write ${path}`);
  };
  commit('src/fare.ts', FARE.replace('250', '300'));
  commit('src/zones.ts', 'export const zones = 3;\n');
  say(project, 'task-complete', '1', 'ada', 'done');
  commit('NOTES.md', 'Mine.\n');
  return { project: startTask(project, 'bo', 'ada'), commit };
}

test('a task is taken back with one new commit, which the review names and no other task is blamed for', async () => {
  const { project } = withFinishedTask();
  const before = project.write('src/print.ts', 'half done\n').git('rev-parse', 'HEAD');
  const lead = await consoleOnProject(project)
    .type('2', 'g', 'X')
    .shows('Write src/zones.ts', 'Write src/fare.ts');
  await lead.type('Too dear', 'tab', 'right', 'enter').shows('reverts 2 commits', 'waits again as T3');
  expect(project.git('rev-parse', 'HEAD^')).toBe(before);
  expect([project.read('src/fare.ts'), project.has('src/zones.ts'), project.has('NOTES.md')]).toEqual([
    FARE,
    false,
    true,
  ]);
  expect(project.git('status', '--short', 'src')).toBe('?? src/print.ts');
  say(project, 'log', 'bo: printing');
  expect(project.ok('diff', 'T2')).not.toMatch(/fare\.ts|zones\.ts/);
  expect(needsOf(project, 'outside_write_set')).toEqual([]);
  expect(project.status().messages.at(-1).text).toContain('I have taken T1 back');
  project.ok('export', '-o', '../review.md');
  expect(project.read('../review.md')).toMatch(/T1.*: Taken back in \w+: Too dear/);
});

test('later work in the same lines, committed or not, refuses it and stays', async () => {
  const { project, commit } = withFinishedTask();
  const later = FARE.replace('250', '320');
  project.write('src/fare.ts', later);
  const lead = await consoleOnProject(project).type('2', 'g', 'X').shows('A new commit reverts');
  await lead.type('enter').shows('is not committed');
  commit('src/fare.ts', later);
  await lead.type('enter').shows('Later work builds on T1 in src/fare.ts');
  expect([project.read('src/fare.ts'), project.has('src/zones.ts')]).toEqual([later, true]);
  expect(project.status().tasks[0].status).toBe('done');
});
