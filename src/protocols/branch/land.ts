import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { problemOf } from '../../files/write-failure.ts';
import { Refusal } from '../../platform/errors.ts';
import { GitRefusal, isAncestor, tryGit } from '../../platform/git.ts';
import type { Branch, BranchOwner } from './branch.ts';
import {
  cleanMainTip,
  fastForward,
  hasLanded,
  requireClearWay,
  trialMerge,
  type MergeWords,
} from './merging.ts';
import { retireWorktree } from './retire.ts';
import { undoLanding } from './undo.ts';
import { removeCheckout, tipOf, trialFolder } from './worktree.ts';

/** What a branch's owner adds to its merge. */
export interface MergeSteps extends MergeWords {
  /** Refuses unless the merged result, which lies in `folder`, is good. */
  verify(folder: string, merged: string): Promise<void>;
  /** Refuses if the work has changed meanwhile. */
  recheck(): Promise<void>;
  /** Saves the record's `landing`. */
  remember(merged: string): void;
  /** The command that goes on after an interruption. */
  readonly resumeCommand: string;
}

async function moveMain(record: Branch, merged: string, resumeCommand: string): Promise<void> {
  const landing = { ...record, landing: merged };
  try {
    await fastForward(record, merged);
  } catch (error) {
    if (await hasLanded(landing)) return;
    await undoLanding(landing, resumeCommand);
    throw new GitRefusal(`${problemOf(error)}\n${record.mainBranch} and its files are as they were.`);
  }
}

/** Merges `commit` in a checkout of its own, and moves the main branch there from `mainTip` once that is verified. */
export async function land(
  record: Branch,
  mainTip: string,
  commit: string,
  steps: MergeSteps,
): Promise<string> {
  const trial = trialFolder(record);
  try {
    const merged = await trialMerge(record, trial, mainTip, commit, steps);
    const folder = join(trial, record.prefix);
    mkdirSync(folder, { recursive: true });
    await steps.verify(folder, merged);
    if ((await cleanMainTip(record)) !== mainTip) {
      throw new Refusal(
        `${record.mainBranch} moved while the merged result was being verified. Merge again.`,
      );
    }
    await steps.recheck();
    await requireClearWay(record, mainTip, merged);
    steps.remember(merged);
    await moveMain(record, merged, steps.resumeCommand);
    return merged;
  } finally {
    // The next attempt, or the clean-up, removes what is left of it.
    await removeCheckout(record, trial).catch(() => undefined);
  }
}

/** Removes the worktree and the branch, whose work was merged as the tree `committed`. Gives what had to stay, if anything. */
export async function cleanUp(owner: BranchOwner, committed: string): Promise<string | null> {
  const { record } = owner;
  const { top, branch, mainBranch, worktree } = record;
  // It is still there if an earlier attempt was killed just as the main branch moved.
  await removeCheckout(record, trialFolder(record));
  const remains = await retireWorktree(owner, committed);
  const tip = await tipOf(top, branch);
  if (tip === null || existsSync(worktree)) return remains;
  const isMerged = await isAncestor(top, tip, `refs/heads/${mainBranch}`);
  if (isMerged && (await tryGit(top, ['update-ref', '-d', `refs/heads/${branch}`, tip])).ok) return remains;
  const why = isMerged ? 'git could not delete it' : `it has commits that ${mainBranch} does not`;
  return [remains, `${branch} was kept, because ${why}`].filter(Boolean).join('; ');
}
