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
  const before = readBytes('/', file)?.toString() ?? '';
  const patterns = paths.map((path) => `/${relative(top, join(root, path)).replace(/[\\*?[]/g, '\\$&')}`);
  const after = patterns.map((pattern) => `${MARK}\n${pattern}\n`).reduce(change, before);
  return after === before ? batch : batch.replace(file, after);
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
