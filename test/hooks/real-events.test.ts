import fs from 'node:fs';
import { expect, test } from 'vitest';
import { eventsFile, hook, parseEvents } from '../support/hook-events.ts';
import { pairProject } from '../support/project.ts';

/** Plays a real client's session to the hook, and gives each event with its answer. */
function playBack(project, client, mainAgent) {
  const events = parseEvents(
    fs.readFileSync(eventsFile(client), 'utf8').replaceAll('/scratch', project.base),
  );
  const env = mainAgent ? { POPCORN_AGENT: mainAgent } : {};
  return events.map((event) => ({ event, ...hook(project, event, { client, env }) }));
}

const blocked = (answers) =>
  answers.filter(({ block }) => block !== null).map(({ event, block }) => [event.hook_event_name, block]);

test.each(['claude', 'codex'])("%s's driver is greeted, nudged once, and has its edit logged", (client) => {
  const project = pairProject();
  project.ok('nudge', 'ada', 'Round to cents');
  const answers = playBack(project, client, 'ada').filter(({ event }) => !event.agent_id);
  expect(answers[0].output.hookSpecificOutput).toMatchObject({
    hookEventName: 'SessionStart',
    additionalContext: expect.stringContaining('T1'),
  });
  expect(answers.filter(({ context }) => context.includes('Round to cents'))).toHaveLength(1);
  expect(blocked(answers).filter(([name]) => name !== 'Stop')).toEqual([]);
  expect(project.read('.popcorn-xp/context-store.log')).toMatch(/^\S+ +EDIT +popcorn-xp:ada +src\/fare\.ts/);
  expect(project.status().agents[0]).toMatchObject({ name: 'ada', liveness: 'exited' });
});

test.each([
  ['claude', 'SubagentStop', null],
  ['codex', 'Stop', 'bo'],
])(
  "%s's navigator may not edit, and an objection with no driver to answer it holds its %s alone",
  (client, stop, mainAgent) => {
    const project = pairProject();
    project.session('task-release', '1', 'ada');
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'cy', 'Zone 0 is free');
    expect(blocked(playBack(project, client, mainAgent))).toEqual([
      ['PreToolUse', expect.stringContaining('only the driver edits')],
      [stop, expect.stringContaining('Zone 0 is free')],
    ]);
  },
);
