import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { exists } from '../../files/read.ts';
import { git, gitNames, tryGit, withPrograms, type GitEnvironment } from '../../platform/git.ts';
import type { Branch, BranchOwner } from './branch.ts';
import { inWorktree, tipOf } from './worktree.ts';

export interface Change {
  readonly path: string;
  readonly isAddition: boolean;
  readonly isDeletion: boolean;
}

async function branchTip({ top, branch, base }: Branch): Promise<string> {
  return (await tipOf(top, branch)) ?? base;
}

/** With this, git takes in a file that was written outside a sparse checkout's patterns like any other. */
const NOT_SPARSE = ['-c', 'core.sparseCheckout=false', '-c', 'index.sparse=false'];

/** The files that a sparse checkout has left out, which is not the same as deleted. */
async function notCheckedOut(record: Branch): Promise<string[]> {
  const entries = await gitNames(record.worktree, ['ls-files', '-t', '-z'], inWorktree(record));
  return entries
    .filter((entry) => entry.startsWith('S '))
    .map((entry) => entry.slice('S '.length))
    .filter((path) => !exists(record.worktree, path));
}

/** Starts an index of our own at the branch's tip, so that the worktree's stays as the agent found it. */
async function ownIndex({ record, folder }: BranchOwner): Promise<GitEnvironment> {
  const { worktree } = record;
  const [tip, absent] = await Promise.all([branchTip(record), notCheckedOut(record)]);
  const index = join(folder, absent.length > 0 ? 'sparse-index' : 'index');
  // Only the branch's owner uses this index, so a lock on it was left by one that was killed.
  rmSync(`${index}.lock`, { force: true });
  // Used again, a sparse one would go on skipping files that have been written since.
  if (absent.length > 0) rmSync(index, { force: true });
  const env = withPrograms(record.gitPrograms, worktree, { ...inWorktree(record), GIT_INDEX_FILE: index });
  await git(worktree, [...NOT_SPARSE, 'read-tree', '--reset', tip], env);
  if (absent.length > 0) {
    await git(
      worktree,
      [...NOT_SPARSE, 'update-index', '--skip-worktree', '-z', '--stdin'],
      env,
      absent.join('\0'),
    );
  }
  return env;
}

async function repositoriesBelow(worktree: string, env: Record<string, string>): Promise<string[]> {
  const untracked = await git(
    worktree,
    [...NOT_SPARSE, 'ls-files', '--others', '--exclude-standard', '-z'],
    env,
  );
  return untracked.split('\0').filter((path) => path.endsWith('/'));
}

/** New folders with a `.git` of their own, whose files git would leave out of every commit. */
export async function nestedRepositories(owner: BranchOwner): Promise<string[]> {
  return repositoriesBelow(owner.record.worktree, await ownIndex(owner));
}

/** Everything in the worktree that git does not ignore, as a tree: what is reviewed, approved and merged. */
export async function snapshot(owner: BranchOwner, unwanted: readonly string[] = []): Promise<string> {
  const { worktree } = owner.record;
  const env = await ownIndex(owner);
  const leftOut = [...unwanted, ...(await repositoriesBelow(worktree, env))].map(
    (path) => `:(literal,exclude)${path}`,
  );
  await git(worktree, [...NOT_SPARSE, 'add', '--all', '--', '.', ...leftOut], env);
  return git(worktree, [...NOT_SPARSE, 'write-tree'], env);
}

/** Where the branch left the main one. It moves on when the lead merges the main branch in. */
export async function forkPoint({ top, branch, mainBranch, base }: Branch): Promise<string> {
  const { ok, stdout } = await tryGit(top, [
    'merge-base',
    `refs/heads/${mainBranch}`,
    `refs/heads/${branch}`,
  ]);
  return ok ? stdout.trim() : base;
}

/** The commits that a merge would bring besides its own, each with its subject. */
export async function commitsSince({ top, branch }: Branch, fork: string): Promise<string[]> {
  const range = `${fork}..refs/heads/${branch}`;
  const { stdout } = await tryGit(top, ['log', '--no-show-signature', '--format=%h %s', range, '--']);
  return stdout.split('\n').filter(Boolean);
}

/** A file that was moved counts as deleted from where it was. */
export async function changesBetween({ top }: Branch, from: string, to: string): Promise<Change[]> {
  const listing = await git(top, ['diff-tree', '-r', '-z', '--no-renames', '--name-status', from, to]);
  return [...listing.matchAll(/(\w)\0([^\0]+)\0/g)].map(([, status, path = '']) => ({
    path,
    isAddition: status === 'A',
    isDeletion: status === 'D',
  }));
}

export function filesIn({ top }: Branch, tree: string): Promise<string[]> {
  return gitNames(top, ['ls-tree', '-r', '-z', '--name-only', tree]);
}

/** A commit of `tree` on top of the branch. No branch moves. */
export async function commitOf(record: Branch, tree: string, message: string): Promise<string> {
  const tip = await branchTip(record);
  if ((await git(record.top, ['rev-parse', `${tip}^{tree}`])) === tree) return tip;
  return git(record.top, ['commit-tree', tree, '-p', tip, '-F', '-'], {}, `${message.trim()}\n`);
}
