import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadBoard } from '../board/board.ts';
import { Refusal } from '../platform/errors.ts';
import {
  git,
  gitBytes,
  gitNames,
  isAncestor,
  tryGit,
  withPrograms,
  type GitEnvironment,
} from '../platform/git.ts';
import { unique } from '../platform/lists.ts';
import { count, excerpt, listed } from '../platform/words.ts';
import { inWorktree } from '../protocols/branch/worktree.ts';
import { pathsOf } from '../protocols/code/diff.ts';
import { queueMessage } from '../protocols/messages/operations.ts';
import { LEAD } from '../protocols/names.ts';
import { payloadText } from '../protocols/pairing/formats/events.ts';
import { changeTeam, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import { readBranch, requireCheckedOut } from '../protocols/pairing/own-branch.ts';
import { ROLES, TAKE_BACK } from '../protocols/pairing/rules/tasks.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { worktreeOf } from '../protocols/pairing/worktree.ts';
import { refuseTeammate } from './only-lead.ts';
import { writeReopening } from './task-changes.ts';

// Takes a finished task back with one new commit that reverts its own. No history is rewritten.

interface Checkout {
  readonly top: string;
  readonly env: GitEnvironment;
  /** Only for a branch of the team's own were git's filters noted before any agent could change them. */
  readonly runsFilters: boolean;
}

export interface Reversal {
  readonly task: string;
  readonly title: string;
  /** Newest first. */
  readonly commits: readonly { readonly hash: string; readonly subject: string }[];
  readonly paths: readonly string[];
  /** What the task changed and none of its commits holds, which stays. */
  readonly left: readonly string[];
}

async function checkoutOf(team: Team): Promise<Checkout> {
  const record = readBranch(team);
  if (record) await requireCheckedOut(team, record);
  const top = record?.worktree ?? (await git(worktreeOf(team), ['rev-parse', '--show-toplevel']));
  return {
    top,
    env: withPrograms(record?.gitPrograms ?? {}, top, record ? inWorktree(record) : {}),
    runsFilters: record !== null,
  };
}

const somePaths = (paths: readonly string[]): string => excerpt(listed(paths), 300);

/** What taking the task back would revert. It writes nothing. */
export async function planReversal(team: Team, id: string): Promise<Reversal> {
  const { session, code } = loadBoard(team);
  const task = session?.task(id);
  if (!session || !task) throw new Refusal(`There is no task ${id}.`);
  if (session.isClosed) throw new Refusal(`Team ${team.team} is closed.`);
  if (task.meta?.taken_back) throw new Refusal(`${id} was taken back already.`);
  if (task.status !== 'done' || !task.meta) {
    throw new Refusal(`${id} is not done, so there is nothing to take back.`);
  }
  const { top, env } = await checkoutOf(team);
  const approved = session.events.filter(
    (event) => payloadText(event, 'commit') !== '' && event.name === 'commit',
  );
  const hashesOf = (isOwn: boolean): string[] =>
    approved.filter((event) => (event.task === id) === isOwn).map((event) => payloadText(event, 'commit'));
  const own = code.task(id);
  const changed = own ? pathsOf(own.diff) : [];
  const prefix = await git(worktreeOf(team), ['rev-parse', '--show-prefix']);
  const named = unique([...(own?.commits ?? []).map(({ hash }) => hash), ...hashesOf(true)]).filter((hash) =>
    /^[0-9a-f]{40,64}$/.test(hash),
  );
  const commits = [];
  const paths = new Set<string>();
  for (const hash of named.toReversed()) {
    if (hashesOf(false).includes(hash) || !(await isAncestor(top, hash, 'HEAD'))) continue;
    const touched = await gitNames(
      top,
      ['diff-tree', '-r', '-z', '--name-only', '--no-commit-id', hash],
      env,
    );
    // Whatever is committed between two tasks is on record under the first, the lead's own work too.
    if (
      !touched.some((path) => hashesOf(true).includes(hash) || changed.includes(path.slice(prefix.length)))
    ) {
      continue;
    }
    commits.push({ hash, subject: await git(top, ['log', '-1', '--format=%s', hash], env) });
    for (const path of touched) paths.add(path);
  }
  if (commits.length === 0) {
    const why =
      named.length > 0
        ? 'None of its commits is on this branch as it was made'
        : 'No commit is on record for it';
    throw new Refusal(
      `${id} cannot be taken back. ${why}, so undo it by hand, or reopen it and say what to undo.`,
    );
  }
  return {
    task: id,
    title: task.title ?? '',
    commits,
    paths: [...paths],
    left: changed.filter((path) => !paths.has(prefix + path)),
  };
}

/** The tree of `head` without the commits. Neither the checkout nor its index is touched. */
async function revertedTree(
  { top, env }: Checkout,
  head: string,
  { task, commits }: Reversal,
): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'popcorn-'));
  const own = { ...env, GIT_INDEX_FILE: join(folder, 'index') };
  try {
    await git(top, ['read-tree', head], own);
    for (const { hash } of commits) {
      const patch = await gitBytes(
        top,
        ['diff-tree', '-p', '--binary', '--full-index', '--no-commit-id', hash],
        env,
      );
      const applied = await tryGit(
        top,
        ['apply', '--reverse', '--cached', '--3way', '--whitespace=nowarn'],
        own,
        patch ?? '',
      );
      if (applied.ok) continue;
      const unmerged = unique(
        (await gitNames(top, ['ls-files', '--unmerged', '-z'], own)).map((entry) =>
          entry.replace(/^.*?\t/, ''),
        ),
      );
      const where = unmerged.length > 0 ? `in ${somePaths(unmerged)}` : `(${excerpt(applied.stderr, 200)})`;
      throw new Refusal(
        `Later work builds on ${task} ${where}. Take that back first, or reopen ${task} and say what to undo. Nothing was changed.`,
      );
    }
    return await git(top, ['write-tree'], own);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function commitReversal(checkout: Checkout, reversal: Reversal, reason: string): Promise<string> {
  const { top, env, runsFilters } = checkout;
  const { task, title, commits, paths } = reversal;
  const lines = commits.map(({ hash }) => `This reverts commit ${hash}.`);
  // An attempt that was cut short, or the lead's own git revert, may have done this already.
  const made = await git(
    top,
    ['log', '-1', '--format=%H', '--all-match', '--fixed-strings', ...lines.map((line) => `--grep=${line}`)],
    env,
  );
  if (made !== '') return made;
  const filters = runsFilters ? [] : await gitNames(top, ['check-attr', '-z', 'filter', '--', ...paths], env);
  if (filters.some((value, index) => index % 3 === 2 && value !== 'unspecified' && value !== 'unset')) {
    throw new Refusal(
      `${task} changed files that pass through a git filter. Run this, and take it back again: git revert ${commits.map(({ hash }) => hash.slice(0, 12)).join(' ')}`,
    );
  }
  const head = await git(top, ['rev-parse', 'HEAD'], env);
  const message = [excerpt(`${TAKE_BACK}${task}${title && `: ${title}`}`, 72), reason, lines.join('\n')]
    .filter(Boolean)
    .join('\n\n');
  const commit = await git(
    top,
    ['commit-tree', await revertedTree(checkout, head, reversal), '-p', head, '-F', '-'],
    env,
    `${message}\n`,
  );
  const moved = await tryGit(
    top,
    ['merge', '--ff-only', '--no-squash', '--no-autostash', '--no-overwrite-ignore', commit],
    env,
  );
  if (moved.ok) return commit;
  throw new Refusal(
    `${task} was not taken back, since work that is not committed is in the way: ${excerpt(moved.stderr, 300)}`,
  );
}

function tellPair({ session, batch }: TeamWrite, { task, paths }: Reversal): void {
  const text = `I have taken ${task} back, and a new commit reverts it. Read these again before you rely on them: ${somePaths(paths)}`;
  for (const to of ROLES.flatMap((role) => session.currentTask?.[role] ?? [])) {
    queueMessage(batch, { from: LEAD, to, category: 'NUDGE', text, team: session.team });
  }
}

/** With `isRedone`, the task then waits again under a new ID. */
export async function takeBack(
  team: Team,
  id: string,
  { reason = '', isRedone = false } = {},
): Promise<string> {
  refuseTeammate('takes a task back');
  const reversal = await planReversal(team, id);
  const commit = await commitReversal(await checkoutOf(team), reversal, reason.trim());
  const again = await changeTeam({ ...team, by: LEAD }, { changesSeats: true }, (write) => {
    const task = write.session.task(id);
    const note = `Taken back in ${commit.slice(0, 12)}${reason.trim() && `: ${reason.trim()}`}`;
    write.setMeta(id, {
      status: 'abandoned',
      abandon_note: note,
      taken_back: commit,
      revision: write.meta(id).revision + 1,
    });
    write.event('task_revert', {
      task: id,
      note: reason.trim(),
      revert: commit,
      reverted: reversal.commits.map(({ hash }) => hash),
    });
    tellPair(write, reversal);
    return isRedone && task && !task.meta?.reopened_as
      ? writeReopening(write, task, `Its code was reverted. ${reason}`.trim())
      : null;
  });
  return `${id} is taken back: ${commit.slice(0, 7)} reverts ${count(reversal.commits.length, 'commit')}.${again ? ` It waits again as ${again}.` : ''}`;
}
