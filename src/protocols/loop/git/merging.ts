import { Refusal } from '../../../platform/errors.ts';
import { git, tryGit } from '../../../platform/git.ts';
import { SESSIONS_FOLDER } from '../../../platform/project.ts';
import { excerpt, listed, shellWord } from '../../../platform/words.ts';
import type { LoopRecord } from '../record.ts';
import { withKnownPrograms } from './programs.ts';
import { addCheckout, branchIn, tipOf } from './worktree.ts';

// Signing and checking signatures would run a program that git's config names, with no terminal to ask on.
const MERGE = ['merge', '--quiet', '--no-edit', '--no-gpg-sign', '--no-verify-signatures', '--no-autostash'];

/** The main branch's tip, if the main worktree is on that branch and has nothing uncommitted. */
export async function cleanMainTip(record: LoopRecord): Promise<string> {
  const { top, prefix, mainBranch } = record;
  const [branch, tip] = await Promise.all([branchIn(top), tipOf(top, mainBranch)]);
  if (branch !== mainBranch || tip === null) {
    throw new Refusal(
      `${top} is on ${branch ?? 'a detached HEAD'}. Check out ${mainBranch}, where the loop began.`,
    );
  }
  const options = [
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=normal',
    '--ignore-submodules=dirty',
  ];
  const status = await git(
    top,
    ['status', ...options, '--', '.', `:(exclude,literal)${prefix}${SESSIONS_FOLDER}`],
    await withKnownPrograms(record, top),
  );
  const dirty = status.split('\0').filter(Boolean);
  if (dirty.length === 0) return tip;
  const paths = excerpt(listed(dirty.map((entry) => entry.slice('XY '.length))), 300);
  throw new Refusal(
    `The main worktree has uncommitted changes: ${paths}. Commit or stash them, then merge again.`,
  );
}

/** Merges `commit` into `mainTip` in a checkout of its own, and gives the result. No branch moves. */
export async function trialMerge(
  record: LoopRecord,
  folder: string,
  mainTip: string,
  commit: string,
): Promise<string> {
  const { id, mainBranch, worktree, objective } = record;
  await addCheckout(record, folder, ['--detach', mainTip]);
  const env = await withKnownPrograms(record, folder);
  const message = `Merge loop ${id}: ${excerpt(objective, 60)}`;
  const merged = await tryGit(folder, [...MERGE, '--no-ff', '-m', message, commit], env);
  if (merged.ok) return git(folder, ['rev-parse', 'HEAD']);
  const unmerged = await git(folder, ['diff-files', '--name-only', '--diff-filter=U'], env);
  if (unmerged === '') throw new Refusal(`git merge failed: ${(merged.stderr || merged.stdout).trim()}`);
  throw new Refusal(
    [
      `Loop ${id} conflicts with ${mainBranch} in ${excerpt(listed(unmerged.split('\n')), 300)}. Nothing was merged. To resolve it:`,
      `  cd ${shellWord(worktree)} && git add -A && git commit -m 'Work of loop ${id}' && git merge ${shellWord(mainBranch)}`,
      `Commit the resolution, then review it with popcorn loop resume ${id}.`,
    ].join('\n'),
  );
}

/** Moves the main branch and its files forward. Git refuses if that would overwrite anything, even an ignored file. */
export async function fastForward(record: LoopRecord, commit: string): Promise<void> {
  const env = await withKnownPrograms(record, record.top);
  await git(record.top, [...MERGE, '--ff-only', '--no-squash', '--no-overwrite-ignore', commit], env);
}

/** Whether a merge that was cut short got as far as moving the main branch. */
export async function hasLanded({ top, mainBranch, landing }: LoopRecord): Promise<boolean> {
  if (landing === null) return false;
  return (await tryGit(top, ['merge-base', '--is-ancestor', landing, `refs/heads/${mainBranch}`])).ok;
}

export async function requireNotLanded(record: LoopRecord): Promise<void> {
  if (!(await hasLanded(record))) return;
  throw new Refusal(
    `Loop ${record.id} is already on ${record.mainBranch}. Finish it with popcorn loop resume ${record.id}.`,
  );
}
