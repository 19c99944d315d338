import { MB } from './limits.ts';
import { SECOND } from './time.ts';

// Read-only questions to git, for the commands that agents call constantly: execa is not in their bundle.

const PATIENCE = 5 * SECOND;

/** Git's output, or null when it fails, is missing or takes too long. */
function ask(cwd: string, args: readonly string[], timeout?: number): string | null {
  // Agents can write a repository's config, and these settings would make a mere look run their command.
  const runNothing = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', '--no-optional-locks'];
  const { status, stdout } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', [...runNothing, ...args], { cwd, encoding: 'utf8', maxBuffer: 256 * MB, timeout });
  return status === 0 ? stdout : null;
}

/** The files below `cwd` that git tracks or would track. Null outside a repository. */
export function unignoredPaths(cwd: string): string[] | null {
  return ask(cwd, ['ls-files', '-z', '-co', '--exclude-standard'])?.split('\0').filter(Boolean) ?? null;
}

/** Options that switch off the repository's own filters. Null when a filter's name cannot be given as an option. */
function withoutLocalFilters(cwd: string): string[] | null {
  const settings = ask(
    cwd,
    ['config', '--show-scope', '--name-only', '--get-regexp', '^filter\\.'],
    PATIENCE,
  );
  const filters = [...(settings ?? '').matchAll(/^(?:local|worktree)\t(.+)\.\w+$/gm)].map(
    ([, name = '']) => name,
  );
  if (filters.some((name) => name.includes('='))) return null;
  return filters.flatMap((name) =>
    ['clean=', 'process=', 'required=false'].flatMap((off) => ['-c', `${name}.${off}`]),
  );
}

/**
 * The commit that is checked out, and what is uncommitted within `scopes`, by its path in the repository.
 * With no scopes it gives the changes to tracked files. Null when git cannot tell.
 */
export function uncommittedWithin(
  cwd: string,
  scopes: readonly string[],
): { head: string; paths: string[] } | null {
  const options = withoutLocalFilters(cwd);
  const untracked = `--untracked-files=${scopes.length > 0 ? 'all' : 'no'}`;
  const status = [
    'status',
    '--porcelain=v2',
    '--branch',
    '--no-ahead-behind',
    '-z',
    '--no-renames',
    '--ignore-submodules',
  ];
  const output =
    options &&
    ask(cwd, [...options, ...status, untracked, '--', ...(scopes.length > 0 ? scopes : ['.'])], PATIENCE);
  if (output === null) return null;
  const entries = output.split('\0');
  return {
    head: /^# branch\.oid (.*)/.exec(entries[0] ?? '')?.[1] ?? '',
    paths: entries.flatMap((entry) => /^(?:1(?: \S+){7}|u(?: \S+){9}|\?) (.*)/s.exec(entry)?.[1] ?? []),
  };
}
