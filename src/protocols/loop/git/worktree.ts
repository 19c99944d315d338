import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '../../../platform/errors.ts';
import { git, tryGit, withPrograms, type GitEnvironment } from '../../../platform/git.ts';
import type { LoopRecord } from '../record.ts';

/** The commit that a branch is at, or null when there is no such branch. */
export async function tipOf(cwd: string, branch: string): Promise<string | null> {
  const { ok, stdout } = await tryGit(cwd, [
    'rev-parse',
    '--verify',
    '--quiet',
    `refs/heads/${branch}^{commit}`,
  ]);
  return ok ? stdout.trim() : null;
}

/** The branch that is checked out in `cwd`, or null when HEAD is detached. */
export async function branchIn(cwd: string, env?: GitEnvironment): Promise<string | null> {
  const { ok, stdout } = await tryGit(cwd, ['symbolic-ref', '--quiet', 'HEAD'], env);
  return ok ? stdout.trim().replace(/^refs\/heads\//, '') : null;
}

/** The branch and the commit from which a loop that is started in `checkout` begins. */
export async function startingPoint(
  checkout: string,
): Promise<Pick<LoopRecord, 'top' | 'mainBranch' | 'base'>> {
  const found = await tryGit(checkout, ['rev-parse', '--show-toplevel']);
  if (!found.ok) {
    throw new Refusal(`A loop needs a git repository, and ${checkout} is in none: ${found.stderr.trim()}`);
  }
  const top = found.stdout.replace(/\n$/, '');
  const mainBranch = await branchIn(top);
  if (mainBranch === null) {
    throw new Refusal('HEAD is detached. Check out the branch that the loop should merge into.');
  }
  const base = await tipOf(top, mainBranch);
  if (base === null) {
    throw new Refusal(`${mainBranch} has no commit for the loop to start from. Make one first.`);
  }
  return { top, mainBranch, base };
}

/** Names the worktree to git outright, because an executor may have redirected its `.git` pointer. */
export function inWorktree({ gitFolder, worktree }: LoopRecord): GitEnvironment {
  return { GIT_DIR: gitFolder ?? '', GIT_WORK_TREE: worktree };
}

export function hasWorktree({ gitFolder, worktree }: LoopRecord): boolean {
  return gitFolder !== null && existsSync(gitFolder) && existsSync(worktree);
}

export function requireWorktree(record: LoopRecord): void {
  if (hasWorktree(record)) return;
  const { id, worktree, gitFolder } = record;
  throw new Refusal(
    gitFolder === null
      ? `Loop ${id} has no worktree yet. Make it with popcorn loop resume ${id}.`
      : `The worktree of loop ${id}, ${worktree}, has been removed or pruned. End the loop with popcorn loop abort ${id}.`,
  );
}

/** Removes one of our checkouts in whatever state it is. `git worktree prune` would touch the user's too. */
export async function removeCheckout({ top }: LoopRecord, folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  await tryGit(top, ['worktree', 'remove', '--force', '--force', folder]);
}

/** Checks out into `folder`, in place of what an interrupted attempt may have left there. */
export async function addCheckout(
  record: LoopRecord,
  folder: string,
  what: readonly string[],
): Promise<void> {
  await removeCheckout(record, folder);
  mkdirSync(dirname(folder), { recursive: true });
  await git(
    record.top,
    ['worktree', 'add', '--quiet', folder, ...what],
    withPrograms(record.gitPrograms, record.top),
  );
}

/** Makes the loop's branch and worktree, and gives the worktree's own git folder. */
export async function createWorktree(record: LoopRecord): Promise<string> {
  const { top, branch, base, worktree } = record;
  const hasBranch = (await tipOf(top, branch)) !== null;
  await addCheckout(record, worktree, hasBranch ? [branch] : ['-b', branch, base]);
  return git(worktree, ['rev-parse', '--absolute-git-dir']);
}

/** Frees the branch from a worktree that stays, so that it can be checked out elsewhere. No file changes. */
export async function leaveBranch(record: LoopRecord): Promise<void> {
  const { worktree, branch } = record;
  const env = inWorktree(record);
  if ((await branchIn(worktree, env)) !== branch) return;
  await tryGit(worktree, ['update-ref', '--no-deref', 'HEAD', `refs/heads/${branch}`], env);
}

/** Where the merged result is verified. No loop's ID holds a plus. */
export function trialFolder({ worktree }: LoopRecord): string {
  return `${worktree}+merge`;
}
