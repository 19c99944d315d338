import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { attempt, Refusal } from './errors.ts';

export const SESSIONS_FOLDER = '.popcorn-xp';
/** What we store beyond the protocols' own files. */
export const CONSOLE_FOLDER = `${SESSIONS_FOLDER}/.console`;
/** The name of a session whose files lie directly in the sessions folder. */
export const FLAT_TEAM = '.';

export interface Project {
  /** The real path of the folder that holds, or will hold, the sessions folder. */
  readonly root: string;
  /** Where the caller works: `root`, or the same place in a linked worktree. */
  readonly checkout: string;
}

export function teamFolder(team: string): string {
  return team === FLAT_TEAM ? SESSIONS_FOLDER : `${SESSIONS_FOLDER}/${team}`;
}

function isFolder(path: string): boolean {
  return attempt(() => statSync(path).isDirectory()) ?? false;
}

function nearest(start: string, isWanted: (folder: string) => boolean): string | null {
  for (let folder = start; ; folder = dirname(folder)) {
    if (isWanted(folder)) return folder;
    if (dirname(folder) === folder) return null;
  }
}

function gitTopLevel(start: string): string | null {
  return nearest(start, (folder) => existsSync(join(folder, '.git')));
}

/** The git folder that all worktrees share. Read from the files, because running git would slow every hook. */
export function gitCommonFolder(top: string): string {
  const dotGit = join(top, '.git');
  const pointer = attempt(() => /^gitdir: (.+)/.exec(readFileSync(dotGit, 'utf8'))?.[1]);
  if (pointer === undefined) return dotGit;
  const own = resolve(top, pointer.trim());
  return resolve(own, attempt(() => readFileSync(join(own, 'commondir'), 'utf8').trim()) ?? '.');
}

/** The place in the main worktree that matches `folder`, when `folder` lies in a linked one. */
function inMainWorktree(folder: string): string | null {
  const top = gitTopLevel(folder);
  if (top === null) return null;
  const common = gitCommonFolder(top);
  const main = common.endsWith(`${sep}.git`)
    ? attempt(() => realpathSync.native(dirname(common)))
    : undefined;
  return main === undefined || main === top ? null : join(main, relative(top, folder));
}

function hasSessions(folder: string): boolean {
  return isFolder(join(folder, SESSIONS_FOLDER));
}

function sessionsHome(folder: string): string {
  return hasSessions(folder) ? folder : (inMainWorktree(folder) ?? folder);
}

/** Finds the project from `--dir`, else `CLAUDE_PROJECT_DIR`, else the folders above `cwd`. */
export function findProject(dir?: string, cwd = process.cwd()): Project {
  const named = dir ?? (process.env.CLAUDE_PROJECT_DIR || undefined);
  const start = resolve(cwd, named ?? '.');
  if (!isFolder(start)) throw new Refusal(`The project folder ${start} does not exist.`);
  const real = realpathSync.native(start);
  const base =
    named === undefined
      ? (nearest(real, (folder) => hasSessions(sessionsHome(folder))) ?? gitTopLevel(real) ?? real)
      : real;
  const root = sessionsHome(base);
  return { root, checkout: checkoutOf(root, cwd) ?? base };
}

/** The folder above `path` that stands for `root` in a linked worktree, if there is one. */
function checkoutOf(root: string, path: string): string | null {
  return nearest(path, (folder) => inMainWorktree(folder) === root);
}

export function isInside(folder: string, path: string): boolean {
  const below = relative(folder, path);
  return below !== '..' && !below.startsWith(`..${sep}`) && !isAbsolute(below);
}

/** `path` with its links resolved as far as it exists. */
export function realPathSoFar(path: string): string {
  const existing = nearest(path, (folder) => existsSync(folder)) ?? path;
  return join(realpathSync.native(existing), relative(existing, path));
}

/** An absolute path as every worktree of the project names it, or null when it lies outside them all. */
export function projectPath(project: Project, absolute: string): string | null {
  const real = realPathSoFar(absolute);
  const base = checkoutOf(project.root, real) ?? project.root;
  return isInside(base, real) ? relative(base, real) || '.' : null;
}
