// Runs agents' usual commands in a scratch project, and keeps the bytecode of just the functions that they call.
// That is less than half of a whole bundle's, which src/cli/compiled.ts would make, and loads that much sooner.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Script } from 'node:vm';

const dist = join(import.meta.dirname, '../dist');
const project = mkdtempSync(join(tmpdir(), 'popcorn-build-'));

const COMMANDS = [
  'task-init 1',
  'task-start 1 ada work -- src',
  'task-claim 1 bo navigator',
  'ready bo 1 risk_check none',
  'state ada driver driving 1',
  'chat 1 bo note fine',
  'advice FYI FYI-1-01 bo note',
  'resolve FYI-1-01 NOTED seen',
  'log ada: done',
];

const PAIR_VERBS = [
  'ada log edited',
  'bo say fine',
  'bo advise SMELL long',
  'ada answer SML-1-01 NOTED seen',
  'bo',
];

const TRANSCRIPT = join(project, 'transcript.jsonl');
const ANSWER = { type: 'assistant', message: { id: 'm', usage: { input_tokens: 1, output_tokens: 1 } } };
const SENDERS = [
  { agent_id: 'a', agent_type: 'ada' },
  { session_id: 's', transcript_path: TRANSCRIPT },
];
const TOOL_CALLS = [
  { tool_name: 'Edit', tool_input: { file_path: 'src/a.ts' } },
  { tool_name: 'Bash', tool_input: { command: 'ls' } },
];

function popcorn(...args) {
  execFileSync(process.execPath, [join(dist, 'popcorn.cjs'), ...args, '--dir', project]);
}

/** A bundle's exports, and `keep`, which saves the bytecode of what has run so far. */
async function load(name) {
  const filename = `${name}.bundle.js`;
  const source = readFileSync(join(dist, filename));
  const script = new Script(source.toString(), { filename });
  const bundle = await new Promise((provide) => script.runInThisContext()(provide, dist));
  const keep = () =>
    bundle.keepBytecode(bundle.bytecodePath(join(dist, filename), source), script.createCachedData());
  return { ...bundle, keep };
}

async function sendEvents({ runHook }, sender) {
  for (const call of TOOL_CALLS) {
    for (const name of ['PreToolUse', 'PostToolUse']) {
      const event = { ...sender, ...call, cwd: project, hook_event_name: name };
      await runHook('claude', project, () => JSON.stringify(event));
    }
  }
}

async function rehearseConsole() {
  const script = join(import.meta.dirname, 'rehearse-console.js');
  const options = { detached: true, stdio: ['ignore', 'ignore', 'inherit'], timeout: 120_000 };
  const [exitCode] = await once(spawn(process.execPath, [script, project, dist], options), 'exit');
  if (exitCode !== 0) throw new Error(`The console exited with ${exitCode}.`);
}

try {
  // With this folder it is a project of its own, whatever lies above it.
  mkdirSync(join(project, '.popcorn-xp'));
  writeFileSync(TRANSCRIPT, `${JSON.stringify(ANSWER)}\n`);
  popcorn('init', 'team');
  const session = await load('session');
  const hook = await load('hook');
  for (const line of COMMANDS) await session.runSession(['--dir', project, ...line.split(' ')]);
  popcorn('nudge', 'ada', 'hello');
  process.env.POPCORN_AGENT = 'ada';
  for (const sender of SENDERS) await sendEvents(hook, sender);
  await session.runSession(['--dir', project, 'log', 'ada: edited']);
  for (const line of PAIR_VERBS) await session.runPair(['--dir', project, '--as', ...line.split(' ')]);
  for (const sender of SENDERS) await sendEvents(hook, sender);
  session.keep();
  hook.keep();
  await rehearseConsole();
} finally {
  rmSync(project, { recursive: true });
}
