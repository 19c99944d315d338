import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { keepTrying, release, tryLock } from '../files/lock.ts';
import { WriteRefusal } from '../files/write-failure.ts';
import { stateFolder } from '../platform/user-folders.ts';

export interface Shared {
  /** Names its lock. */
  readonly key: string;
  /** Names it to whoever has waited in vain. */
  readonly title: string;
}

/** Runs `action` while no other popcorn process of this user works on the same thing, which is not a file. */
export async function exclusively<Result>(
  { key, title }: Shared,
  action: () => Promise<Result>,
): Promise<Result> {
  const folder = stateFolder();
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new WriteRefusal(`in ${folder}`, folder, error);
  }
  const lock = join(folder, key);
  await keepTrying(title, () => (tryLock(lock) ? { result: null } : null));
  try {
    return await action();
  } finally {
    release(lock);
  }
}
