import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { confined } from '../../files/confine.ts';
import { LOCK_ENDING, release, tryLock } from '../../files/lock.ts';
import { pause } from '../../platform/time.ts';

const TIMEOUT = 500;

/**
 * Lets the hooks of parallel tool calls take turns at a file. After a short wait `action` runs without
 * the lock: a lost heartbeat is repaired by the next, and a late hook holds up its agent.
 */
export function withBriefLock(root: string, path: string, action: () => void): void {
  const folder = confined(root, dirname(path));
  mkdirSync(folder, { recursive: true });
  const lock = join(folder, `.${basename(path)}${LOCK_ENDING}`);
  const deadline = Date.now() + TIMEOUT;
  let isHeld = tryLock(lock);
  while (!isHeld && Date.now() < deadline) {
    pause(2);
    isHeld = tryLock(lock);
  }
  try {
    action();
  } finally {
    if (isHeld) release(lock);
  }
}
