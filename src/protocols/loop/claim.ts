import { lutimesSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../platform/errors.ts';
import { ABANDONED_AFTER, holderOf, isAbandoned, release, tryLock } from '../../files/lock.ts';
import { isDead, localPid } from '../../platform/processes.ts';

// One process at a time works on a loop: its runner. It holds this lock for as long as its step lasts.

function lockIn(folder: string): string {
  return join(folder, 'runner.lock');
}

/** The living runner's name. One on this machine counts however long it has been silent: it may be suspended. */
export function runnerOf(folder: string): string | null {
  const holder = holderOf(lockIn(folder));
  if (holder === null) return null;
  const isGone = localPid(holder.owner) === null ? isAbandoned(holder) : isDead(holder.owner);
  return isGone ? null : holder.owner;
}

/** Becomes the runner, and gives the function that ends that; null when there already is one. */
export function claim(folder: string): (() => void) | null {
  const lock = lockIn(folder);
  if (runnerOf(folder) !== null || !tryLock(lock)) return null;
  // From another machine or container, only a fresh time shows that the runner lives.
  const renewal = setInterval(() => {
    attempt(() => lutimesSync(lock, new Date(), new Date()));
  }, ABANDONED_AFTER / 4).unref();
  return () => {
    clearInterval(renewal);
    release(lock);
  };
}
