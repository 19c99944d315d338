import fs from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { codes, LoopProject } from './support.ts';

const startArgs = (id, ...options) => [
  'loop',
  'start',
  id,
  '--objective',
  'Say hello',
  '--verify',
  'true',
  ...options,
];

/** Installs a stand-in for a client, which notes how it was called, writes a file and prints `lines`. */
function withClient(name, lines = []) {
  const project = new LoopProject();
  project.write('../reply', lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  const { base } = project;
  project.install(
    name,
    `printf '%s\\n' "$@" > ${base}/args; env > ${base}/env; cat > ${base}/packet; touch made; cat ${base}/reply`,
  );
  return project;
}

const argsOf = (project) => project.read('../args').trim().replaceAll('\n', ' ');

test('claude is detected and given file tools only, and its usage and denials are read', () => {
  const project = withClient('claude', [
    {
      is_error: false,
      result: 'finished',
      total_cost_usd: 0.024,
      usage: { input_tokens: 8000, cache_read_input_tokens: 500, output_tokens: 800 },
      permission_denials: [{ tool_name: 'Write', tool_input: { file_path: '/elsewhere/a.txt' } }],
    },
  ]);
  expect(project.ok(...startArgs('greet'), { env: { POPCORN_AGENT: 'ada' } })).toContain(
    '8500 tokens in, 800 out, $0.0240',
  );
  expect(argsOf(project)).toBe(
    '-p --model claude-haiku-4-5 --permission-mode acceptEdits --tools Read,Edit,Write,Glob,Grep --strict-mcp-config --output-format json',
  );
  expect(project.lastPacket()).toContain('Say hello');
  expect(project.read('../env')).not.toContain('POPCORN_AGENT');
  expect(codes(project.shown())).toContain('WARNING executor');
});

test("claude's result is found at the end of what its verbose setting prints", () => {
  const project = withClient('claude', [[{ type: 'system' }, { is_error: false, total_cost_usd: 0.5 }]]);
  expect(project.ok(...startArgs('greet'))).toContain('$0.5');
});

test('codex runs in its sandbox without a shell, and an error item is only a warning', () => {
  const project = withClient('codex', [
    { type: 'item.completed', item: { type: 'error', message: 'clamping a timeout' } },
    { type: 'turn.completed', usage: { input_tokens: 2000, output_tokens: 200 } },
  ]);
  project.ok(...startArgs('greet', '--model', 'small'));
  const { usage, worktree, texts } = project.loop();
  expect(usage).toMatchObject({ inputTokens: 2000, outputTokens: 200, costUsd: null });
  expect(project.lastPacket()).toContain('## README.md\n\n```\nA scratch project.');
  expect(texts.log).toContain('\nclamping a timeout\n');
  expect(argsOf(project)).toBe(
    `exec --model small --sandbox workspace-write -C ${worktree} --json --disable shell_tool -c sandbox_workspace_write.exclude_slash_tmp=true -c sandbox_workspace_write.exclude_tmpdir_env_var=true -c sandbox_workspace_write.writable_roots=[] -c web_search="disabled" -c approval_policy="never" -c features.apps=false -c features.plugins=false -`,
  );
});

test.each([
  [
    'claude',
    [{ is_error: true, subtype: 'success', result: 'API Error: 400' }],
    'reported an error: API Error: 400',
  ],
  ['claude', [], 'without the JSON result'],
  ['codex', [{ type: 'turn.failed', error: { message: 'high demand' } }], 'reported an error: high demand'],
  ['codex', [{ type: 'turn.started' }], 'without finishing its turn'],
])('%s has failed when it exits 0 after %j', (name, lines, said) => {
  expect(withClient(name, lines).run(...startArgs('greet'))).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining(said),
  });
});

test('a backend that is not installed fails the loop with that cause', () => {
  const project = new LoopProject();
  expect(project.run(...startArgs('greet', '--backend', 'codex')).exit).toBe(1);
  expect(project.shown()).toMatchObject({
    state: 'failed',
    reason: 'codex is not installed, or not on the PATH',
  });
});

test('copilot is denied a shell whatever the environment says', () => {
  const project = withClient('copilot');
  project.ok(...startArgs('greet'), { env: { COPILOT_ALLOW_ALL: 'true' } });
  expect(argsOf(project)).toBe('--model gpt-6-luna -s --no-ask-user --allow-tool=write --deny-tool=shell');
  expect(project.read('../env')).not.toContain('COPILOT_ALLOW_ALL');
});

test("agy takes the packet as an argument, and the project's model goes before the user's", () => {
  const project = withClient('agy');
  project.configure({ loop: { models: { agy: 'the user’s' } } });
  project.ok(...startArgs('greet'));
  expect(argsOf(project)).toContain(
    `--model the user’s --mode accept-edits --sandbox --add-dir ${project.shown().worktree} --print-timeout 20m -p # Strategy packet`,
  );
  const table = 'plugins/agent-loops/references/cheapest_models.json';
  project
    .write(table, { agy: { model: 'the project’s' }, llama: 'not ours to judge' })
    .ok(...startArgs('second'));
  expect(project.shown('second').model).toBe('the project’s');
  expect(project.write(table, '{').refused(...startArgs('third'))).toContain(
    'cheapest_models.json: is not valid JSON',
  );
});

test('the files that llama returns are written only inside the worktree, and only from a whole reply', async () => {
  const project = new LoopProject();
  fs.symlinkSync(project.base, project.path('out'));
  project.commit('Link');
  const exchange = {};
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== 'Bearer quince') return response.writeHead(401).end();
    exchange.request = { url: request.url, ...(await json(request)) };
    const content = `\`\`\`json\n${JSON.stringify({ files: exchange.paths.map((path) => ({ path, content: 'Text\n' })) })}\n\`\`\``;
    const usage = { prompt_tokens: 10, completion_tokens: 2 };
    response.end(
      JSON.stringify({ choices: [{ finish_reason: exchange.finish, message: { content } }], usage }),
    );
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  project.configure({ loop: { llamaUrl: `http://127.0.0.1:${server.address().port}` } });
  const answer = async (args, paths, finish = 'stop') => {
    Object.assign(exchange, { paths, finish });
    await project.start(...args).exited;
    return project.shown().reason;
  };
  const resume = ['loop', 'resume', 'greet'];

  const start = startArgs('greet', '--backend', 'llama', '--constraint', 'Follow README.md');
  expect(await answer(start, [])).toContain('Set LLAMA_API_KEY');
  project.env.LLAMA_API_KEY = 'quince';
  expect(await answer(resume, ['a.txt'], 'length')).toContain('cut short (finish_reason length)');
  expect(exchange.request).toMatchObject({ url: '/v1/chat/completions', model: 'gemma-4-12b' });
  expect(exchange.request.messages[1].content).toContain('A scratch project.');
  for (const path of ['../escaped', 'out/escaped', `${project.base}/escaped`, '.git']) {
    expect(await answer(resume, ['a.txt', path])).toContain(`Cannot write ${path}`);
  }
  expect(
    [project.inWorktree('a.txt'), project.inWorktree('../escaped'), project.path('../escaped')].filter(
      fs.existsSync,
    ),
  ).toEqual([]);

  expect(await answer(resume, [project.shown().documents.spec])).toBeNull();
  expect(project.loop()).toMatchObject({
    state: 'review',
    texts: { spec: 'Text\n' },
    usage: { inputTokens: 60 },
  });
});
