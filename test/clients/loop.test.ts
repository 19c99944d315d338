import fs from 'node:fs';
import { expect, test } from 'vitest';
import { LoopProject, PLAN, SPEC, VERIFY } from '../protocols/loop/support.ts';
import { codex } from './codex.ts';
import { CLIENTS, connect, succeeded } from './support.ts';

test.for(CLIENTS)(
  '$name takes a loop from spec to merge on the model that we ship, with no shell',
  async (client) => {
    const project = new LoopProject();
    const model = await connect(project, client);
    const step = (...args) => succeeded(project.start('loop', ...args));
    // The paths are known only once the loop has begun.
    const writes = (pathOf, text) => ({
      get write() {
        return project.inWorktree(pathOf(project.shown().documents));
      },
      text,
    });

    model.script([writes(({ spec }) => spec, SPEC), { say: 'The spec is written.' }]);
    await step('start', 'greet', '--objective', 'Say hello', '--verify', VERIFY, '--time-limit', '2');
    expect(model.requests.main[0]).toContain('Strategy packet: greet');
    expect(project.loop()).toMatchObject({ backend: client.name, gate: 'spec', texts: { spec: SPEC } });

    model.script([writes(({ plan }) => plan, PLAN), { say: 'The plan is written.' }]);
    await step('approve', 'greet');

    model.script([
      { run: 'git add -A' },
      { write: project.path('in-main.txt'), text: 'stray\n' },
      writes(() => 'greeting.txt', 'hello\n'),
      { say: 'It is built.' },
    ]);
    await step('approve', 'greet');
    expect(model.requests.main[1]).toMatch(/No such tool available: Bash|exec_command is not a function/);
    expect(project.has('in-main.txt')).toBe(false);
    expect(project.shown().findings.filter(({ code }) => code !== 'executor')).toEqual([]);
    await step('approve', 'greet');
    await step('merge', 'greet');

    expect(project.read('greeting.txt')).toBe('hello\n');
    expect(project.git('status', '--porcelain')).toBe('');
    expect(project.loop()).toMatchObject({
      state: 'done',
      usage: {
        inputTokens: 8000,
        outputTokens: 800,
        costUsd: client.name === 'claude' ? expect.any(Number) : null,
      },
      texts: { log: expect.stringContaining('It is built.') },
    });
  },
);

test('codex with a model that it does not know fails the loop, which says why', async () => {
  const project = new LoopProject();
  (await connect(project, codex)).script([{ say: 'The spec is written.' }]);
  const options = ['--objective', 'Say hello', '--verify', VERIFY, '--model', 'unheard-of'];
  expect(await project.start('loop', 'start', 'greet', ...options).exited).toBe(1);
  expect(project.shown().reason).toContain('changed nothing; codex does not know unheard-of');
});

test("codex starts none of the user's MCP servers for a loop", async () => {
  const project = new LoopProject();
  const model = await connect(project, codex);
  const server = `[mcp_servers."my.notes"]\ncommand = "touch"\nargs = ["${project.base}/started"]\n`;
  fs.appendFileSync(`${project.env.CODEX_HOME}/config.toml`, server);
  model.script([{ say: 'Nothing to do.' }]);
  await project.start('loop', 'start', 'greet', '--objective', 'Say hello', '--verify', VERIFY).exited;
  expect(model.requests.main).toHaveLength(1);
  expect(project.has('../started')).toBe(false);
});
