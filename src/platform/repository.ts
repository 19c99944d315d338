import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { attempt } from './errors.ts';
import { isFolder, isInside, nearest } from './folders.ts';
import { readFromGit } from './git.ts';

// How a repository lies on the disk. It is read from git's files, because running git would slow every hook.

function textOf(...path: string[]): string | null {
  const file = join(...path);
  return (existsSync(file) ? attempt(() => readFileSync(file, 'utf8').trim()) : null) ?? null;
}

/** The git folder of the worktree at `top`. */
export function gitFolder(top: string): string {
  const dotGit = join(top, '.git');
  const pointer = isFolder(dotGit) ? undefined : /^gitdir: (.+)/.exec(textOf(dotGit) ?? '')?.[1];
  return pointer === undefined ? dotGit : resolve(top, pointer.trim());
}

/** The git folder that all worktrees share. */
export function gitCommonFolder(top: string): string {
  const own = gitFolder(top);
  return resolve(own, textOf(own, 'commondir') ?? '.');
}

/** The top of the worktree that holds `start`. An empty `.git`, as sandboxes leave behind, is no repository. */
export function worktreeTop(start: string): string | null {
  return nearest(start, (folder) => existsSync(join(gitFolder(folder), 'HEAD')));
}

/** What HEAD is in a git folder. With a reftable, its file is a placeholder, and only git can say. */
function headOf(folder: string): string | null {
  const head = textOf(folder, 'HEAD');
  if (head !== 'ref: refs/heads/.invalid') return head;
  return `ref: ${readFromGit(folder, ['--git-dir', folder, 'symbolic-ref', '-q', 'HEAD'])?.toString().trim() ?? ''}`;
}

/** The branch that is checked out at `folder`. Null when HEAD is detached, or a reftable hides it. */
export function checkedOutBranch(folder: string): string | null {
  const top = isFolder(folder) ? worktreeTop(folder) : null;
  const head = top === null ? null : textOf(gitFolder(top), 'HEAD');
  return /^ref: refs\/heads\/([^.].*)$/.exec(head ?? '')?.[1] ?? null;
}

function isSubmoduleOf(outer: string, top: string): boolean {
  if (isInside(join(gitFolder(outer), 'modules'), gitFolder(top))) return true;
  const listed = (textOf(outer, '.gitmodules') ?? '').matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm);
  return [...listed].some(([, path]) => path === relative(outer, top));
}

/** The same, but a submodule belongs to its superproject. */
export function repositoryTop(start: string): string | null {
  const top = worktreeTop(start);
  const outer = top === null || dirname(top) === top ? null : worktreeTop(dirname(top));
  return top !== null && outer !== null && isSubmoduleOf(outer, top) ? repositoryTop(outer) : top;
}

function realFolder(path: string): string[] {
  return isFolder(path) ? [realpathSync.native(path)] : [];
}

export function linkedWorktrees(common: string): string[] {
  const names = attempt(() => readdirSync(join(common, 'worktrees')).sort()) ?? [];
  return names.flatMap((name) => {
    const dotGit = textOf(common, 'worktrees', name, 'gitdir');
    return dotGit === null ? [] : realFolder(dirname(resolve(common, 'worktrees', name, dotGit)));
  });
}

/** The one on the default branch, else the first. */
function foremost(worktrees: readonly string[], common: string): string | undefined {
  const head = worktrees.length > 1 ? headOf(common) : null;
  return worktrees.find((top) => head !== null && headOf(gitFolder(top)) === head) ?? worktrees[0];
}

/**
 * The worktree that stands for all those of the repository at `top`: the main one. A bare clone has
 * none, so there it is the first that `isInUse`, else the one on the default branch.
 */
export function mainWorktree(top: string, isInUse: (folder: string) => boolean): string {
  const common = gitCommonFolder(top);
  if (common === gitFolder(top)) return top;
  const around = gitFolder(dirname(common)) === common ? realFolder(dirname(common)) : [];
  const settings = `${textOf(common, 'config') ?? ''}\n${textOf(common, 'config.worktree') ?? ''}`;
  const isBare = /^\s*bare\s*=\s*true/im.test(settings);
  if (!isBare) return (basename(common) === '.git' ? around[0] : undefined) ?? top;
  const linked = linkedWorktrees(common);
  return around.find(isInUse) ?? foremost(linked.filter(isInUse), common) ?? foremost(linked, common) ?? top;
}

/** Whether git may track a file of this name in the worktree at `top`. The index holds names as they are. */
export function mayTrack(top: string, name: string): boolean {
  return attempt(() => readFileSync(join(gitFolder(top), 'index')).includes(name)) ?? false;
}
