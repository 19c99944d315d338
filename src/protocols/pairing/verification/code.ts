import { readlinkSync, type Stats } from 'node:fs';
import { join, posix } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../../../platform/errors.ts';
import { hashOfFile } from '../../../platform/file-hash.ts';
import { onDisk } from '../../../platform/file-names.ts';
import { parseTreeDiff, SUBMODULE_MODE, treeDiff, type GitEntry } from '../../../platform/git-status.ts';
import { unique } from '../../../platform/lists.ts';
import { SECOND, wholeSeconds } from '../../../platform/time.ts';
import { isCode, kindOf } from '../../code/paths.ts';
import type { Edit } from '../formats/edits.ts';
import { askGit, entryNow, filteredFiles, stampOf, statsOf, treeIn, type Tree } from './tree.ts';

// The code that a verification ran on. It is compared by its content, so that committing it changes nothing.

/** The commits that were checked out, and each file that git could not vouch for, with its metadata and its digest. */
export const codeSchema = z.lazy(() =>
  z.object({
    checkouts: z.array(z.object({ path: z.string(), head: z.nullable(z.string()), index: z.string() })),
    files: z.array(z.object({ path: z.string(), stamp: z.string(), digest: z.string() })),
  }),
);
export type Code = z.infer<typeof codeSchema>;
type KnownFile = Code['files'][number];

export const NO_CODE: Code = { checkouts: [], files: [] };

function digestOf(file: string, stats: Stats): string {
  if (stats.isSymbolicLink()) return `link to ${readlinkSync(onDisk(file))}`;
  if (!stats.isFile()) return 'no regular file';
  return `${hashOfFile(file, stats, 'sha256').toString('base64url')}${stats.mode & 0o100 ? ' executable' : ''}`;
}

/** A file whose metadata is as in `earlier` is not read again. */
function fileNow(folder: string, path: string, earlier?: KnownFile): KnownFile {
  const stats = statsOf(folder, path);
  if (!stats || stats.isDirectory()) return { path, stamp: '', digest: 'gone' };
  if (earlier?.stamp === stampOf(stats)) return earlier;
  // On a disk with a coarse clock, a file written just now can change again and keep its metadata.
  const stamp = Date.now() - stats.ctimeMs < 2 * SECOND ? '' : stampOf(stats);
  const digest = attempt(() => digestOf(join(folder, path), stats)) ?? `unreadable ${stampOf(stats)}`;
  return { path, stamp, digest };
}

const byPath = ({ files }: Code): Map<string, KnownFile> => new Map(files.map((file) => [file.path, file]));

/** The code in `folder` now. `earlier` only saves reading. */
export function codeIn(folder: string, earlier: Code = NO_CODE): Code {
  const tree = treeIn(folder);
  const known = byPath(earlier);
  const paths = unique([...tree.suspects.keys(), ...filteredFiles(folder, tree)]);
  return { checkouts: tree.checkouts, files: paths.map((path) => fileNow(folder, path, known.get(path))) };
}

/** For each path that was added, removed or changed: whether it is new. */
function changesIn(folder: string, code: Code, tree = treeIn(folder, code.checkouts)): Map<string, boolean> {
  const { checkouts } = tree;
  const suspects = new Map(tree.suspects);
  const changes = new Map<string, boolean>();
  const headAt = (all: Code['checkouts'], path: string): string | null =>
    all.find((checkout) => checkout.path === path)?.head ?? null;
  for (const below of unique([...code.checkouts, ...checkouts].map(({ path }) => path))) {
    const [from, to] = [headAt(code.checkouts, below), headAt(checkouts, below)];
    if (from === to) continue;
    const output = to === null ? null : askGit(join(folder, below), treeDiff(from, to));
    if (output === null) changes.set(below || '.', false);
    for (const [name, { before: entry }] of parseTreeDiff(output ?? Buffer.of())) {
      const path = posix.join(below, name);
      if (entry?.mode !== SUBMODULE_MODE && isCode(folder, path, false)) suspects.set(path, entry);
    }
  }

  const known = byPath(code);
  for (const file of code.files) {
    const { path, digest } = file;
    const hasChanged = fileNow(folder, path, file).digest !== digest && isCode(folder, path, true);
    if (hasChanged) changes.set(path, false);
  }
  const isAs = (path: string, was: GitEntry | null): boolean => {
    if (was === null) return statsOf(folder, path)?.isDirectory() ?? true;
    const now = entryNow(folder, path, was.id.length);
    return now?.id === was.id && now.mode === was.mode;
  };
  for (const [path, was] of suspects) {
    if (!known.has(path) && !isAs(path, was)) changes.set(path, was === null);
  }
  return changes;
}

/** The paths that were added, removed or changed. It costs one `git status`. */
export function changesSince(folder: string, code: Code, tree?: Tree): string[] {
  return [...changesIn(folder, code, tree).keys()].sort();
}

/** The same for the same code, committed or not. It lists every file, so `changesSince` is cheaper. */
export function codeDigest(folder: string): string {
  const { checkouts, suspects, indexed } = treeIn(folder);
  const entries = new Map<string, GitEntry | null>();
  for (const [below, listed] of indexed) {
    for (const entry of listed) entries.set(below === '' ? entry.path : `${below}/${entry.path}`, entry);
  }
  for (const path of suspects.keys()) {
    entries.set(path, entryNow(folder, path, checkouts[0]?.head?.length ?? 40));
  }
  const lines = [...entries].flatMap(([path, entry]) =>
    entry && entry.mode !== SUBMODULE_MODE && isCode(folder, path, false)
      ? [[path, entry.mode, entry.id].join(' ')]
      : [],
  );
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  return hash
    .update(onDisk(lines.sort().join('\0')))
    .digest('base64url')
    .slice(0, 22);
}

export interface Run {
  readonly folder: string;
  readonly startedAt: number;
  /** The code that it started on. */
  readonly before: Code;
  /** What earlier runs made. */
  readonly products: readonly string[];
  /** The edit log, as it is after the run. */
  readonly edits: readonly Edit[];
}

/**
 * The code that a run vouches for: what it started on, and what it made itself, such as a report. Nothing says who
 * wrote a file, so one that could be source is never taken for the run's own. The next run starts on it.
 */
export function codeOfRun(run: Run): { code: Code; products: string[]; changed: string[] } {
  const { folder, before } = run;
  const changes = changesIn(folder, before);
  const logged = run.edits.filter(({ isEdit, at }) => isEdit && at >= wholeSeconds(run.startedAt));
  const edited = unique(logged.map(({ path }) => path)).filter(
    (path) => (statsOf(folder, path)?.ctimeMs ?? 0) > run.startedAt,
  );
  const isProduct = (path: string): boolean => {
    const kind = kindOf(path);
    if (kind === 'source' || edited.includes(path)) return false;
    return kind === 'output' || changes.get(path) === true || run.products.includes(path);
  };
  const files = byPath(before);
  const made = [...changes.keys()].filter((path) => path !== '.' && isProduct(path));
  for (const path of made) files.set(path, fileNow(folder, path));
  // An edit that was undone before the end may still be what the run saw.
  const undone = edited.filter(
    (path) => !changes.has(path) && askGit(folder, ['check-ignore', '--', path]) === null,
  );
  for (const path of undone) files.set(path, { path, stamp: '', digest: 'edited during the run' });
  const code = { checkouts: before.checkouts, files: [...files.values()] };
  const products = unique([...run.products, ...made]).filter((path) => statsOf(folder, path));
  return { code, products, changed: changesSince(folder, code) };
}
