import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { attempt, errorCode } from '../platform/errors.ts';

/** Process IDs mean something only on one machine, and in one container or sandbox on it. */
function processSpace(): string {
  const namespace = attempt(() => readlinkSync('/proc/self/ns/pid').replace(/\D/g, '')) ?? '0';
  return `${hostname().slice(0, 20)}.${namespace}`;
}

/** The state letter and start time of a process, where the system has `/proc`. */
function processFacts(pid: number): { state: string; started: string } | null {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields ? { state: fields[0] ?? '', started: fields[19] ?? '' } : null;
}

/** Names a process so that another can tell later whether it still runs, even once its ID is reused. */
export function ownerName(pid = process.pid): string {
  return `${pid}:${processFacts(pid)?.started ?? ''}@${processSpace()}`;
}

/** The process ID in an owner's name, when it belongs to this machine. */
export function localPid(owner: string): number | null {
  const [, pid, space] = /^([1-9]\d*):\d*@(\S+)/.exec(owner) ?? [];
  return space === processSpace() ? Number(pid) : null;
}

/** True only when it is certain: the owner ran on this machine, and has ended. */
export function isDead(owner: string): boolean {
  const pid = localPid(owner);
  if (pid === null) return false;
  const facts = processFacts(pid);
  if (facts) return facts.state === 'Z' || !owner.startsWith(`${pid}:${facts.started}@`);
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}
