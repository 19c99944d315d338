import { lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt, causeOf, errorCode, Refusal } from '../platform/errors.ts';
import { delay, MINUTE, SECOND } from '../platform/time.ts';
import { confined } from './confine.ts';
import { isDead, ownerName } from './owner.ts';

// A lock is a symbolic link whose target names its owner. Making one is a single step, so there is
// no moment at which a killed process leaves a lock that nobody can be shown to have held.

export const LOCK_ENDING = '.px-lock';
export const ABANDONED_AFTER = MINUTE;
const PATIENCE = 20 * SECOND;

export interface Holder {
  readonly owner: string;
  readonly since: number;
}

export function holderOf(lock: string): Holder | null {
  const stats = attempt(() => lstatSync(lock));
  if (!stats) return null;
  const owner = stats.isSymbolicLink() ? attempt(() => readlinkSync(lock)) : '';
  return owner === undefined ? null : { owner, since: stats.mtimeMs };
}

export function isAbandoned({ owner, since }: Holder): boolean {
  return isDead(owner) || Date.now() - since > ABANDONED_AFTER;
}

export function release(lock: string): void {
  rmSync(lock, { force: true, recursive: true });
}

export interface LockOptions {
  /** A word stored with the owner's name, for whoever finds the lock abandoned. */
  readonly note?: string;
  /** Cleans up after an owner that is gone, before its lock is removed. */
  readonly onTakeover?: (holder: Holder) => void;
}

/** Two processes may find one lock abandoned. A second lock lets only one of them remove it. */
function takeOver(lock: string, abandoned: Holder, options: LockOptions): void {
  const guard = `${lock}~`;
  if (!tryLock(guard)) return;
  try {
    const holder = holderOf(lock);
    if (holder?.owner !== abandoned.owner || holder.since !== abandoned.since) return;
    options.onTakeover?.(holder);
    release(lock);
  } finally {
    release(guard);
  }
}

export function tryLock(lock: string, options: LockOptions = {}): boolean {
  const link = (): boolean => {
    try {
      symlinkSync(`${ownerName()} ${options.note ?? ''}`.trim(), lock);
      return true;
    } catch (error) {
      if (errorCode(error) === 'EEXIST') return false;
      throw new Refusal(`Cannot write in ${dirname(lock)}: ${causeOf(error)}. Nothing was changed.`);
    }
  };
  if (link()) return true;
  const holder = holderOf(lock);
  if (holder === null || !isAbandoned(holder)) return false;
  takeOver(lock, holder, options);
  return link();
}

/** Calls `attemptOnce` until it gives a result. The pauses vary, so that waiting processes do not fall in step. */
export async function keepTrying<Result>(
  lockName: string,
  attemptOnce: () => { result: Result } | null,
): Promise<Result> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    const done = attemptOnce();
    if (done) return done.result;
    if (Date.now() > deadline) {
      throw new Refusal(`Another process holds ${lockName}. Try again, or run popcorn doctor.`);
    }
    await delay(2 + Math.random() * 20);
  }
}

/** Runs `action` while no other popcorn process works on the file at `path`. `action` must not be async. */
export async function withLock<Result>(root: string, path: string, action: () => Result): Promise<Result> {
  const folder = confined(root, dirname(path));
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new Refusal(`Cannot write ${path}: ${causeOf(error)}. Nothing was changed.`);
  }
  const lock = join(folder, `.${basename(path)}${LOCK_ENDING}`);
  return keepTrying(`the lock on ${path}`, () => {
    if (!tryLock(lock)) return null;
    try {
      return { result: action() };
    } finally {
      release(lock);
    }
  });
}
