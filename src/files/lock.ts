import { lstatSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt, errorCode, Refusal } from '../platform/errors.ts';
import { isFolder } from '../platform/folders.ts';
import { isDead, processName } from '../platform/processes.ts';
import { delay, MINUTE, SECOND } from '../platform/time.ts';
import type { Undo } from './append.ts';
import { confined } from './confine.ts';
import { removeFile } from './remove.ts';
import { discardStaged, makeFolders } from './staging.ts';
import { WriteRefusal } from './write-failure.ts';

// A lock is a symbolic link whose target names its owner. Making one is a single step, so there is
// no moment at which a killed process leaves a lock that nobody can be shown to have held.

export const LOCK_ENDING = '.px-lock';
export const ABANDONED_AFTER = MINUTE;

let timeout = 20 * SECOND;

/** For a process that must answer in time, such as a hook: how long it waits for any one lock. */
export function setLockTimeout(milliseconds: number): void {
  timeout = milliseconds;
}

/** The write locks that this process has taken, with the name that it wrote into each. */
const held = new Map<string, string>();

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

function hasLostALock(): boolean {
  return [...held].some(([lock, owner]) => attempt(() => readlinkSync(lock)) !== owner);
}

/** Stops a writer that was suspended for so long that another took its lock: what it decided on is out of date. */
export function checkLocksHeld(): void {
  if (!hasLostALock()) return;
  throw new Refusal(
    'This command was held up for over a minute, and another took its lock. Nothing was changed. Run it again.',
  );
}

/** Never fails: the work is done by now, and a lock that stays behind is taken over. */
export function release(lock: string): void {
  // Ours is a link. Only one that is taken over can be anything else.
  const remove = held.has(lock)
    ? removeFile
    : (path: string) => rmSync(path, { force: true, recursive: true });
  if (!hasLostALock()) attempt(() => remove(lock));
  held.delete(lock);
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
    const [pid = ''] = holder.owner.split(':');
    if (!isDead(holder.owner)) attempt(() => discardStaged(dirname(lock), pid));
    options.onTakeover?.(holder);
    release(lock);
  } finally {
    release(guard);
  }
}

function makeLink(lock: string, owner: string): boolean {
  try {
    symlinkSync(owner, lock);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw new WriteRefusal(`in ${dirname(lock)}`, dirname(lock), error);
  }
  if (lock.endsWith(LOCK_ENDING)) held.set(lock, owner);
  return true;
}

export function tryLock(lock: string, options: LockOptions = {}): boolean {
  const owner = `${processName()} ${options.note ?? ''}`.trim();
  if (makeLink(lock, owner)) return true;
  const holder = holderOf(lock);
  if (holder === null || !isAbandoned(holder)) return false;
  takeOver(lock, holder, options);
  return makeLink(lock, owner);
}

/** Calls `attemptOnce` until it gives a result. The pauses vary, so that waiting processes do not fall in step. */
export async function keepTrying<Result>(
  lockName: string,
  attemptOnce: () => { result: Result } | null,
): Promise<Result> {
  const deadline = Date.now() + timeout;
  for (;;) {
    const done = attemptOnce();
    if (done) return done.result;
    if (Date.now() > deadline) {
      throw new Refusal(`Another process holds ${lockName}. Try again, or run popcorn doctor.`);
    }
    await delay(2 + Math.random() * 20);
  }
}

function tryLockIn(folder: string, lock: string, madeFolders: Undo[]): boolean {
  try {
    makeFolders(folder, madeFolders);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw new WriteRefusal(`in ${folder}`, folder, error);
  }
  try {
    return tryLock(lock);
  } catch (error) {
    // A refused command has just taken back the folder that it made.
    if (!isFolder(folder)) return false;
    throw error;
  }
}

/** Runs `action` while no other popcorn process works on the file at `path`. `action` must not be async. */
export async function withLock<Result>(root: string, path: string, action: () => Result): Promise<Result> {
  const folder = confined(root, dirname(path));
  const lock = join(folder, `.${basename(path)}${LOCK_ENDING}`);
  const madeFolders: Undo[] = [];
  try {
    return await keepTrying(`the lock on ${path}`, () => {
      if (!tryLockIn(folder, lock, madeFolders)) return null;
      try {
        return { result: action() };
      } finally {
        release(lock);
      }
    });
  } finally {
    // Only a folder in which nothing was written goes.
    for (const undo of madeFolders.reverse()) undo();
  }
}
