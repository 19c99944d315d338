import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { Refusal } from '../../platform/errors.ts';
import { configuredPrograms, git, tryGit, withPrograms, type GitEnvironment } from '../../platform/git.ts';
import { workFolder, type Branch } from './branch.ts';
import { isInside } from '../../platform/folders.ts';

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

/** The branch and the commit from which work that is started in `checkout` begins. */
export async function startingPoint(
  checkout: string,
  owner: 'loop' | 'team',
): Promise<Pick<Branch, 'top' | 'mainBranch' | 'base'>> {
  const found = await tryGit(checkout, ['rev-parse', '--show-toplevel']);
  if (!found.ok) {
    throw new Refusal(
      `A ${owner}'s branch needs a git repository, and ${checkout} is in none: ${found.stderr.trim()}`,
    );
  }
  const top = found.stdout.replace(/\n$/, '');
  const mainBranch = await branchIn(top);
  if (mainBranch === null) {
    throw new Refusal(`HEAD is detached. Check out the branch that the ${owner} should merge into.`);
  }
  const base = await tipOf(top, mainBranch);
  if (base === null) {
    throw new Refusal(`${mainBranch} has no commit for the ${owner} to start from. Make one first.`);
  }
  return { top, mainBranch, base };
}

/** The record of a branch that is yet to be checked out in `worktree`. Nothing is written. */
export async function newBranch(
  checkout: string,
  owner: 'loop' | 'team',
  { branch, worktree }: Pick<Branch, 'branch' | 'worktree'>,
): Promise<Branch> {
  const start = await startingPoint(checkout, owner);
  const { top } = start;
  if (isInside(top, worktree) && !(await tryGit(top, ['check-ignore', '--quiet', worktree])).ok) {
    throw new Refusal(
      `The worktree ${worktree} would lie inside the repository. Set XDG_STATE_HOME to a folder outside it.`,
    );
  }
  const prefix = await git(checkout, ['rev-parse', '--show-prefix']);
  const gitPrograms = configuredPrograms(top);
  return {
    ...start,
    branch,
    worktree,
    prefix,
    gitPrograms,
    gitFolder: null,
    verificationTimes: [],
    landing: null,
  };
}

/** Names the worktree to git outright, because an agent may have redirected its `.git` pointer. */
export function inWorktree({ gitFolder, worktree }: Branch): GitEnvironment {
  return { GIT_DIR: gitFolder ?? '', GIT_WORK_TREE: worktree };
}

export function hasWorktree({ gitFolder, worktree }: Branch): boolean {
  return gitFolder !== null && existsSync(gitFolder) && existsSync(worktree);
}

/** Removes one of our checkouts in whatever state it is. `git worktree prune` would touch the user's too. */
export async function removeCheckout({ top }: Branch, folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  await tryGit(top, ['worktree', 'remove', '--force', '--force', folder]);
}

/** Checks out into `folder`, in place of what an interrupted attempt may have left there. */
export async function addCheckout(record: Branch, folder: string, what: readonly string[]): Promise<void> {
  await removeCheckout(record, folder);
  mkdirSync(dirname(folder), { recursive: true });
  await git(
    record.top,
    ['worktree', 'add', '--quiet', folder, ...what],
    withPrograms(record.gitPrograms, record.top),
  );
}

/** Makes the branch and worktree, and gives the worktree's own git folder. */
export async function createWorktree(record: Branch): Promise<string> {
  const { top, branch, base, worktree } = record;
  const hasBranch = (await tipOf(top, branch)) !== null;
  await addCheckout(record, worktree, hasBranch ? [branch] : ['-b', branch, base]);
  mkdirSync(workFolder(record), { recursive: true });
  return git(worktree, ['rev-parse', '--absolute-git-dir']);
}

/** Frees the branch from a worktree that stays, so that it can be checked out elsewhere. No file changes. */
export async function leaveBranch(record: Branch): Promise<void> {
  const { worktree, branch } = record;
  const env = inWorktree(record);
  if ((await branchIn(worktree, env)) !== branch) return;
  await tryGit(worktree, ['update-ref', '--no-deref', 'HEAD', `refs/heads/${branch}`], env);
}

/** Where the merged result is verified. No worktree's own name holds a plus. */
export function trialFolder({ worktree }: Branch): string {
  return `${worktree}+merge`;
}
