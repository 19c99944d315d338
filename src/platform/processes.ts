import { readFileSync, readlinkSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { attempt, errorCode } from './errors.ts';
import { memo } from './memo.ts';
import { hasProcFolder, processInfo, type ProcessInfo } from './process-table.ts';
import { SECOND } from './time.ts';
import { shortHash } from './words.ts';

// A process's name, `PID:START@MACHINE`, tells it from a later one that is given the same ID.

const namespace = memo(
  (): string => attempt(() => readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')) ?? '0',
);

/** Not the host's name, which on a Mac changes with the network. A Mac has no ID in a file, so its age stands in. */
function machine(): string {
  const id = attempt(() => readFileSync('/etc/machine-id', 'utf8').trim());
  return shortHash(id || String(attempt(() => statSync('/var').birthtimeMs) || hostname()));
}

/** Process IDs mean something only on one machine, and in one container or sandbox on it. */
const processSpace = memo((): string => `${machine()}.${namespace()}`);

/** Names that earlier releases stored have the host's name. */
function isThisSpace(space: string | undefined): boolean {
  return space === processSpace() || space === `${hostname().slice(0, 20)}.${namespace()}`;
}

const startedAt = memo((): number => Math.floor(Date.now() / SECOND - process.uptime()));

export function nameOfProcess({ pid, started }: ProcessInfo): string {
  return `${pid}:${started}@${processSpace()}`;
}

/** Names a process so that another can tell later whether it still runs. */
export function processName(pid = process.pid): string {
  // Every lock names its owner, which is too often to run `ps`. Any time in the owner's life will do.
  if (pid === process.pid && !hasProcFolder()) {
    return `${pid}:${startedAt()}@${processSpace()}`;
  }
  return `${pid}:${processInfo(pid)?.started ?? ''}@${processSpace()}`;
}

function parseName(name: string): { pid: number; started: number | null } | null {
  const [, pid, started, space] = /^([1-9]\d{0,8}):(\d*)@(\S+)/.exec(name) ?? [];
  return isThisSpace(space) ? { pid: Number(pid), started: started ? Number(started) : null } : null;
}

/** The ID in a process's name, when it belongs to this machine. It may be another's by now: see `runningPid`. */
export function localPid(name: string): number | null {
  return parseName(name)?.pid ?? null;
}

/** True when no process at all has this ID. It costs one system call, and cannot tell a reused ID. */
export function isUnusedPid(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** `ps` rounds a start time, and not always the same way. */
const PS_SLACK_SECONDS = 1;

/** `unknown` is a process of another machine or sandbox, or one whose start time is not to be had. */
export function processState(name: string): 'running' | 'ended' | 'unknown' {
  const named = parseName(name);
  if (named === null) return 'unknown';
  if (isUnusedPid(named.pid)) return 'ended';
  const info = processInfo(named.pid);
  if (info?.isZombie) return 'ended';
  if (info === null || named.started === null) return 'unknown';
  const isSame = hasProcFolder()
    ? info.started === named.started
    : info.started <= named.started + PS_SLACK_SECONDS;
  return isSame ? 'running' : 'ended';
}

/** True only when it is certain: the process ran on this machine, and has ended. */
export function isDead(name: string): boolean {
  return processState(name) === 'ended';
}

/** The ID to send a signal to. Null unless it is certain that the ID is still this process's. */
export function runningPid(name: string): number | null {
  return processState(name) === 'running' ? localPid(name) : null;
}
