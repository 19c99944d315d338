import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { loadBoard } from '../../src/board/board.ts';
import { tokenKindsOf } from '../../src/board/tokens.ts';
import { pairProject } from '../support/project.ts';
import { agentIn, clientOf, command, needsIn } from './support.ts';

const WINDOW = { context_window: { context_window_size: 10_000 } };

function message(id, input, output, cached = 0) {
  const usage = {
    input_tokens: input,
    output_tokens: output,
    cache_read_input_tokens: cached,
    cache_creation_input_tokens: 10,
  };
  return { type: 'assistant', message: { id, model: 'haiku', usage } };
}

function tokenCount(total, last) {
  const usage = (input) => ({
    input_tokens: input,
    cached_input_tokens: 50,
    output_tokens: 0,
    total_tokens: input,
  });
  const info = {
    total_token_usage: usage(total),
    last_token_usage: usage(last),
    model_context_window: 10_000,
  };
  return { type: 'event_msg', payload: { type: 'token_count', info } };
}

test("Claude Code's repeated lines count once, at their largest, and its subagents count too", () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  ada.log(message('a', 100, 1), message('a', 100, 5));
  ada.send('PostToolUse', { ...command('ls'), ...WINDOW });
  ada.log(message('a', 100, 40), message('b', 90, 50, 2400), message('a', 100, 5));
  project.write(
    ada.transcript.replace('.jsonl', '/subagents/agent-x.jsonl'),
    `${JSON.stringify(message('c', 280, 10))}\n`,
  );
  const expected = { tokens: 150 + 2550 + 300, contextPercent: 25, model: 'haiku' };
  expect(agentIn(project, 'ada')).toMatchObject(expected);
  ada.stop();
  expect(agentIn(project, 'ada')).toMatchObject(expected);
});

test("Codex's running total counts once, and a line counts only when it is whole", () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada', 'codex');
  ada.log(tokenCount(1000, 1000), tokenCount(1000, 1000), tokenCount(3000, 2000));
  const line = `${JSON.stringify(tokenCount(7000, 4000))}\n`;
  project.append(ada.transcript, line.slice(0, 60));
  ada.send('PostToolUse', command('ls'));
  expect(agentIn(project, 'ada')).toMatchObject({ tokens: 3000, contextPercent: 20 });
  project.append(ada.transcript, line.slice(60));
  expect(agentIn(project, 'ada')).toMatchObject({ tokens: 7000, contextPercent: 40 });
});

test('tokens are told apart as fresh input, cached input and output', () => {
  const project = pairProject();
  const [ada, bo] = [clientOf(project, 'ada'), clientOf(project, 'bo', 'codex')];
  ada.log(message('a', 100, 1, 2000), message('a', 100, 40, 2000));
  bo.log(tokenCount(1000, 1000), tokenCount(3000, 2000));
  for (const agent of [ada, bo]) agent.send('PostToolUse', command('ls'));
  const { files } = loadBoard({ root: project.root, team: 'ferry' });
  expect(tokenKindsOf(files, 'ada')).toEqual({ input: 110, cached: 2000, output: 40 });
  expect(tokenKindsOf(files, 'bo')).toEqual({ input: 2950, cached: 50, output: 0 });
});

test("an advisor's request costs tokens, and fills no context", () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  const request = (type, input_tokens) => ({ type, input_tokens, output_tokens: 0 });
  const iterations = [request('message', 3000), request('advisor_message', 3500), request('message', 4000)];
  ada.log({ type: 'assistant', message: { id: 'a', usage: { ...request('', 7000), iterations } } });
  ada.send('PostToolUse', { ...command('ls'), ...WINDOW });
  expect(agentIn(project, 'ada')).toMatchObject({ tokens: 10_500, contextPercent: 40 });
});

test('what a fork copies from its parent counts once', () => {
  const project = pairProject();
  const lines = (...all) => all.map((line) => `${JSON.stringify(line)}\n`).join('');
  const ada = clientOf(project, 'ada');
  const shared = [message('a', 100, 0), message('b', 200, 0)];
  ada.log(...shared);
  project.write(
    ada.transcript.replace('.jsonl', '/subagents/agent-x.jsonl'),
    lines(...shared, message('c', 20, 0)),
  );
  ada.stop();
  expect(agentIn(project, 'ada').tokens).toBe(110 + 210 + 30);

  const bo = clientOf(project, 'bo', 'codex');
  const at = (second, line) => ({ timestamp: `2026-03-09T14:00:${second}.000Z`, ...line });
  const meta = { type: 'session_meta', payload: { forked_from_id: 'elsewhere' } };
  bo.log(at(10, meta), at(10, tokenCount(4000, 4000)), at(15, tokenCount(8500, 4500)));
  bo.send('PostToolUse', command('ls'));
  expect(agentIn(project, 'bo')).toMatchObject({ tokens: 4500, contextPercent: 45 });
});

test.for([
  ['claude', 'settings.json', '{"autoCompactWindow": "100k"}', message('a', 66_000, 0)],
  ['codex', 'config.toml', 'model_auto_compact_token_limit = 5_000', tokenCount(4900, 4900)],
])(
  'a context that %s is set to compact early is low before it is compacted',
  ([client, file, text, line]) => {
    const project = pairProject().write(`../home/.${client}/${file}`, text);
    const ada = clientOf(project, 'ada', client);
    ada.send('SessionStart', { context_window: { context_window_size: 1_000_000 } });
    ada.log(line);
    expect(ada.send('PostToolUse', command('ls')).context).toContain('handoff');
  },
);

test('a transcript of another format, or that is no file, gives null', () => {
  const project = pairProject();
  const [ada, bo] = ['ada', 'bo'].map((name) => clientOf(project, name));
  ada.log(
    { type: 'assistant', message: { id: 'a', usage: { input_tokens: '12', output_tokens: -1 } } },
    [],
    'usage',
  );
  execFileSync('mkfifo', [project.path(bo.transcript)]);
  for (const client of [ada, bo]) client.send('PostToolUse', { ...command('ls'), ...WINDOW });
  const unknown = { state: 'working', tokens: null, contextPercent: null };
  expect(project.status().agents.slice(0, 2)).toMatchObject([unknown, unknown]);
});

test('tokens go to the task that they were used on, and outlive the transcript and the team', () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  ada.log(message('a', 900, 90));
  ada.send('PreToolUse', command('session task-complete'));
  project.session('task-complete', 'T1', 'ada', 'done');
  project.ok('assign', '--title', 'Add zones', '--driver', 'bo', '--navigator', 'ada');
  ada.send('PostToolUse', command('session task-complete'));
  ada.log(message('b', 1900, 90));
  ada.stop();
  fs.rmSync(project.path(ada.transcript));
  fs.rmSync(project.path('.popcorn-xp/.console/usage'), { recursive: true });
  project.session('close', '--force');
  const { tasks, agents } = JSON.parse(project.ok('status', '--json', '--team', 'ferry'));
  expect(tasks.map(({ tokens }) => tokens)).toEqual([1000, 2000]);
  expect(agents[0].tokens).toBe(3000);
});

test('what a hook has read is not read again', () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  ada.log(message('a', 900, 90));
  ada.send('PostToolUse', command('ls'));
  project.write(ada.transcript, project.read(ada.transcript).replace('900', '100'));
  ada.log(message('b', 900, 90));
  expect(agentIn(project, 'ada').tokens).toBe(2000);
});

test('as its context runs low, an agent is asked once for a handoff, and the lead is told', () => {
  const project = pairProject();
  const ada = clientOf(project, 'ada');
  const timesAsked = () =>
    ['PreToolUse', 'PostToolUse', 'PreToolUse', 'PostToolUse']
      .map((name) => ada.send(name, { ...command('ls'), ...WINDOW }).context)
      .filter((context) => context.includes('handoff ada')).length;
  ada.log(message('a', 7000, 10));
  expect(timesAsked()).toBe(0);
  ada.log(message('b', 8500, 10));
  expect(timesAsked()).toBe(1);
  expect(needsIn(project)).toEqual(['context_low ada']);
  ada.log({ type: 'system', subtype: 'compact_boundary' });
  expect(needsIn(project)).toEqual([]);
});
