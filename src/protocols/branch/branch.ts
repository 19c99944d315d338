import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { realPathSoFar } from '../../platform/folders.ts';
import { stateFolder } from '../../platform/user-folders.ts';

// A branch with a worktree of its own, in which a loop or a team works until it is merged.
// Its owner keeps this record in the user's state folder, out of the agents' reach.

export const branchFields = {
  branch: z.string(),
  worktree: z.string(),
  /** The branch that it merges into, the top of the worktree that has that, and the project's place below it. */
  mainBranch: z.string(),
  top: z.string(),
  prefix: z.string(),
  /** The commit at which the branch began. */
  base: z.string(),
  /** The worktree's own git folder; null until the worktree is complete. */
  gitFolder: z.nullable(z.string()),
  /** The git settings that name programs, as they were before any agent ran. */
  gitPrograms: z.record(z.string(), z.string()),
  /** From when to when each verification of the worktree ran. What was written then can be made again. */
  verificationTimes: z._default(z.array(z.tuple([z.number(), z.number()])), []),
  /** The verified merge commit, from just before the main branch moves to it. */
  landing: z.nullable(z.string()),
};
export type Branch = Readonly<z.infer<z.ZodMiniObject<typeof branchFields>>>;

/** A branch's record, and a private folder for the index with which we look at its worktree. */
export interface BranchOwner {
  readonly record: Branch;
  readonly folder: string;
}

/** Where agents and the verification run: the project's place in the worktree. */
export function workFolder({ worktree, prefix }: Branch): string {
  return join(worktree, prefix, '.');
}

/** The project's folder among the state folder's loops or worktrees. */
export function projectStateFolder(what: 'loops' | 'worktrees', root: string): string {
  const name = basename(root)
    .replace(/[^\w-]/g, '_')
    .slice(0, 40);
  const digest = process.getBuiltinModule('node:crypto').createHash('sha256').update(root).digest('hex');
  return realPathSoFar(join(stateFolder(), what, `${name}-${digest.slice(0, 12)}`));
}

export function worktreeFolder(root: string, name: string): string {
  return join(projectStateFolder('worktrees', root), name);
}
