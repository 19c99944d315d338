import fs from 'node:fs';
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../src/clients/adapters.ts';
import { eventsFile, parseEvents } from '../support/hook-events.ts';
import { pairProject } from '../support/project.ts';
import { CLIENTS, connect, runClient } from './support.ts';

/** Puts a command that only keeps each event in the place of our hook. */
function keepEvents(project, client) {
  project.ok('hooks', 'install', client.name);
  const settings = project.json(ADAPTERS[client.name].settings.file);
  for (const [{ hooks }] of Object.values(settings.hooks)) {
    hooks[0].command = `printf '%s\\n' "$(cat)" >> '${project.base}/events'`;
  }
  project.write(ADAPTERS[client.name].settings.file, settings);
}

const shapes = (text) =>
  new Set(parseEvents(text).map((event) => `${event.hook_event_name} ${Object.keys(event).sort()}`));

// To record a client's events again, delete their file.
test.for(CLIENTS)('$name sends events like those that npm test plays back', async (client) => {
  const project = pairProject().initGit();
  keepEvents(project, client);
  project.write('.claude/agents/bo.md', '---\nname: bo\ndescription: A teammate\n---\nPair well.\n');
  const model = await connect(project, client);
  const work = (file) => [
    { run: 'echo one' },
    { run: 'ls missing' },
    { write: project.path(file), text: 'one\n' },
  ];
  const spawn = client.name === 'claude' ? [{ spawn: 'bo' }] : [];
  model.script(
    [...work('src/fare.ts'), ...spawn, { say: 'Done.' }],
    [...work('src/zones.ts'), { say: 'Done.' }],
  );
  await runClient(project, client, client.sessionArgs);

  const events = project
    .read('../events')
    .replaceAll(project.base, '/scratch')
    .replaceAll(new RegExp(`[\\w-]*${basename(project.base)}`, 'g'), '-scratch');
  if (!fs.existsSync(eventsFile(client.name))) fs.writeFileSync(eventsFile(client.name), events);
  expect(shapes(events)).toEqual(shapes(fs.readFileSync(eventsFile(client.name), 'utf8')));
});
