import { rmdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { Batch } from '../../files/batch.ts';
import { exists, readBytes, readText } from '../../files/read.ts';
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

// Each file that we write is sealed with a digest of itself. One whose seal does not fit is the user's, and stays.

const SEAL = /^# Written by popcorn skill install \((\w+)\).*\n/m;

function digestOf(text: string): string {
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(text).digest('hex').slice(0, 12);
}

export function sealed(text: string): string {
  return text.replace(
    '\n',
    `\n# Written by popcorn skill install (${digestOf(text)}). Once edited, it is yours.\n`,
  );
}

export function isOurs(root: string, path: string): boolean {
  const text = (attempt(() => readText(root, path)) ?? '').replaceAll('\r\n', '\n');
  return SEAL.exec(text)?.[1] === digestOf(text.replace(SEAL, ''));
}

/** Git overwrites an ignored file without asking, so a sealed one that the user has edited is hidden no longer. */
export function showEditedFiles(root: string): void {
  const top = worktreeTop(root);
  const excludes =
    top === null ? undefined : readBytes('/', join(gitCommonFolder(top), 'info/exclude'))?.toString();
  const hidden = [...(excludes ?? '').matchAll(new RegExp(`^${MARK}\\n/(.*\\.(?:md|toml))$`, 'gm'))];
  const paths = hidden.map(([, pattern = '']) =>
    relative(root, join(top ?? root, pattern.replace(/\\(.)/g, '$1'))),
  );
  const edited = paths.filter((path) => !path.startsWith('../') && exists(root, path) && !isOurs(root, path));
  if (edited.length > 0) stopHidingFromGit(root, edited).commit();
}

/** Removes the folders that held nothing but `paths`, which are gone. */
export function removeEmptyFolders(root: string, paths: readonly string[]): void {
  for (const path of paths) {
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
      attempt(() => rmdirSync(join(root, folder)));
    }
  }
}
