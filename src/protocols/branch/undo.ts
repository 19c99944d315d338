import { lstatSync, readFileSync, readlinkSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { problemOf } from '../../files/write-failure.ts';
import { attempt, Failure } from '../../platform/errors.ts';
import { git, gitBytes, gitNames, withPrograms, type GitEnvironment } from '../../platform/git.ts';
import { excerpt, listed } from '../../platform/words.ts';
import type { Branch } from './branch.ts';
import { changesBetween, type Change } from './content.ts';
import { branchIn, tipOf } from './worktree.ts';

// Git writes the files, then the index, then the branch, and takes nothing back when one of them fails.

/** Null for a folder, or where there is nothing. */
function bytesAt(file: string): Buffer | null {
  const stats = attempt(() => lstatSync(file));
  if (stats?.isSymbolicLink()) return readlinkSync(file, 'buffer');
  return stats?.isFile() ? readFileSync(file) : null;
}

function removeWithEmptyFolders(top: string, path: string): void {
  rmSync(join(top, path));
  for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) {
    attempt(() => rmdirSync(join(top, folder)));
  }
}

interface Move {
  readonly top: string;
  readonly from: string;
  readonly to: string;
  readonly changes: readonly Change[];
  readonly env: GitEnvironment;
}

/** Removes only a file that holds the merge's version, or the start of it. Anything else is somebody's work. */
async function removeWritten({ top, from, to, changes, env }: Move): Promise<void> {
  for (const { path, isAddition, isDeletion } of changes) {
    const present = isDeletion ? null : bytesAt(join(top, path));
    if (present === null) continue;
    const versionIn = (commit: string): Promise<Buffer | null> =>
      gitBytes(top, ['cat-file', '--filters', `${commit}:${path}`], env);
    if (!isAddition && (await versionIn(from))?.equals(present)) continue;
    if ((await versionIn(to))?.subarray(0, present.length).equals(present)) removeWithEmptyFolders(top, path);
  }
}

async function restore(move: Move): Promise<void> {
  const { top, from, to, changes, env } = move;
  const paths = new Set(changes.map(({ path }) => path));
  // First, because that frees the room which the rest needs.
  await removeWritten(move);
  const staged = await gitNames(top, ['diff-index', '--cached', '--name-only', '-z', from, '--'], env);
  if (staged.some((path) => paths.has(path))) await git(top, ['read-tree', '-m', '-i', to, from], env);
  const missing = (await gitNames(top, ['ls-files', '--deleted', '-z'], env)).filter((path) =>
    paths.has(path),
  );
  if (missing.length === 0) return;
  try {
    await git(top, ['checkout-index', '-z', '--stdin'], env, missing.join('\0'));
  } catch (error) {
    // A file that is cut short would pass for somebody's work the next time.
    await removeWritten({ ...move, from: to, to: from, changes: missing.map(asAddition) });
    throw error;
  }
}

function asAddition(path: string): Change {
  return { path, isAddition: true, isDeletion: false };
}

/** Puts back the files of a merge that was cut short before the main branch moved. It can be run again. */
export async function undoLanding(record: Branch, resumeCommand: string): Promise<void> {
  const { top, mainBranch, landing } = record;
  if (landing === null) return;
  const [branch, from] = await Promise.all([branchIn(top), tipOf(top, mainBranch)]);
  const parents = (await git(top, ['rev-parse', `${landing}^@`])).split('\n');
  // Whoever has moved the branch since has dealt with the files too.
  if (branch !== mainBranch || from === null || from !== parents[0]) return;
  const changes = await changesBetween(record, from, landing);
  try {
    await restore({ top, from, to: landing, changes, env: withPrograms(record.gitPrograms, top) });
  } catch (error) {
    const paths = excerpt(listed(changes.map(({ path }) => path)), 300);
    throw new Failure(
      `${mainBranch} was not moved, but a merge that was cut short may have changed ${paths} in ${top}, and undoing that failed: ${problemOf(error)}. Nothing is lost: ${resumeCommand} puts them back first.`,
    );
  }
}
