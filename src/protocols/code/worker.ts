import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { holderOf, isAbandoned } from '../../files/lock.ts';
import { attempt } from '../../platform/errors.ts';
import { environmentForGit } from '../../platform/git.ts';
import { commandPath } from '../../platform/package.ts';
import { localPid } from '../../platform/processes.ts';
import { MINUTE } from '../../platform/time.ts';
import { isLive, readClientSession } from '../identity/client-sessions.ts';
import type { Team } from '../pairing/teams.ts';
import { codeFolder, WORKER_LOCK } from './places.ts';

// The worker is a process that serves a team's requests for snapshots, and ends when none is left.

/** A worker in another sandbox does not count: nobody here can tell whether it was killed. */
export function hasWorker({ root, team }: Team): boolean {
  const holder = holderOf(join(root, codeFolder(team), WORKER_LOCK));
  return holder !== null && localPid(holder.owner) !== null && !isAbandoned(holder);
}

function workerArguments({ root, team }: Team): string[] {
  return [commandPath(), 'session', '--dir', root, '--team', team, 'take-snapshots'];
}

/** Nobody waits for it. */
export function startWorker(team: Team): void {
  if (hasWorker(team)) return;
  const { spawn } = process.getBuiltinModule('node:child_process');
  const options = { cwd: team.root, env: environmentForGit(), detached: true, stdio: 'ignore' } as const;
  spawn(process.execPath, workerArguments(team), options)
    .on('error', () => undefined)
    .unref();
}

function runWorker(team: Team): void {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const options = { cwd: team.root, env: environmentForGit(), stdio: 'ignore', timeout: MINUTE } as const;
  spawnSync(process.execPath, workerArguments(team), options);
}

/** On any system that has started up, or container that has done some work, IDs are past this. */
const FEW_PROCESSES = 64;

/** Whether the command has a namespace of processes to itself, so that whatever it starts ends with it. */
function isInSandbox(): boolean {
  const firstProcess = attempt(() => readFileSync('/proc/1/comm', 'utf8')) ?? '';
  return process.pid < FEW_PROCESSES || /^(bwrap|codex)/.test(firstProcess);
}

function hasHooks(team: Team, agent: string | null): boolean {
  const session = agent === null ? null : readClientSession(team, agent);
  return session !== null && isLive(session);
}

/**
 * Follows a command of `agent`. From a sandbox, the hook that comes next starts the worker outside. Where no
 * hook will come, the command itself has to wait for it: the snapshot would otherwise never be taken.
 */
export function startWorkerOf(team: Team, agent: string | null): void {
  if (!isInSandbox()) startWorker(team);
  else if (!hasHooks(team, agent)) runWorker(team);
}
