import { expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import { consoleOnProject } from '../support.tsx';

test('an invading hold is marked, and the lead releases it', async () => {
  const project = new Project().initGit();
  project.ok('agent', 'reserve', 'src', '--as', 'amber');
  project.ok('agent', 'reserve', 'src/lib', '--as', 'cobalt');
  const ui = consoleOnProject(project).type('5');
  await ui.shows(/lib +cobalt .*INVADING/);
  await ui.type('j', 'u').shows("End cobalt's hold on src/lib?");
  await ui.type('y').shows('Released src/lib.');
  expect(project.status().holds.map(({ agent }) => agent)).toEqual(['amber']);
  expect(project.ok('agent', 'inbox', '--as', 'cobalt')).toContain('The lead has released your hold');
});
