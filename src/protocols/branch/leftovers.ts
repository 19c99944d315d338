import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { exists } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { gitNames, tryGit } from '../../platform/git.ts';
import { uncommittedPaths } from '../../platform/git-status.ts';
import { excerpt, listed } from '../../platform/words.ts';
import type { Branch } from './branch.ts';

// The disk is compared with the tree, file by file, because git says nothing of what it does not see.

/** What the worktree holds and a tree of it does not. Paths are from the top of the worktree. */
export interface Leftovers {
  /** Submodules with work in them that exists nowhere else. */
  readonly submodules: { readonly path: string; readonly work: string }[];
  /** Files that git ignores, and that no verification made. */
  readonly files: string[];
}

/** What a package manager or an interpreter makes again by itself. A cache says so with a tag. */
const DISPOSABLE = new Set(['node_modules', '__pycache__', '.venv', '.DS_Store']);
const CACHE_TAG = 'CACHEDIR.TAG';
const SUBMODULE_MODE = '160000';

interface Tracked {
  readonly files: ReadonlySet<string>;
  readonly folders: ReadonlySet<string>;
  /** The commit of each, by path. */
  readonly submodules: ReadonlyMap<string, string>;
}

async function trackedIn(repository: string, tree: string): Promise<Tracked> {
  const tracked = {
    files: new Set<string>(),
    folders: new Set<string>(),
    submodules: new Map<string, string>(),
  };
  for (const entry of await gitNames(repository, ['ls-tree', '-r', '-t', '-z', '--full-tree', tree])) {
    const tab = entry.indexOf('\t');
    const [mode, type, object = ''] = entry.slice(0, tab).split(' ');
    const path = entry.slice(tab + 1);
    if (mode === SUBMODULE_MODE) tracked.submodules.set(path, object);
    else tracked[type === 'tree' ? 'folders' : 'files'].add(path);
  }
  return tracked;
}

/** By the time of its last change, which unlike that of its content no program can set. */
function wasMadeByVerification({ verificationTimes }: Branch, file: string): boolean {
  const changed = attempt(() => lstatSync(file).ctimeMs) ?? NaN;
  return verificationTimes.some(([from, to]) => from <= changed && changed <= to);
}

const NOTHING: Tracked = { files: new Set(), folders: new Set(), submodules: new Map() };

function untrackedBelow(record: Branch, top: string, tracked: Tracked, folder = ''): string[] {
  return readdirSync(join(top, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (path === '.git' || tracked.files.has(path) || tracked.submodules.has(path)) return [];
    if (tracked.folders.has(path)) return untrackedBelow(record, top, tracked, path);
    if (DISPOSABLE.has(entry.name)) return [];
    if (!entry.isDirectory()) return wasMadeByVerification(record, join(top, path)) ? [] : [path];
    return exists(top, join(path, CACHE_TAG)) ? [] : untrackedBelow(record, top, tracked, path);
  });
}

/** A linked worktree has its own clone of each submodule, so commits that were made there go with it. */
async function hasOwnCommits(submodule: string, recorded: string | undefined): Promise<boolean> {
  const known = recorded === undefined ? [] : [recorded];
  const own = [
    '--ignore-missing',
    'HEAD',
    '--branches',
    'refs/stash',
    '--not',
    '--remotes',
    '--tags',
    ...known,
  ];
  const { ok, stdout } = await tryGit(submodule, ['rev-list', '--max-count=1', ...own, '--']);
  return !ok || stdout !== '';
}

async function workIn(record: Branch, submodule: string, recorded?: string): Promise<string | null> {
  const isCheckedOut = exists(submodule, '.git');
  const changed = isCheckedOut
    ? await uncommittedPaths(submodule)
    : untrackedBelow(record, submodule, NOTHING);
  if (changed === null) return 'a repository that git cannot read';
  const files = changed.filter((path) => !wasMadeByVerification(record, join(submodule, path)));
  if (files.length > 0) return `changes to ${excerpt(listed(files), 200)}`;
  return isCheckedOut && (await hasOwnCommits(submodule, recorded)) ? 'commits that were never pushed' : null;
}

async function collect(
  record: Branch,
  found: Leftovers,
  place: string,
  tracked: Tracked,
  recorded: Tracked['submodules'],
): Promise<void> {
  const top = join(record.worktree, place);
  for (const path of untrackedBelow(record, top, tracked)) found.files.push(join(place, path));
  for (const below of tracked.submodules.keys()) {
    if (!exists(top, below)) continue;
    const path = join(place, below);
    const submodule = join(top, below);
    const work = await workIn(record, submodule, recorded.get(below));
    if (work !== null) found.submodules.push({ path, work });
    else if (exists(submodule, '.git')) {
      const inner = await trackedIn(submodule, 'HEAD');
      await collect(record, found, path, inner, inner.submodules);
    }
  }
}

export async function leftoversOf(record: Branch, tree: string): Promise<Leftovers> {
  const [tracked, atStart] = await Promise.all([
    trackedIn(record.top, tree),
    trackedIn(record.top, record.base),
  ]);
  const found: Leftovers = { submodules: [], files: [] };
  await collect(record, found, '', tracked, atStart.submodules);
  return found;
}
