import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { CLIENTS, connect, runClient } from './support.ts';

test.for(CLIENTS)('$name says which version is under test', async (client, { annotate }) => {
  const project = new Project();
  await connect(project, client);
  const version = (await runClient(project, client, ['--version'])).trim();
  expect(version).toMatch(/\d+\.\d+\.\d+/);
  await annotate(version);
});
