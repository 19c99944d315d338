import { existsSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { Refusal } from './errors.ts';
import { isFolder, isInside, nearest, realPathSoFar } from './folders.ts';
import { mainWorktree, mayTrack, repositoryTop } from './repository.ts';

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
  /** The top of the caller's repository, when the search went on above it. */
  readonly crossed?: string;
}

export function teamFolder(team: string): string {
  return team === FLAT_TEAM ? SESSIONS_FOLDER : `${SESSIONS_FOLDER}/${team}`;
}

function hasSessions(folder: string): boolean {
  return isFolder(join(folder, SESSIONS_FOLDER));
}

/** Whether a session was run here. A committed file also makes the sessions folder appear, in every worktree. */
function hasOwnSessions(folder: string): boolean {
  const wasWritten = (path: string, name: string): boolean =>
    existsSync(join(folder, path)) && !mayTrack(repositoryTop(folder) ?? folder, name);
  return (
    wasWritten(CONSOLE_FOLDER, `${CONSOLE_FOLDER}/`) ||
    wasWritten(`${SESSIONS_FOLDER}/.active-team`, 'active-team')
  );
}

/** The place in the main worktree that matches `folder`, when `folder` lies in another one. */
function inMainWorktree(folder: string): string | null {
  const top = repositoryTop(folder);
  if (top === null) return null;
  const below = relative(top, folder);
  const main = mainWorktree(top, (other) => hasOwnSessions(join(other, below)));
  return main === top ? null : join(main, below);
}

/** Where the sessions of `folder` are kept. A linked worktree that has run its own keeps them. */
function sessionsHome(folder: string): string {
  const shared = inMainWorktree(folder);
  return shared === null || hasOwnSessions(folder) || !isFolder(shared) ? folder : shared;
}

/** The folder above `path` that stands for `root` in a linked worktree, if there is one. */
function checkoutOf(root: string, path: string): string | null {
  const top = repositoryTop(path);
  if (top === null || top === root) return null;
  return nearest(path, (folder) => inMainWorktree(folder) === root);
}

function realFolder(path: string): string {
  if (!isFolder(path)) throw new Refusal(`The project folder ${path} does not exist.`);
  return realpathSync.native(path);
}

function projectAt(base: string, cwd: string): Project {
  const root = sessionsHome(base);
  return { root, checkout: checkoutOf(root, cwd) ?? base };
}

/** Finds the project from `--dir`, else `CLAUDE_PROJECT_DIR`, else the folders above `cwd`. */
export function findProject(dir?: string, cwd = process.cwd()): Project {
  const named = dir ?? (process.env.CLAUDE_PROJECT_DIR || undefined);
  if (named !== undefined) return projectAt(realFolder(resolve(cwd, named)), cwd);
  const start = realFolder(cwd);
  const top = repositoryTop(start);
  const base = nearest(start, (folder) => hasSessions(folder) || hasSessions(sessionsHome(folder)));
  const project = projectAt(base ?? top ?? start, cwd);
  return top === null || base === null || isInside(top, base) ? project : { ...project, crossed: top };
}

/** For a command that sets something up. Only `--dir` takes it out of the repository that it is run in. */
export function findProjectToSetUp(dir?: string, cwd = process.cwd()): Project {
  const project = findProject(dir, cwd);
  if (project.crossed !== undefined) return projectAt(project.crossed, cwd);
  const top = dir === undefined && process.env.CLAUDE_PROJECT_DIR ? repositoryTop(realFolder(cwd)) : null;
  if (top === null || isInside(top, project.checkout)) return project;
  throw new Refusal(
    `CLAUDE_PROJECT_DIR names ${project.root}, outside this repository, ${top}. Say which you mean with --dir.`,
  );
}

/** What to tell the user when the project was found above their repository. */
export function crossingNotice({ root, crossed }: Project): string | null {
  return crossed === undefined ? null : `Using the session in ${root}, above this repository (${crossed}).`;
}

/** An absolute path as every worktree of the project names it, or null when it lies outside them all. */
export function projectPath(project: Project, absolute: string): string | null {
  const real = realPathSoFar(absolute);
  const base = checkoutOf(project.root, real) ?? project.root;
  return isInside(base, real) ? relative(base, real) || '.' : null;
}
