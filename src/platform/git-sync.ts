import { MB } from './limits.ts';
import { SECOND } from './time.ts';

// Agents can write a repository's config, and these settings would make a mere look run their command.
export const RUN_NOTHING = [
  '-c',
  'core.fsmonitor=false',
  '-c',
  'core.hooksPath=/dev/null',
  '-c',
  'core.quotePath=false',
];

export const QUIET_GIT = { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };

/** Reads from git and waits, for readers that cannot be async. It never uses the network. Null when git fails. */
export function readFromGit(cwd: string, args: readonly string[]): Buffer | null {
  // Not execa, and loaded here, because hooks import this file and seldom call it.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout } = spawnSync('git', [...RUN_NOTHING, ...args], {
    cwd,
    // A partial clone would otherwise fetch what it lacks.
    env: { ...process.env, ...QUIET_GIT, GIT_ALLOW_PROTOCOL: '' },
    stdio: ['ignore', 'pipe', 'ignore'],
    maxBuffer: 64 * MB,
    timeout: 3 * SECOND,
  });
  return status === 0 ? stdout : null;
}
