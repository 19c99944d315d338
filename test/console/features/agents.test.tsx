import { expect, test } from 'vitest';
import { pairProject } from '../../support/project.ts';
import { consoleOnProject } from '../support.tsx';

test('a nudge of two lines goes to the agent that was chosen', async () => {
  const project = pairProject();
  const lead = consoleOnProject(project).type(
    'n',
    'Look again',
    'alt+enter',
    'at zone 0',
    'tab',
    'b',
    'enter',
  );
  await lead.shows('Queued for bo');
  expect(project.status().messages.at(-1)).toMatchObject({ to: 'bo', text: 'Look again\nat zone 0' });
});

test('an empty nudge sends the suggestion that it showed', async () => {
  const project = pairProject();
  const lead = consoleOnProject(project, { size: [200, 50] }).type('n');
  const [, suggestion] = /Enter sends: (.*?) +│/.exec(lead.screen);
  await lead.type('enter').shows('Queued for ada');
  expect(project.status().messages.at(-1)).toMatchObject({ to: 'ada', text: suggestion });
});
