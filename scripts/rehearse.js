// Runs agents' usual commands in a scratch project, and keeps the bytecode of just the functions that they call.
// That is half the size of the whole bundle's, which src/cli/compiled.ts would make, and loads that much sooner.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Script } from 'node:vm';

const dist = join(import.meta.dirname, '../dist');
const filename = 'agent-commands.bundle.js';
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

try {
  // With this folder it is a project of its own, whatever lies above it.
  mkdirSync(join(project, '.popcorn-xp'));
  execFileSync(process.execPath, [join(dist, 'popcorn.cjs'), 'init', 'team', '--dir', project]);
  const source = readFileSync(join(dist, filename));
  const script = new Script(source.toString(), { filename });
  const bundle = await new Promise((provide) => script.runInThisContext()(provide, dist));
  const { runSession } = await bundle.session();
  const { runHook } = await bundle.hook();
  for (const line of COMMANDS) await runSession(['--dir', project, ...line.split(' ')]);
  for (const name of ['PreToolUse', 'PostToolUse']) {
    const edit = { cwd: project, tool_name: 'Edit', tool_input: { file_path: 'src/a.ts' } };
    const event = { ...edit, hook_event_name: name, agent_id: 'a', agent_type: 'ada' };
    await runHook('claude', project, () => JSON.stringify(event));
  }
  await runSession(['--dir', project, 'log', 'ada: edited']);
  bundle.keepBytecode(bundle.bytecodePath(join(dist, filename), source), script.createCachedData());
} finally {
  rmSync(project, { recursive: true });
}
