import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import { attempt } from '../../../platform/errors.ts';
import { blobIdOf } from '../../../platform/file-hash.ts';
import { listingOf, nameOf, onDisk } from '../../../platform/file-names.ts';
import {
  attributeCheck,
  INDEX,
  parseAttributes,
  parseIndex,
  parseStatus,
  STATUS,
  SUBMODULE_MODE,
  type GitEntry,
  type IndexEntry,
} from '../../../platform/git-status.ts';
import { configuredPrograms, readFromGit } from '../../../platform/git.ts';
import { SESSIONS_FOLDER } from '../../../platform/project.ts';
import { gitFolder, worktreeTop } from '../../../platform/repository.ts';
import { isCode } from '../../code/paths.ts';

// A working tree as commits, and the files that may differ from them. Git finds those, so nothing else is read.

/** The project's own repository, at `''`, or a submodule. */
export interface Checkout {
  readonly path: string;
  readonly head: string | null;
  /** The metadata of its index. While that stays, so do its submodules and the files that git does not watch. */
  readonly index: string;
}

export interface Tree {
  readonly checkouts: Checkout[];
  /** Each as its checkout's commit has it. */
  readonly suspects: Map<string, GitEntry | null>;
  /** The entries of each index that was read. They may be very many, and few callers need them. */
  readonly indexed: Map<string, Iterable<IndexEntry>>;
}

export function askGit(folder: string, args: readonly string[], input?: string | Buffer): Buffer | null {
  return readFromGit(folder, args, { input, seconds: 120 });
}

export function statsOf(folder: string, path: string): Stats | undefined {
  return attempt(() => lstatSync(onDisk(join(folder, path)), { throwIfNoEntry: false }));
}

export function stampOf({ size, ctimeMs, ino }: Stats): string {
  return `${size} ${ctimeMs} ${ino}`;
}

/** What git would store for the file, if it converts nothing. Null when there is none. */
export function entryNow(folder: string, path: string, idLength: number): GitEntry | null {
  const stats = statsOf(folder, path);
  if (!stats || stats.isDirectory()) return null;
  const id = attempt(() => blobIdOf(join(folder, path), stats, idLength));
  const mode = stats.isSymbolicLink() ? '120000' : stats.mode & 0o100 ? '100755' : '100644';
  return { mode, id: id ?? stampOf(stats) };
}

const NOT_CODE = new Set([SESSIONS_FOLDER, '.git', 'node_modules']);

/** Where git cannot tell, every file is a suspect. */
function walk(folder: string, below: string, tree: Tree): void {
  for (const bytes of attempt(() => readdirSync(onDisk(join(folder, below)), 'buffer')) ?? []) {
    const name = nameOf(bytes);
    const path = posix.join(below, name);
    if (NOT_CODE.has(name)) continue;
    if (!statsOf(folder, path)?.isDirectory()) {
      if (isCode(folder, path, true)) tree.suspects.set(path, null);
    } else if (existsSync(join(folder, path, '.git'))) survey(folder, path, [], tree);
    else walk(folder, path, tree);
  }
}

function survey(folder: string, below: string, earlier: readonly Checkout[], tree: Tree): void {
  const cwd = join(folder, below);
  const top = worktreeTop(cwd);
  if (below !== '' && top !== cwd) {
    // A submodule that is not checked out.
    tree.checkouts.push({ path: below, head: null, index: '' });
    walk(folder, below, tree);
    return;
  }
  const indexStats = top === null ? undefined : statsOf(gitFolder(top), 'index');
  const index = indexStats ? stampOf(indexStats) : 'none';
  const isAsBefore = earlier.some((checkout) => checkout.path === below && checkout.index === index);
  const output = top === null ? null : askGit(cwd, [...STATUS, '--', '.']);
  const listing = isAsBefore ? Buffer.of() : output && askGit(cwd, INDEX);
  const isIgnored = listing?.length === 0 && top !== cwd && askGit(cwd, ['check-ignore', '.']) !== null;
  if (output === null || listing === null || isIgnored) {
    walk(folder, below, tree);
    return;
  }

  const { head, dirty, untracked, nested } = parseStatus(cwd, output);
  const entries = parseIndex(listing, { onlyUnusual: true });
  tree.checkouts.push({ path: below, head, index });
  tree.indexed.set(below, { [Symbol.iterator]: () => parseIndex(listing).values() });
  const inner = nested.map((path) => posix.join(below, path));
  for (const entry of entries) {
    if (entry.mode === SUBMODULE_MODE) inner.push(posix.join(below, entry.path));
    else if (!entry.isWatched && !dirty.has(entry.path) && statsOf(cwd, entry.path)) {
      dirty.set(entry.path, entry);
    }
  }
  for (const [name, entry] of dirty) {
    const path = posix.join(below, name);
    if (entry?.mode !== SUBMODULE_MODE && isCode(folder, path, untracked.has(name))) {
      tree.suspects.set(path, entry);
    }
  }
  if (isAsBefore) {
    inner.push(
      ...earlier.map(({ path }) => path).filter((path) => below === '' || path.startsWith(`${below}/`)),
    );
  }
  for (const path of inner) {
    const isDone = tree.checkouts.some((checkout) => checkout.path === path);
    if (!isDone && isCode(folder, path, false)) survey(folder, path, earlier, tree);
  }
}

/** An index that is as in `earlier` is not read again. */
export function treeIn(folder: string, earlier: readonly Checkout[] = []): Tree {
  const tree: Tree = { checkouts: [], suspects: new Map(), indexed: new Map() };
  survey(folder, '', earlier, tree);
  return tree;
}

/** We run no filter, so git cannot tell us whether one of these has changed or was only touched. */
export function filteredFiles(folder: string, { indexed }: Tree): string[] {
  return [...indexed].flatMap(([below, entries]) => {
    const cwd = join(folder, below);
    if (Object.keys(configuredPrograms(cwd)).length === 0) return [];
    const paths = [...entries].map(({ path }) => path);
    const attribute = parseAttributes(
      askGit(cwd, attributeCheck(['filter']), listingOf(paths)) ?? Buffer.of(),
    );
    return paths.filter((path) => attribute(path, 'filter')).map((path) => posix.join(below, path));
  });
}
