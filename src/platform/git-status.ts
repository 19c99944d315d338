import { gitNames, readFromGit, tryGit } from './git.ts';

/** The uncommitted paths below `cwd`, relative to it; null outside a repository. */
export async function uncommittedPaths(cwd: string): Promise<string[] | null> {
  const prefix = await tryGit(cwd, ['rev-parse', '--show-prefix']);
  if (!prefix.ok) return null;
  const options = ['--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules'];
  const skipped = 'XY '.length + prefix.stdout.replace(/\n$/, '').length;
  return (await gitNames(cwd, ['status', ...options, '.'])).map((entry) => entry.slice(skipped));
}

/**
 * The commit that is checked out, and what is uncommitted within `scopes`, by its path in the repository.
 * With no scopes it gives the changes to tracked files. Null when git cannot tell.
 */
export function uncommittedWithin(
  cwd: string,
  scopes: readonly string[],
): { head: string; paths: string[] } | null {
  const options = [
    '--porcelain=v2',
    '--branch',
    '--no-ahead-behind',
    '-z',
    '--no-renames',
    '--ignore-submodules',
  ];
  const untracked = `--untracked-files=${scopes.length > 0 ? 'all' : 'no'}`;
  const output = readFromGit(cwd, [
    'status',
    ...options,
    untracked,
    '--',
    ...(scopes.length > 0 ? scopes : ['.']),
  ]);
  if (output === null) return null;
  const entries = output.toString().split('\0');
  return {
    head: /^# branch\.oid (.*)/.exec(entries[0] ?? '')?.[1] ?? '',
    paths: entries.flatMap((entry) => /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) (.*)/s.exec(entry)?.[1] ?? []),
  };
}
