import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt, Refusal } from '../../platform/errors.ts';
import { git, gitNames, isAncestor, tryGit, withPrograms } from '../../platform/git.ts';
import { unique } from '../../platform/lists.ts';
import { SESSIONS_FOLDER } from '../../platform/project.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { mailboxFiles } from '../mail/mailboxes.ts';
import type { Branch } from './branch.ts';
import { changesBetween, type Change } from './content.ts';
import { addCheckout, branchIn, tipOf } from './worktree.ts';

// Signing and checking signatures would run a program that git's config names, with no terminal to ask on.
const MERGE = ['merge', '--quiet', '--no-edit', '--no-gpg-sign', '--no-verify-signatures', '--no-autostash'];

/** What we, the clients and the mailboxes keep in a project. None of it is the user's unfinished work. */
const BOOKKEEPING = [SESSIONS_FOLDER, '.claude', '.codex', '.agents'];

async function uncommitted(record: Branch, pathspecs: readonly string[]): Promise<string[]> {
  const options = [
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=normal',
    '--ignore-submodules=dirty',
  ];
  const env = withPrograms(record.gitPrograms, record.top);
  const entries = await gitNames(record.top, ['status', ...options, '--', '.', ...pathspecs], env);
  return entries.map((entry) => entry.slice('XY '.length));
}

function refuseUncommitted({ top }: Branch, paths: readonly string[]): void {
  if (paths.length === 0) return;
  throw new Refusal(
    `${top} has uncommitted changes: ${excerpt(listed(paths), 300)}. Commit or stash them, then merge again.`,
  );
}

/** The main branch's tip, if its worktree has nothing uncommitted. */
export async function cleanMainTip(record: Branch): Promise<string> {
  const { top, prefix, mainBranch } = record;
  const [branch, tip] = await Promise.all([branchIn(top), tipOf(top, mainBranch)]);
  if (branch !== mainBranch || tip === null) {
    throw new Refusal(
      `${top} is on ${branch ?? 'a detached HEAD'}. Check out ${mainBranch}, where ${record.branch} began.`,
    );
  }
  const below = prefix.replace(/[*?[\\]/g, '\\$&');
  const mailboxes = mailboxFiles(join(top, prefix)).map(dirname);
  const exempt = unique([...BOOKKEEPING, ...mailboxes]).map(
    (folder) => `:(exclude,glob)${below}${folder}/**`,
  );
  refuseUncommitted(record, await uncommitted(record, exempt));
  return tip;
}

/** Refuses unless the move to `merged` overwrites only what git has, so that all of it can be taken back. */
export async function requireClearWay(record: Branch, mainTip: string, merged: string): Promise<void> {
  const changes = await changesBetween(record, mainTip, merged);
  const dirty = new Set(await uncommitted(record, []));
  const isInTheWay = ({ path, isAddition }: Change): boolean =>
    dirty.has(path) ||
    (isAddition && attempt(() => !lstatSync(join(record.top, path)).isDirectory()) === true);
  refuseUncommitted(
    record,
    changes.filter(isInTheWay).map(({ path }) => path),
  );
}

export interface MergeWords {
  /** Whose the branch is, such as `Loop tax`. */
  readonly title: string;
  /** The merge commit's. */
  readonly message: string;
  /** How to resolve a conflict. */
  readonly resolution: readonly string[];
}

/** Merges `commit` into `mainTip` in a checkout of its own, and gives the result. No branch moves. */
export async function trialMerge(
  record: Branch,
  folder: string,
  mainTip: string,
  commit: string,
  { title, message, resolution }: MergeWords,
): Promise<string> {
  await addCheckout(record, folder, ['--detach', mainTip]);
  const env = withPrograms(record.gitPrograms, folder);
  const merged = await tryGit(folder, [...MERGE, '--no-ff', '-m', message, commit], env);
  if (merged.ok) return git(folder, ['rev-parse', 'HEAD']);
  const unmerged = await git(folder, ['diff-files', '--name-only', '--diff-filter=U'], env);
  if (unmerged === '') throw new Refusal(`git merge failed: ${(merged.stderr || merged.stdout).trim()}`);
  throw new Refusal(
    [
      `${title} conflicts with ${record.mainBranch} in ${excerpt(listed(unmerged.split('\n')), 300)}. Nothing was merged. To resolve it:`,
      ...resolution,
    ].join('\n'),
  );
}

/** Moves the main branch and its files forward. Git refuses if that would overwrite anything, even an ignored file. */
export async function fastForward(record: Branch, commit: string): Promise<void> {
  const env = withPrograms(record.gitPrograms, record.top);
  await git(record.top, [...MERGE, '--ff-only', '--no-squash', '--no-overwrite-ignore', commit], env);
}

/** Whether a merge that was cut short got as far as moving the main branch. */
export async function hasLanded({ top, mainBranch, landing }: Branch): Promise<boolean> {
  return landing !== null && (await isAncestor(top, landing, `refs/heads/${mainBranch}`));
}
