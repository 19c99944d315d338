import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bash, edit, hook, subagent } from '../support/hook-events.ts';
import { pairProject, Project, TEAM } from '../support/project.ts';
import { settledPair } from './support.ts';

const ADA = subagent('popcorn-xp:ada');
const STOP = { hook_event_name: 'SubagentStop', stop_hook_active: false };
const EDITS = '.popcorn-xp/context-store.log';
const agentIn = (project, name, options) =>
  project.status(options).agents.find((agent) => agent.name === name);

test('a tool call is a sign of life, and a permission prompt needs a human for as long as it lasts', () => {
  const project = pairProject();
  hook(project, { ...bash('npm test', 'PostToolUseFailure'), ...ADA });
  expect(agentIn(project, 'ada')).toMatchObject({ liveness: 'active', lastSign: 'tool call' });
  hook(project, { hook_event_name: 'Notification', notification_type: 'permission_prompt', ...ADA });
  expect(project.status({ minutesLater: 30 }).attention[0]).toMatchObject({
    kind: 'permission_prompt',
    subject: 'ada',
  });
  hook(project, { ...bash('npm test'), ...ADA });
  expect(agentIn(project, 'ada').liveness).toBe('active');
});

test('a compaction holds up the close, and then calls for a handoff', () => {
  const project = settledPair();
  const codes = () => project.status().closeCheck.reasons.map(({ code }) => code);
  hook(project, { hook_event_name: 'PreCompact', trigger: 'auto', ...ADA });
  expect(codes()).toContain('compaction_pending');
  hook(project, {
    hook_event_name: 'PostCompact',
    trigger: 'auto',
    compact_summary: 'Zones are half done',
    ...ADA,
  });
  expect(codes()).toEqual(['driver_lock', 'task_active', 'handoff_missing']);
  expect(project.read(`${TEAM}/COMPACTIONS.md`)).toContain('Zones are half done');
  expect(hook(project, { ...STOP, ...ADA }).block).toContain(' handoff ada');
});

test('with no session, a malformed payload or a fault of ours, the agent carries on', () => {
  const empty = new Project();
  expect(hook(empty, { ...edit(empty, 'a.ts', 'PostToolUse'), ...ADA })).toMatchObject({
    exit: 0,
    output: {},
    stderr: '',
  });
  expect(empty.snapshot()).toEqual({});
  const project = settledPair();
  for (const input of [
    '',
    'not json',
    '[]',
    '{"hook_event_name": 7}',
    '{"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": null}',
  ]) {
    expect(project.run('hook', 'claude', { input })).toMatchObject({ exit: 0, stdout: '' });
  }
  fs.rmSync(project.path(EDITS), { force: true });
  project.write(`${EDITS}/file`, 'a folder where the log belongs');
  expect(hook(project, { ...edit(project, 'src/fare.ts', 'PostToolUse'), ...ADA })).toMatchObject({
    exit: 0,
    stderr: expect.stringContaining('popcorn hook:'),
  });
});
