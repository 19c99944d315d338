import { join } from 'node:path';
import * as z from 'zod/mini';
import { Batch } from '../../files/batch.ts';
import { readRecord } from '../../files/small-record.ts';
import { teamFolder } from '../../platform/project.ts';
import { checkedOutBranch } from '../../platform/repository.ts';
import { jsonText } from '../../platform/validate.ts';
import { launchFolder } from '../launcher.ts';
import type { Team } from './teams.ts';
import { exists } from '../../files/read.ts';

// Where a team works. That decides where commands run, so the user's state folder has the last word.
// The copy in the team's folder is for whoever has another state folder, and for a project that has moved.

const worktreeSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    /** Null for the project's own folder. */
    folder: z.nullable(z.string()),
    /** What was checked out there when the team started. */
    branch: z.nullable(z.string()),
    /** It was made for the team. This only words things: `hasOwnBranch` decides. */
    isOwn: z.optional(z.boolean()),
  }),
);

function copyPath({ team }: Team): string {
  return `${teamFolder(team)}/.worktree.json`;
}

/** Where we keep what decides how one team runs, out of its agents' reach. */
export function teamStateFolder({ root, team }: Team): string {
  return join(launchFolder(root), 'teams', team);
}

function recordPath(team: Team): string {
  return join(teamStateFolder(team), 'worktree.json');
}

export function branchRecordPath(team: Team): string {
  return join(teamStateFolder(team), 'branch.json');
}

/** Whether popcorn has made the team's worktree, for a branch of its own. */
export function hasOwnBranch(team: Team): boolean {
  return exists('/', branchRecordPath(team));
}

function recordOf(team: Team): z.infer<typeof worktreeSchema> | null {
  return (
    readRecord('/', recordPath(team), worktreeSchema) ?? readRecord(team.root, copyPath(team), worktreeSchema)
  );
}

/** The folder in which the team works: the project's own, or the same place in a linked worktree. It may be gone. */
export function worktreeOf(team: Team): string {
  return recordOf(team)?.folder ?? team.root;
}

/** The branch that is checked out where the team works, or that was when its worktree is gone. */
export function branchOf(team: Team): string | null {
  const record = recordOf(team);
  if (!record?.folder) return checkedOutBranch(team.root);
  const own = (): string | undefined =>
    readRecord('/', branchRecordPath(team), z.object({ branch: z.string() }))?.branch;
  return checkedOutBranch(record.folder) ?? record.branch ?? own() ?? null;
}

/** Makes `folder` the team's worktree, in one step with a write to the team. */
export function keepWorktree(batch: Batch, team: Team, folder: string, isOwn = false): void {
  const isLinked = folder !== team.root;
  const text = jsonText({
    version: 1,
    folder: isLinked ? folder : null,
    branch: checkedOutBranch(folder),
    isOwn,
  });
  if (isLinked) batch.replace(copyPath(team), text);
  else batch.remove(copyPath(team));
  const outside = new Batch('/').replace(recordPath(team), text);
  batch.include(isOwn || !hasOwnBranch(team) ? outside : outside.remove(branchRecordPath(team)));
}

/** Notes where the team's agents are started, so that no copy that an agent writes is believed from then on. */
export function settleWorktree(team: Team, folder: string): void {
  if (exists('/', recordPath(team)) && worktreeOf(team) === folder) return;
  const batch = new Batch(team.root);
  keepWorktree(batch, team, folder, hasOwnBranch(team));
  batch.commit();
}
