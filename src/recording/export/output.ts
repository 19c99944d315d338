import { closeSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { keepsPrivate } from '../../files/privacy.ts';
import { STAGED_ENDING } from '../../files/staging.ts';
import { attempt, causeOf, errorCode, Refusal } from '../../platform/errors.ts';
import { realPathSoFar } from '../../platform/folders.ts';
import { KB } from '../../platform/limits.ts';

const WRITE_EVERY = 64 * KB;

function writePieces(path: string, pieces: Iterable<string>, mode: number): void {
  const fd = openSync(path, 'wx', mode);
  try {
    let waiting = '';
    for (const piece of pieces) {
      waiting += piece;
      if (waiting.length < WRITE_EVERY) continue;
      writeFileSync(fd, waiting);
      waiting = '';
    }
    writeFileSync(fd, waiting);
  } finally {
    closeSync(fd);
  }
}

/** Writes an export as it is made, so that it is never in memory whole. The file gets its name only once it is complete. */
export function writeExport(path: string, pieces: Iterable<string>): void {
  const target = realPathSoFar(resolve(path));
  if (attempt(() => statSync(target).isFile()) === false) {
    throw new Refusal(`Cannot write ${path}: it is not a regular file. Nothing was changed.`);
  }
  const staged = join(dirname(target), `.${basename(target).slice(0, 100)}.${process.pid}${STAGED_ENDING}`);
  try {
    writePieces(staged, pieces, keepsPrivate(target) ? 0o600 : 0o666);
    renameSync(staged, target);
  } catch (error) {
    attempt(() => rmSync(staged, { force: true }));
    if (errorCode(error) === undefined) throw error;
    throw new Refusal(`Cannot write ${path}: ${causeOf(error)}. Nothing was changed.`);
  }
}
