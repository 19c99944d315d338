import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Batch } from '../../files/batch.ts';
import { readBytes } from '../../files/read.ts';
import { gitCommonFolder, worktreeTop } from '../../platform/repository.ts';

// What we install is one user's own, so it is hidden in git's `info/exclude`, which no commit carries.

const EXCLUDE_FILE = 'info/exclude';
const MARK = '# Installed by popcorn';

function changeExcludes(
  root: string,
  paths: readonly string[],
  change: (text: string, entry: string) => string,
): void {
  const top = worktreeTop(root);
  if (top === null) return;
  const folder = realpathSync.native(gitCommonFolder(top));
  const before = readBytes(folder, EXCLUDE_FILE)?.toString() ?? '';
  const patterns = paths.map((path) => `/${relative(top, join(root, path)).replace(/[\\*?[]/g, '\\$&')}`);
  const after = patterns.map((pattern) => `${MARK}\n${pattern}\n`).reduce(change, before);
  if (after !== before) new Batch(folder).replace(EXCLUDE_FILE, after).commit();
}

export function hideFromGit(root: string, paths: readonly string[]): void {
  changeExcludes(root, paths, (text, entry) => {
    if (text.includes(entry)) return text;
    return text === '' || text.endsWith('\n') ? text + entry : `${text}\n${entry}`;
  });
}

export function stopHidingFromGit(root: string, paths: readonly string[]): void {
  changeExcludes(root, paths, (text, entry) => text.replace(entry, ''));
}
