import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Batch } from '../../files/batch.ts';
import { readText } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { git } from '../../platform/git.ts';
import { gitCommonFolder, worktreeTop } from '../../platform/repository.ts';
import type { Branch } from './branch.ts';

/** The worktree in which a branch is checked out, if any. */
export async function checkoutOf(cwd: string, branch: string): Promise<string | undefined> {
  const worktrees = (await git(cwd, ['worktree', 'list', '--porcelain'])).split('\n\n');
  return worktrees
    .map((text) => text.split('\n'))
    .filter((lines) => lines.includes(`branch refs/heads/${branch}`))
    .map(([first = '']) => first.slice('worktree '.length))
    .find((folder) => existsSync(join(folder, '.git')));
}

/** Points the worktree at its git folder again, after the repository has moved, and gives that folder. */
function followGitFolder({ gitFolder: before, worktree }: Branch, top: string): string | null {
  if (before === null) return null;
  const gitFolder = attempt(() => realpathSync(join(gitCommonFolder(top), 'worktrees', basename(before))));
  if (gitFolder === undefined || gitFolder === before) return before;
  if (attempt(() => readText(gitFolder, 'gitdir'))?.trim() !== join(worktree, '.git')) return before;
  if (existsSync(worktree) && attempt(() => readText(worktree, '.git')) === pointerTo(before)) {
    new Batch(worktree).replace('.git', pointerTo(gitFolder)).commit();
  }
  return gitFolder;
}

/** What a linked worktree's `.git` file holds. */
export function pointerTo(gitFolder: string): string {
  return `gitdir: ${gitFolder}\n`;
}

/** Since the record was saved the project at `root` may have been renamed, or its main branch checked out elsewhere. */
export async function relocated(root: string, record: Branch): Promise<Pick<Branch, 'top' | 'gitFolder'>> {
  const home = worktreeTop(root);
  if (home === null) return { top: record.top, gitFolder: record.gitFolder };
  const top = (await checkoutOf(home, record.mainBranch)) ?? home;
  return { top, gitFolder: followGitFolder(record, top) };
}
