import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { causeOf } from '../../platform/errors.ts';
import { tryGit } from '../../platform/git.ts';
import { count } from '../../platform/words.ts';
import type { Branch, BranchOwner } from './branch.ts';
import { nestedRepositories, snapshot } from './content.ts';
import { leftoversOf } from './leftovers.ts';
import { inWorktree, removeCheckout } from './worktree.ts';

async function hasStrayCommit(record: Branch): Promise<boolean> {
  const stray = ['rev-list', '--max-count=1', 'HEAD', '--not', '--branches', '--tags', '--remotes', '--'];
  return (await tryGit(record.worktree, stray, inWorktree(record))).stdout !== '';
}

/** Where the files go that are worth keeping, and that no commit holds. No worktree's own name holds a plus. */
function ignoredFolder({ worktree }: Branch): string {
  return `${worktree}+ignored`;
}

function setAside(record: Branch, paths: readonly string[]): void {
  for (const path of paths) {
    const target = join(ignoredFolder(record), path);
    if (existsSync(target)) throw new Error(`${target} is in the way`);
    mkdirSync(dirname(target), { recursive: true });
    renameSync(join(record.worktree, path), target);
  }
}

/** Gives why the worktree has to stay, or else the files to set aside before it goes. */
async function whatIsUnkept(
  owner: BranchOwner,
  committed: string,
): Promise<{ why: string } | { files: string[] }> {
  const { record } = owner;
  if ((await snapshot(owner)) !== committed) return { why: 'it holds changes that came after its commit' };
  const [nested] = await nestedRepositories(owner);
  if (nested !== undefined) return { why: `${nested} is a git repository of its own` };
  if (await hasStrayCommit(record)) return { why: 'its HEAD is a commit that no branch has' };
  const { submodules, files } = await leftoversOf(record, committed);
  const [submodule] = submodules;
  return submodule ? { why: `the submodule ${submodule.path} holds ${submodule.work}` } : { files };
}

/**
 * Removes the worktree, but only once all that is in it is shown to be kept: in the tree
 * `committed`, or set aside. Gives what the lead should know of what remains.
 */
export async function retireWorktree(owner: BranchOwner, committed: string): Promise<string | null> {
  const { record } = owner;
  const { worktree } = record;
  try {
    const unkept = existsSync(worktree) ? await whatIsUnkept(owner, committed) : { files: [] };
    if ('why' in unkept) return `${worktree} was kept, because ${unkept.why}`;
    setAside(record, unkept.files);
    await removeCheckout(record, worktree);
    if (unkept.files.length === 0) return null;
    return `${ignoredFolder(record)} keeps ${count(unkept.files.length, 'file')} that git ignores`;
  } catch (error) {
    const aside = existsSync(ignoredFolder(record))
      ? `; its ignored files are in ${ignoredFolder(record)}`
      : '';
    return `${worktree} could not be removed: ${causeOf(error).replace(/\.$/, '')}${aside}`;
  }
}
