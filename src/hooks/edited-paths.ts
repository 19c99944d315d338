import { existsSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { attempt } from '../platform/errors.ts';
import { isInside } from '../platform/folders.ts';
import { projectPath, SESSIONS_FOLDER } from '../platform/project.ts';
import { isSessionFile } from '../protocols/pairing/rules/write-sets.ts';
import type { HookCall } from './call.ts';

/** Gives all spellings of a path one form. */
export type PathKey = (path: string) => string;

/** On a disk that ignores letter case, as a Mac's does, `SRC/a.ts` is `src/a.ts`. */
export function pathKeyIn(root: string): PathKey {
  const inode = (name: string): number | undefined =>
    attempt(() => statSync(join(root, name), { throwIfNoEntry: false })?.ino);
  const inCapitals = inode(SESSIONS_FOLDER.toUpperCase());
  const ignoresCase = inCapitals !== undefined && inCapitals === inode(SESSIONS_FOLDER);
  return (path) => (ignoresCase ? path.toLowerCase() : path);
}

/** The project's files among these. Session files and anything outside the project are exempt. */
export function guardedPaths({ event, project }: HookCall, files: readonly string[]): string[] {
  const cwd = event.cwd || project.checkout;
  const key = pathKeyIn(project.root);
  const top = `${project.checkout}/`;
  return files.flatMap((file) => {
    const named = resolve(cwd, file);
    const absolute = key(named).startsWith(key(top)) ? top + named.slice(top.length) : named;
    // A client in a container names the project by a path that does not exist here.
    const isInContainer = !existsSync(cwd) && isInside(cwd, absolute);
    const path = projectPath(project, absolute) ?? (isInContainer ? relative(cwd, absolute) : null);
    return path === null || isSessionFile(key(path)) ? [] : [path];
  });
}
