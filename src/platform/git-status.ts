import { relative } from 'node:path';
import { fieldsOf } from './file-names.ts';
import { lookWithGit, readFromGit } from './git.ts';
import { worktreeTop } from './repository.ts';

// Questions about a working tree, and how to read git's answers. Paths are relative to the folder that was asked about.

export const SUBMODULE_MODE = '160000';

/** A file as a commit or the index has it. */
export interface GitEntry {
  readonly mode: string;
  readonly id: string;
}

function entryOf(mode = '', id = ''): GitEntry | null {
  return /^0*$/.test(mode) ? null : { mode, id };
}

/** Git stays out of submodules' files, since their own config could name a filter. */
export const STATUS = [
  ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'],
  ...['--ignore-submodules=dirty', '--untracked-files=all'],
];

export interface Status {
  /** Null before the first commit. */
  readonly head: string | null;
  /** What differs from `head`, each as `head` has it. Tracked files come first. */
  readonly dirty: Map<string, GitEntry | null>;
  readonly untracked: Set<string>;
  /** Untracked folders that are repositories of their own. */
  readonly nested: string[];
}

export function parseStatus(folder: string, output: Buffer): Status {
  const fields = fieldsOf(output);
  const head = /^# branch\.oid (\w+)$/.exec(fields[0] ?? '')?.[1] ?? null;
  const status: Status = { head, dirty: new Map(), untracked: new Set(), nested: [] };
  const depth = relative(worktreeTop(folder) ?? folder, folder)
    .split('/')
    .filter(Boolean).length;
  const below = (words: readonly string[]): string => words.join(' ').split('/').slice(depth).join('/');
  for (const field of fields) {
    const words = field.split(' ');
    if (words[0] === '1') status.dirty.set(below(words.slice(8)), entryOf(words[3], words[6]));
    else if (words[0] === 'u') status.dirty.set(below(words.slice(10)), entryOf(words[4], words[8]));
    else if (words[0] === '?') {
      const path = below(words.slice(1));
      if (path.endsWith('/')) status.nested.push(path.slice(0, -1));
      else if (path !== '') {
        status.untracked.add(path);
        if (!status.dirty.has(path)) status.dirty.set(path, null);
      }
    }
  }
  return status;
}

export const INDEX = ['ls-files', '-z', '-v', '--stage'];

export interface IndexEntry extends GitEntry {
  readonly path: string;
  /** False where git was told not to look: outside a sparse checkout, or by `--assume-unchanged`. */
  readonly isWatched: boolean;
}

/** With `onlyUnusual`, no plain file that git watches. */
export function parseIndex(output: Buffer, { onlyUnusual = false } = {}): IndexEntry[] {
  const fields = fieldsOf(output);
  return (onlyUnusual ? fields.filter((field) => !field.startsWith('H 10')) : fields).map((field) => {
    const tab = field.indexOf('\t');
    const isWatched = field[0] === 'H' || field[0] === 'M';
    return { path: field.slice(tab + 1), mode: field.slice(2, 8), id: field.slice(9, tab - 2), isWatched };
  });
}

const EMPTY_TREES = [
  '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
];

/** Null stands for the time before the first commit. */
export function treeDiff(from: string | null, to: string | null): string[] {
  const empty = EMPTY_TREES.find(({ length }) => length === (from ?? to)?.length) ?? '';
  const options = ['-r', '-z', '--no-renames', '--relative', '--end-of-options'];
  return ['diff-tree', ...options, from ?? empty, to ?? empty, '--'];
}

export type TreeDiff = ReadonlyMap<
  string,
  { readonly before: GitEntry | null; readonly after: GitEntry | null }
>;

export function parseTreeDiff(output: Buffer): TreeDiff {
  const fields = fieldsOf(output);
  const diff = new Map<string, { before: GitEntry | null; after: GitEntry | null }>();
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode, mode, oldId, id] = (fields[at] ?? '').slice(1).split(' ');
    diff.set(fields[at + 1] ?? '', { before: entryOf(oldMode, oldId), after: entryOf(mode, id) });
  }
  return diff;
}

/** It takes the paths on its input. */
export function attributeCheck(names: readonly string[]): string[] {
  return ['check-attr', '-z', '--stdin', ...names];
}

/** Gives an attribute's value, `set` or `unset`, or undefined where nothing specifies it. */
export function parseAttributes(output: Buffer): (path: string, name: string) => string | undefined {
  const fields = fieldsOf(output);
  const values = new Map<string, string | undefined>();
  for (let at = 0; at < fields.length; at += 3) {
    if (fields[at + 2] !== 'unspecified') {
      values.set(`${fields[at + 1] ?? ''} ${fields[at] ?? ''}`, fields[at + 2]);
    }
  }
  return (path, name) => values.get(`${name} ${path}`);
}

/** Null outside a repository. */
export async function uncommittedPaths(folder: string): Promise<string[] | null> {
  const output = await lookWithGit(folder, [...STATUS, '--', '.']).catch(() => null);
  if (output === null) return null;
  const { dirty, nested } = parseStatus(folder, output);
  return [...dirty.keys(), ...nested];
}

/**
 * The commit that is checked out, and what is uncommitted within `scopes`, by its path in the repository.
 * With no scopes it gives the changes to tracked files. Null when git cannot tell.
 */
export function uncommittedWithin(
  folder: string,
  scopes: readonly string[],
): { head: string; paths: string[] } | null {
  const where = scopes.length > 0 ? ['--', ...scopes] : ['--untracked-files=no', '--', '.'];
  const output = readFromGit(folder, [...STATUS, ...where]);
  if (output === null) return null;
  const { head, dirty } = parseStatus(worktreeTop(folder) ?? folder, output);
  return { head: head ?? '(initial)', paths: [...dirty.keys()] };
}
