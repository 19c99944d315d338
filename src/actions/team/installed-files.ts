import { rmdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { Batch } from '../../files/batch.ts';
import { readBytes } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { gitCommonFolder, worktreeTop } from '../../platform/repository.ts';

// What we install in a project is one user's own, so it is hidden in git's `info/exclude`, which no commit carries.

const MARK = '# Installed by popcorn';

function changeExcludes(
  root: string,
  paths: readonly string[],
  change: (text: string, entry: string) => string,
): Batch {
  const batch = new Batch('/');
  const top = worktreeTop(root);
  if (top === null) return batch;
  const file = join(gitCommonFolder(top), 'info/exclude');
  // One character for each byte, since git's patterns may be in any encoding.
  const before = readBytes('/', file)?.toString('latin1') ?? '';
  const patterns = paths.map((path) => `/${relative(top, join(root, path)).replace(/[\\*?[]/g, '\\$&')}`);
  const entries = patterns.map((pattern) => Buffer.from(`${MARK}\n${pattern}\n`).toString('latin1'));
  const after = entries.reduce(change, before);
  return after === before ? batch : batch.replace(file, Buffer.from(after, 'latin1'));
}

/** The write that hides `paths`, to be committed with theirs. */
export function hideFromGit(root: string, paths: readonly string[]): Batch {
  return changeExcludes(root, paths, (text, entry) => {
    if (text.includes(entry)) return text;
    return text === '' || text.endsWith('\n') ? text + entry : `${text}\n${entry}`;
  });
}

export function stopHidingFromGit(root: string, paths: readonly string[]): Batch {
  return changeExcludes(root, paths, (text, entry) => text.replace(entry, ''));
}

/** Removes the folders that held nothing but `paths`, which are gone. */
export function removeEmptyFolders(root: string, paths: readonly string[]): void {
  for (const path of paths) {
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
      attempt(() => rmdirSync(join(root, folder)));
    }
  }
}
