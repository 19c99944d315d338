import { existsSync, lstatSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { Refusal } from '../platform/errors.ts';
import { isInside, realPathSoFar } from '../platform/folders.ts';

function passesBrokenLink(path: string): boolean {
  for (let part = path; !existsSync(part); part = dirname(part)) {
    if (lstatSync(part, { throwIfNoEntry: false })) return true;
  }
  return false;
}

/** The real path at which `path` would be written. Refuses one that a link or `..` takes out of `root`. */
export function confined(root: string, path: string): string {
  const absolute = resolve(root, path);
  if (passesBrokenLink(absolute)) throw new Refusal(`Cannot write ${path}: its link loops or leads nowhere.`);
  const real = realPathSoFar(absolute);
  if (!isInside(root, real)) throw new Refusal(`Cannot write ${path}: it leads out of the project.`);
  return real;
}
