import { existsSync, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { attempt } from './errors.ts';

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false;
}

export function isInside(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below !== '..' && !below.startsWith(`..${sep}`) && !isAbsolute(below);
}

/** `path` with its links resolved as far as it exists. */
export function realPathSoFar(path: string): string {
  let existing = path;
  while (!existsSync(existing) && dirname(existing) !== existing) existing = dirname(existing);
  return join(realpathSync.native(existing), relative(existing, path));
}

/** The first wanted folder from `start` upward. Like git, it never climbs into one of GIT_CEILING_DIRECTORIES. */
export function nearest(start: string, isWanted: (folder: string) => boolean): string | null {
  const ceilings = process.env.GIT_CEILING_DIRECTORIES?.split(delimiter) ?? [];
  for (let folder = start; ; folder = dirname(folder)) {
    if (isWanted(folder)) return folder;
    if (dirname(folder) === folder || ceilings.includes(dirname(folder))) return null;
  }
}

/** For the eye: with `~` for the home folder. */
export function shortPath(path: string): string {
  const home = process.env.HOME;
  return home && home !== '/' && isInside(home, path) ? join('~', relative(home, path)) : path;
}
