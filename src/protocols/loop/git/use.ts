import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../../platform/errors.ts';
import { namesIn, readText } from '../../../files/read.ts';
import { git, tryGit, withPrograms } from '../../../platform/git.ts';
import { realPathSoFar } from '../../../platform/folders.ts';
import { gitCommonFolder } from '../../../platform/repository.ts';
import { listed } from '../../../platform/words.ts';
import { digestOf, fileDigest } from '../digest.ts';
import type { GitMarks, LoopRecord } from '../record.ts';
import type { Runner } from '../runner.ts';
import { branchIn, inWorktree, tipOf } from '../../branch/worktree.ts';

// The no-git rule is judged by what a run leaves behind. Other branches are not looked at, because
// people and other loops move them at any time.

const MARK_NAMES: Record<keyof GitMarks, string> = {
  head: 'HEAD',
  tip: 'branch',
  index: 'index',
  pointer: '.git pointer',
};

async function ownMarks(record: LoopRecord): Promise<GitMarks> {
  const { top, worktree, branch } = record;
  const [head, tip, staged] = await Promise.all([
    branchIn(worktree, inWorktree(record)),
    tipOf(top, branch),
    // The entries and not the file, which a client's own `git status` rewrites.
    tryGit(worktree, ['ls-files', '--stage', '-v', '-z'], inWorktree(record)),
  ]);
  const pointer = attempt(() => readText(worktree, '.git')) ?? '';
  return { pointer, head: head ?? '', tip: tip ?? '', index: digestOf(staged.stdout) };
}

function sharedMarks({ top }: LoopRecord): Record<string, string> {
  const common = realPathSoFar(gitCommonFolder(top));
  const below = (folder: string): string[] => namesIn(common, folder).map((name) => `${folder}/${name}`);
  const paths = ['config', 'info/exclude', 'info/attributes', ...below('hooks')];
  return Object.fromEntries(paths.map((path) => [path, fileDigest(common, path) ?? '']));
}

export async function markBeforeRun(runner: Runner): Promise<void> {
  runner.set({ beforeRun: { own: await ownMarks(runner.record), shared: sharedMarks(runner.record) } });
}

/** Raises findings for what the last run did to git, unless that run has been judged already. */
export async function judgeGitUse(runner: Runner): Promise<void> {
  const { beforeRun, gitToRestore } = runner.record;
  if (beforeRun === null) return;
  const [own, shared] = [await ownMarks(runner.record), sharedMarks(runner.record)];
  const used = (Object.keys(MARK_NAMES) as (keyof GitMarks)[]).filter(
    (mark) => own[mark] !== beforeRun.own[mark],
  );
  if (used.length > 0) {
    const text = `git was used: the worktree's ${listed(used.map((mark) => MARK_NAMES[mark]))} changed during a run`;
    runner.raise({ severity: 'CRITICAL', code: 'git_use', text }, null);
    runner.set({ gitToRestore: gitToRestore ?? beforeRun.own });
  }
  const changed = Object.keys({ ...shared, ...beforeRun.shared }).filter(
    (path) => shared[path] !== beforeRun.shared[path],
  );
  if (changed.length > 0) {
    const text = `git's ${listed(changed)}, which all worktrees share, changed during a run`;
    runner.raise({ severity: 'WARNING', code: 'shared_git', text }, null);
  }
  runner.set({ beforeRun: null });
}

/** Undoes an executor's use of git. The files stay as it left them. */
export async function restoreGit(runner: Runner): Promise<void> {
  const { record } = runner;
  const { gitToRestore, worktree, top, branch, base } = record;
  if (gitToRestore === null) return;
  const tip = gitToRestore.tip || base;
  rmSync(join(worktree, '.git'), { recursive: true, force: true });
  writeFileSync(join(worktree, '.git'), gitToRestore.pointer);
  const env = withPrograms(record.gitPrograms, worktree, inWorktree(record));
  await git(top, ['update-ref', '-m', 'popcorn: undo git use', `refs/heads/${branch}`, tip]);
  await git(worktree, ['symbolic-ref', 'HEAD', `refs/heads/${branch}`], env);
  await git(worktree, ['read-tree', tip], env);
  runner.set({
    gitToRestore: null,
    raised: record.raised.filter(({ finding }) => finding.code !== 'git_use'),
  });
}
