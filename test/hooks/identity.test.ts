import { expect, test } from 'vitest';
import { bash, edit, hook, subagent } from '../support/hook-events.ts';
import { pairProject, TEAM } from '../support/project.ts';

const generic = subagent('general-purpose');
const mayEdit = (project, who) => hook(project, { ...edit(project, 'src/fare.ts'), ...who }).exit === 0;

test.each([
  `${TEAM}/session state bo navigator navigating 1`,
  `cd x && "/a b/${TEAM}/session" chat 1 bo note hi`,
  `S=${TEAM}/session; $S state bo navigator navigating 1`,
  'npx popcorn --team ferry session review bo',
])('%s names the agent, and words in its later messages do not', (command) => {
  const project = pairProject();
  hook(project, { ...bash(command), ...generic });
  hook(project, {
    ...bash(`${TEAM}/session chat 1 bo note "the session state machine is wrong"`),
    ...generic,
  });
  expect(mayEdit(project, generic)).toBe(false);
  expect(project.status().agents.map(({ name }) => name)).toEqual(['ada', 'bo', 'cy']);
});

test('neither a searching subagent nor a lead with an agent type is held by an objection', () => {
  const project = pairProject();
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  hook(project, { ...bash('grep -rn "the session state is" src'), ...generic });
  expect(hook(project, { hook_event_name: 'SubagentStop', ...generic }).block).toBe(null);
  expect(hook(project, { hook_event_name: 'Stop', agent_type: 'orchestrator' }).block).toBe(null);
  expect(hook(project, { hook_event_name: 'Stop', agent_type: 'ada' }).block).toContain('Zone 0');
});

test('a name in other letter case is the same agent', () => {
  const project = pairProject();
  expect(mayEdit(project, subagent('BO'))).toBe(false);
  project.session('task-complete', '1', 'ada', 'done');
  expect(project.refused('assign', '--driver', 'Bo', '--navigator', 'bo')).toContain(
    'both drive and navigate',
  );
  expect(project.refused('assign', '--driver', 'ADA', '--navigator', 'bo')).toContain(
    'another agent must drive',
  );
});
