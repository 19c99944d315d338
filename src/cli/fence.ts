import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { SandboxManager, type SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';
import type { Reach } from '../clients/sandbox.ts';
import { messageOf } from '../platform/errors.ts';
import { shellWord } from '../platform/words.ts';

// `fence.cjs REACH PROGRAM ARGS...` runs a program in Anthropic's sandbox. The library's own command
// will not do: it exits 0 when the program is interrupted.

function configFor(
  { writable, unwritable, unreadable, hosts }: Reach,
  scratch: string,
): SandboxRuntimeConfig {
  const network = { allowedDomains: hosts?.slice(), deniedDomains: [], allowLocalBinding: true };
  return {
    // Without a list of hosts the library leaves the network open, which its type does not say.
    network: network as SandboxRuntimeConfig['network'],
    filesystem: { allowWrite: [...writable, scratch], denyWrite: [...unwritable], denyRead: [...unreadable] },
    // It would search only the empty scratch folder.
    ripgrep: { command: '/bin/sh', args: ['-c', ':'] },
    allowPty: true,
  };
}

async function runFenced(reach: Reach, command: readonly string[], scratch: string): Promise<number> {
  const cwd = process.cwd();
  // The library puts placeholders such as .bashrc in the current folder, where they would pass for the agents' work.
  process.chdir(scratch);
  process.env.CLAUDE_CODE_TMPDIR = mkdtempSync(join(scratch, 'tmp-'));
  // These tools fail where they cannot write to the home folder.
  for (const name of ['GOCACHE', 'UV_CACHE_DIR']) process.env[name] ??= join(scratch, name);
  await SandboxManager.initialize(configFor(reach, scratch));
  const line = `cd ${shellWord(cwd)} && exec ${command.map(shellWord).join(' ')}`;
  // Left to itself the library takes the PATH's bash, and does not quote its path.
  const child = spawn(await SandboxManager.wrapWithSandbox(line, '/bin/sh'), {
    shell: true,
    stdio: 'inherit',
  });
  process.on('SIGTERM', () => child.kill());
  const [code, signal] = (await once(child, 'exit')) as [number, null] | [null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

async function main([reach = '', ...command]: readonly string[]): Promise<void> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'fence-')));
  try {
    process.exitCode = await runFenced(JSON.parse(reach) as Reach, command, scratch);
  } finally {
    await SandboxManager.reset();
    rmSync(scratch, { recursive: true, force: true });
  }
}

main(process.argv.slice(2)).catch((error: unknown) => {
  console.error(`popcorn: the sandbox did not start: ${messageOf(error)}`);
  process.exit(1);
});
