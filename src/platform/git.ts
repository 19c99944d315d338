import { execa } from 'execa';
import { Refusal } from './errors.ts';
import { isFolder } from './folders.ts';
import { QUIET_GIT, RUN_NOTHING } from './git-sync.ts';
import { MINUTE } from './time.ts';
import { decodeWhole } from './encoding.ts';

/** Git itself failed, which is no rule of ours. */
export class GitRefusal extends Refusal {}

export interface GitResult {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

interface RunOptions {
  readonly cwd: string;
  readonly env: Record<string, string>;
  readonly reject: false;
  readonly stripFinalNewline: false;
}

function optionsFor(cwd: string, env: Record<string, string>): RunOptions {
  return { cwd, env: { ...QUIET_GIT, ...env }, reject: false, stripFinalNewline: false };
}

/** Runs git in `cwd` without a terminal, hooks or optional locks. A non-zero exit is a result, not an error. */
export async function tryGit(
  cwd: string,
  args: readonly string[],
  env: Record<string, string> = {},
  input?: string | Buffer,
): Promise<GitResult> {
  const result = await execa('git', [...RUN_NOTHING, ...args], {
    ...optionsFor(cwd, env),
    ...(input === undefined ? { stdin: 'ignore' } : { input }),
  });
  if (result.code === 'ENOENT') {
    throw new Refusal(
      isFolder(cwd) ? 'git is not installed, or not on the PATH.' : `There is no folder ${cwd}.`,
    );
  }
  return { ok: !result.failed, stdout: result.stdout, stderr: result.stderr };
}

/** Git's output without its last line break. Refuses with git's own words when it fails. */
export async function git(
  cwd: string,
  args: readonly string[],
  env?: Record<string, string>,
  input?: string | Buffer,
): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(cwd, args, env, input);
  const command = args.find((word) => /^[a-z][a-z-]+$/.test(word)) ?? '';
  if (!ok) throw new GitRefusal(`git ${command} failed: ${(stderr || stdout).trim()}`);
  return stdout.replace(/\n$/, '');
}

/** Options that switch off the repository's own clean filters, which `git status` would otherwise run. */
async function withoutLocalFilters(cwd: string): Promise<string[]> {
  const { stdout } = await tryGit(cwd, [
    'config',
    '--show-scope',
    '--name-only',
    '--get-regexp',
    '^filter\\..*\\.(clean|process)$',
  ]);
  return [...stdout.matchAll(/^(?:local|worktree)\t(.+)\.\w+$/gm)].flatMap(([, filter = '']) =>
    ['clean=', 'process=', 'required=false'].flatMap((setting) => ['-c', `${filter}.${setting}`]),
  );
}

/** The uncommitted paths below `cwd`, relative to it; null outside a repository. */
export async function uncommittedPaths(cwd: string): Promise<string[] | null> {
  const prefix = await tryGit(cwd, ['rev-parse', '--show-prefix']);
  if (!prefix.ok) return null;
  const options = ['--porcelain', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules'];
  const status = await git(cwd, [...(await withoutLocalFilters(cwd)), 'status', ...options, '.']);
  const skipped = 'XY '.length + prefix.stdout.replace(/\n$/, '').length;
  return status
    .split('\0')
    .filter(Boolean)
    .map((entry) => entry.slice(skipped));
}

/** The names that git lists with `-z`. */
export async function gitNames(
  cwd: string,
  args: readonly string[],
  env?: Record<string, string>,
): Promise<string[]> {
  return (await git(cwd, args, env)).split('\0').filter(Boolean);
}

/** Git's output as bytes; null when it fails. */
export async function gitBytes(
  cwd: string,
  args: readonly string[],
  env: Record<string, string> = {},
): Promise<Buffer | null> {
  const { failed, stdout } = await execa('git', [...RUN_NOTHING, ...args], {
    ...optionsFor(cwd, env),
    stdin: 'ignore',
    encoding: 'buffer',
  });
  return failed ? null : Buffer.from(stdout);
}

/** A file as a revision has it, in whatever encoding it was saved; null when it has no such file. */
export async function gitFileText(cwd: string, revision: string, path: string): Promise<string | null> {
  const bytes = await gitBytes(cwd, ['cat-file', 'blob', `${revision}:./${path}`]);
  return bytes && decodeWhole(bytes);
}

export async function isAncestor(cwd: string, commit: string, of: string): Promise<boolean> {
  return (await tryGit(cwd, ['merge-base', '--is-ancestor', commit, of])).ok;
}

/** A fetch or a push. It has no terminal on which ssh could ask, and it does not wait for ever. */
export async function tryRemoteGit(cwd: string, args: readonly string[]): Promise<GitResult> {
  const { failed, timedOut, stdout, stderr } = await execa('git', [...RUN_NOTHING, ...args], {
    ...optionsFor(cwd, {}),
    stdin: 'ignore',
    detached: true,
    timeout: 2 * MINUTE,
  });
  return { ok: !failed, stdout, stderr: timedOut ? 'the remote did not answer in two minutes' : stderr };
}
