import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { CLIENTS, connect, openClient, runClient } from './support.ts';

test.for(CLIENTS)('$name says which version is under test', async (client, { annotate }) => {
  const project = new Project();
  await connect(project, client);
  const version = (await runClient(project, client, ['--version'])).trim();
  expect(version).toMatch(/\d+\.\d+\.\d+/);
  await annotate(version);
});

test.for(CLIENTS)('$name, interactive in tmux, talks to the scripted model', async (client) => {
  const project = new Project().initGit();
  const model = await connect(project, client);
  model.follow(({ news }) =>
    news.includes('A scratch project') ? { say: 'I have read it.' } : { run: 'cat README.md' },
  );
  const pane = await openClient(project, client);
  await pane.send('Look around');
  await pane.shows('I have read it.');
  expect(model.log).toMatchObject([
    { news: expect.stringContaining('Look around'), session: expect.any(String) },
    { news: expect.not.stringContaining('Look around') },
  ]);
});
