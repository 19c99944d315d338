import { expect, test } from 'vitest';
import { bash, edit, hook, subagent } from '../support/hook-events.ts';
import { pairProject, Project } from '../support/project.ts';

test("a message is not spent on the rest of a teammate's subagent, which comes under the teammate's name", () => {
  const project = pairProject('--mode', 'team');
  const call = { ...subagent('ada'), tool_name: 'Agent', tool_input: {} };
  hook(project, { hook_event_name: 'PreToolUse', ...call });
  project.ok('nudge', 'ada', 'Wrong file');
  expect(hook(project, { hook_event_name: 'TeammateIdle', teammate_name: 'ada' }).block).toBeNull();
  expect(hook(project, { hook_event_name: 'PostToolUse', ...call }).context).toContain('Wrong file');
});

test('the first agent to join a project is known from that command, and after /clear', () => {
  const project = new Project().initGit();
  hook(project, bash('popcorn agent join --register amber', 'PreToolUse'));
  project.ok('agent', 'join', '--register', 'amber');
  hook(project, { hook_event_name: 'SessionEnd', reason: 'clear' });
  hook(project, { hook_event_name: 'SessionStart', source: 'clear', session_id: 'fresh' });
  project.ok('nudge', 'amber', 'How goes it');
  expect(hook(project, { ...edit(project, 'a.ts'), session_id: 'fresh' }).context).toContain('How goes it');
});

test('a lens is found in a folder below .claude/agents', () => {
  const project = new Project().write('.claude/agents/money/auditor.md', 'Add up every fare twice.\n');
  project.ok('init', 'ferry', '--agents', 'auditor,bo');
  expect(project.ok('brief', 'auditor')).toContain('every fare twice');
});
