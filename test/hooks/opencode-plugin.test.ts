import fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readClientSession } from '../../src/protocols/identity/client-sessions.ts';
import { agentLauncherPath } from '../../src/protocols/launcher.ts';
import { pairProject, Project } from '../support/project.ts';

/** Loads the installed plugin as OpenCode does, with a client that notes what it is asked to do. */
async function loadPlugin(project, env) {
  project.ok('hooks', 'install', 'opencode');
  for (const [name, value] of Object.entries({ ...project.env, ...env })) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const { Popcorn } = await import(join(project.env.HOME, '.config/opencode/plugins/popcorn.js'));
  const [prompts, replies] = [[], []];
  const client = {
    session: { promptAsync: ({ body }) => prompts.push(body) },
    postSessionIdPermissionsPermissionId: ({ body }) => replies.push(body.response),
  };
  const context = { client, directory: project.root };
  const plugin = await Popcorn(context);
  expect(await Popcorn(context), 'a second copy does nothing').toEqual({});
  const sessionID = 'ses_1';
  const emit = (type, properties) =>
    plugin.event({ event: { type, properties: { sessionID, ...properties } } });
  await emit('session.created', { info: { id: sessionID } });
  const parts = [{ id: 'prt_1', type: 'text', text: 'Go on' }];
  await plugin['chat.message']({ sessionID }, { message: { id: 'msg_1', agent: 'plan' }, parts });
  const before = (tool, callID, args) => plugin['tool.execute.before']({ tool, sessionID, callID }, { args });
  return { emit, before, parts, prompts, replies };
}

test('the plugin greets, refuses, allows only pair, and holds a stop as the agent that the user chose', async () => {
  const project = pairProject();
  const { emit, before, parts, prompts, replies } = await loadPlugin(project, { POPCORN_AGENT: 'ada' });
  expect(parts[1].text).toContain('T1');
  await expect(before('write', 'a', { filePath: 'src/other.ts' })).rejects.toThrow('outside your write set');

  const launcher = agentLauncherPath(project.root);
  for (const [callID, command] of Object.entries({
    b: `${launcher} pair && rm -r src`,
    c: `${launcher} pair`,
  })) {
    await before('bash', callID, { command });
    await emit('permission.asked', { id: callID, permission: 'bash', tool: { callID } });
    expect(replies).toEqual(callID === 'c' ? ['once'] : []);
  }

  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  await emit('session.idle');
  await expect
    .poll(() => prompts)
    .toMatchObject([{ agent: 'plan', parts: [{ text: expect.stringContaining('Zone 0 is free') }] }]);
  expect(readClientSession({ root: project.root, team: 'ferry' }, 'ada').sessionId).toBe('ses_1');
});

test('the plugin adds and writes nothing in a project that does not use popcorn', async () => {
  const project = new Project().initGit();
  const { emit, parts } = await loadPlugin(project, {});
  const info = { id: 'msg_2', sessionID: 'ses_1', role: 'assistant', tokens: {}, time: { completed: 1 } };
  await emit('message.updated', { info });
  expect(parts).toHaveLength(1);
  expect(fs.readdirSync(project.root).sort()).toEqual(['.git', 'README.md']);
  expect(fs.existsSync(join(project.env.HOME, '.local/state/popcorn/opencode'))).toBe(false);
});
