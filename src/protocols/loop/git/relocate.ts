import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Batch } from '../../../files/batch.ts';
import { readText } from '../../../files/read.ts';
import { attempt } from '../../../platform/errors.ts';
import { git } from '../../../platform/git.ts';
import { gitCommonFolder, worktreeTop } from '../../../platform/repository.ts';
import type { GitMarks } from '../record.ts';
import type { Runner } from '../runner.ts';

/** The worktree in which a branch is checked out, if any. */
async function checkoutOf(cwd: string, branch: string): Promise<string | undefined> {
  const worktrees = (await git(cwd, ['worktree', 'list', '--porcelain'])).split('\n\n');
  return worktrees
    .map((text) => text.split('\n'))
    .filter((lines) => lines.includes(`branch refs/heads/${branch}`))
    .map(([first = '']) => first.slice('worktree '.length))
    .find((folder) => existsSync(join(folder, '.git')));
}

/** Points the loop's worktree at its git folder again, after the repository has moved. */
function followGitFolder(runner: Runner, top: string): void {
  const { gitFolder: before, worktree, beforeRun, gitToRestore } = runner.record;
  if (before === null) return;
  const gitFolder = attempt(() => realpathSync(join(gitCommonFolder(top), 'worktrees', basename(before))));
  if (gitFolder === undefined || gitFolder === before) return;
  if (attempt(() => readText(gitFolder, 'gitdir'))?.trim() !== join(worktree, '.git')) return;
  const pointer = `gitdir: ${gitFolder}\n`;
  const followed = (marks: GitMarks): GitMarks => ({ ...marks, pointer });
  if (existsSync(worktree) && attempt(() => readText(worktree, '.git')) === `gitdir: ${before}\n`) {
    new Batch(worktree).replace('.git', pointer).commit();
  }
  runner.set({
    gitFolder,
    beforeRun: beforeRun && { ...beforeRun, own: followed(beforeRun.own) },
    gitToRestore: gitToRestore && followed(gitToRestore),
  });
}

/** Since the last step the project may have been renamed, or the loop's main branch checked out elsewhere. */
export async function relocate(runner: Runner): Promise<void> {
  const home = worktreeTop(runner.root);
  if (home === null) return;
  const top = (await checkoutOf(home, runner.record.mainBranch)) ?? home;
  followGitFolder(runner, top);
  runner.set({ top });
}
