import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt, errorCode } from '../platform/errors.ts';
import { isFolder } from '../platform/folders.ts';
import type { Undo } from './append.ts';
import { keepsPrivate } from './privacy.ts';
import { removeFile } from './remove.ts';

// The steps of a write that can be taken back.

/** The ending of a file that is about to be renamed into place. One left by a killed process is stale. */
export const STAGED_ENDING = '.px-tmp';

function beside(target: string, purpose = ''): string {
  return join(dirname(target), `.${basename(target).slice(0, 100)}${purpose}.${process.pid}${STAGED_ENDING}`);
}

/** Makes `folder` and those above it. Undoing leaves one that another writer has begun to use. */
export function makeFolders(folder: string, undos: Undo[]): void {
  if (isFolder(folder)) return;
  makeFolders(dirname(folder), undos);
  try {
    mkdirSync(folder, { mode: keepsPrivate(folder) ? 0o700 : 0o777 });
    undos.push(() => attempt(() => rmdirSync(folder)));
  } catch (error) {
    if (errorCode(error) !== 'EEXIST' || !isFolder(folder)) throw error;
  }
}

/** Writes `content` beside `target`, and gives the step that renames it into place. */
export function stage(target: string, content: Buffer, undos: Undo[], mode?: number): () => void {
  const old = lstatSync(target, { throwIfNoEntry: false });
  if (old && !old.isFile()) throw new Error('it is not a regular file');
  const staged = beside(target);
  if (lstatSync(staged, { throwIfNoEntry: false })) removeFile(staged);
  undos.push(() => attempt(() => removeFile(staged)));
  const isPrivate = keepsPrivate(target);
  const wanted = mode ?? old?.mode;
  // It is never more open than it will be, not even for a moment.
  writeFileSync(staged, content, { flag: 'wx', mode: isPrivate || wanted !== undefined ? 0o600 : 0o666 });
  if (wanted !== undefined) chmodSync(staged, isPrivate ? wanted & 0o700 : wanted);
  return () => renameSync(staged, target);
}

/** Removes what a process has staged below `folder`, so that it can rename nothing into place if it wakes. */
export function discardStaged(folder: string, pid: string): void {
  for (const path of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (path.endsWith(`.${pid}${STAGED_ENDING}`)) removeFile(join(folder, path));
  }
}

/** Runs a step that replaces or removes `target`, and keeps the old file until `discards` are run. */
export function finishUndoably(target: string, finish: () => void, undos: Undo[], discards: Undo[]): void {
  const inode = (): number | undefined => lstatSync(target, { throwIfNoEntry: false })?.ino;
  const before = inode();
  const kept = beside(target, '.old');
  if (before !== undefined) {
    // Without hard links the write still works. Only taking it back fails, and says so.
    attempt(() => linkSync(target, kept));
    discards.push(() => removeFile(kept));
  }
  finish();
  const after = attempt(inode);
  undos.push(() => {
    if (inode() === before) return;
    if (after !== undefined && inode() !== after) throw new Error('another writer has replaced it');
    if (before === undefined) removeFile(target);
    else renameSync(kept, target);
  });
}
