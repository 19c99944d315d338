import * as z from 'zod/mini';
import { fileKind } from '../../files/reading/kind.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';
import { readFromGit } from '../../platform/git.ts';
import { parseStatus, STATUS, treeDiff, parseTreeDiff } from '../../platform/git-status.ts';
import { isCode } from '../code/paths.ts';
import { isClosed, type Team } from './teams.ts';
import { worktreeOf } from './worktree.ts';
import { teamsBeside } from './which-team.ts';

// Files that two open teams have both changed, each in its own worktree. Git is asked, so that what a shell changed counts too.

const MAX_PATHS = 50;

const overlapsSchema = z.lazy(() => z.array(z.object({ team: z.string(), paths: z.array(z.string()) })));
export type Overlap = z.infer<typeof overlapsSchema>[number];

export const OVERLAPS_PATH = '@overlaps';
export const OVERLAPS = fileKind(OVERLAPS_PATH, jsonFormat(overlapsSchema));

interface Work {
  readonly folder: string;
  readonly head: string;
  readonly uncommitted: readonly string[];
}

function workOf(team: Team): Work | null {
  const folder = worktreeOf(team);
  const output = readFromGit(folder, [...STATUS, '--', '.']);
  const status = output && parseStatus(folder, output);
  if (!status?.head) return null;
  const uncommitted = [...status.dirty.keys()].filter((path) =>
    isCode(folder, path, status.untracked.has(path)),
  );
  return { folder, head: status.head, uncommitted };
}

function changedSince(fork: string, { folder, head, uncommitted }: Work): Set<string> {
  const committed = fork === head ? null : readFromGit(folder, treeDiff(fork, head));
  return new Set([...(committed ? parseTreeDiff(committed).keys() : []), ...uncommitted]);
}

/** For each other team, what both have changed since their branches parted. */
export function overlapsOf(team: Team): Overlap[] {
  const others = isClosed(team) ? [] : teamsBeside(team);
  const ours = others.length > 0 && workOf(team);
  if (!ours) return [];
  return others.flatMap((other) => {
    const theirs = workOf(other);
    const fork =
      theirs && readFromGit(ours.folder, ['merge-base', ours.head, theirs.head])?.toString().trim();
    if (!theirs || !fork) return [];
    const changed = changedSince(fork, theirs);
    const paths = [...changedSince(fork, ours)].filter((path) => changed.has(path)).sort();
    return paths.length > 0 ? { team: other.team, paths: paths.slice(0, MAX_PATHS) } : [];
  });
}
