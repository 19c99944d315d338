import { mkdirSync } from 'node:fs';
import * as z from 'zod/mini';
import { Batch } from '../../files/batch.ts';
import { readRecord } from '../../files/small-record.ts';
import { Refusal } from '../../platform/errors.ts';
import { git, gitNames, withPrograms } from '../../platform/git.ts';
import { jsonText } from '../../platform/validate.ts';
import { branchFields, type Branch, type BranchOwner } from '../branch/branch.ts';
import { commitOf, snapshot } from '../branch/content.ts';
import { branchIn, hasWorktree, inWorktree, tipOf } from '../branch/worktree.ts';
import { isPlaceholder, isOurOutput } from '../code/paths.ts';
import { isNamedAsCredentials } from '../code/withheld.ts';
import type { Team } from './teams.ts';
import { branchRecordPath, teamStateFolder } from './worktree.ts';

// The branch that popcorn has made for a team.

const recordSchema = z.lazy(() => z.object({ version: z.literal(1), ...branchFields }));

export function readBranch(team: Team): Branch | null {
  return readRecord('/', branchRecordPath(team), recordSchema);
}

export function saveBranch(team: Team, record: Branch | null): void {
  const [batch, path] = [new Batch('/'), branchRecordPath(team)];
  (record ? batch.replace(path, jsonText({ version: 1, ...record }), 0o600) : batch.remove(path)).commit();
}

export function ownerOf(team: Team, record: Branch): BranchOwner {
  const folder = teamStateFolder(team);
  mkdirSync(folder, { recursive: true });
  return { record, folder };
}

/** The new files that we never commit. A key that a test needs is no secret, and `git add` takes in any other. */
async function notTheTeams(record: Branch): Promise<string[]> {
  const { worktree } = record;
  const isSecret = (path: string): boolean =>
    isNamedAsCredentials(path) && !/(^|\/)_*(tests?|spec|fixtures|testdata)_*\//.test(path);
  const others = ['ls-files', '--others', '--exclude-standard', '-z'];
  return (await gitNames(worktree, others, inWorktree(record))).filter(
    (path) => isPlaceholder(worktree, path) || isSecret(path) || isOurOutput(worktree, path),
  );
}

/** All that is in the team's worktree and that git does not ignore, as a tree. */
export async function worktreeContent(
  team: Team,
  record: Branch,
  leftOut: readonly string[] = [],
): Promise<string> {
  return snapshot(ownerOf(team, record), [...leftOut, ...(await notTheTeams(record))]);
}

export async function requireCheckedOut({ team }: Team, record: Branch): Promise<void> {
  const { worktree, branch } = record;
  if (!hasWorktree(record)) {
    throw new Refusal(
      `The worktree of team ${team}, ${worktree}, is gone. popcorn up ${team} makes it again.`,
    );
  }
  const now = await branchIn(worktree, inWorktree(record));
  if (now === branch) return;
  throw new Refusal(`${worktree} is on ${now ?? 'a detached HEAD'}. Check out ${branch} there again.`);
}

/**
 * Commits the team's worktree to its own branch, but the new files in `leftOut`, and runs no hook.
 * Gives the branch's tip, which stays where it is when there is nothing to commit.
 */
export async function commitWorktree(
  team: Team,
  message: string,
  leftOut?: readonly string[],
): Promise<string> {
  const record = readBranch(team);
  if (record === null) throw new Refusal(`Team ${team.team} has no branch of its own.`);
  await requireCheckedOut(team, record);
  const { top, worktree, branch, gitPrograms } = record;
  const tip = (await tipOf(top, branch)) ?? '';
  const commit = await commitOf(record, await worktreeContent(team, record, leftOut), message);
  if (commit === tip) return tip;
  // The index comes first, since git may find it locked, and then nothing has changed.
  const env = withPrograms(gitPrograms, worktree, inWorktree(record));
  await git(worktree, ['reset', '--quiet', commit, '--', '.'], env);
  await git(top, ['update-ref', '-m', 'popcorn: commit', `refs/heads/${branch}`, commit, tip]);
  return commit;
}
