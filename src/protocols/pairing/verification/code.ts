import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../../../platform/errors.ts';
import { readFromGit } from '../../../platform/git.ts';
import { MB } from '../../../platform/limits.ts';
import { SESSIONS_FOLDER } from '../../../platform/project.ts';
import { SECOND } from '../../../platform/time.ts';

// The code that a verification ran on, by its content, so that committing it changes nothing.
// node:crypto is loaded on first use, because every `session` command imports this file.

/** For each path, what its metadata was and the digest of its content. */
export const codeSchema = z.lazy(() =>
  z.record(z.string(), z.object({ stamp: z.string(), digest: z.string() })),
);
export type Code = z.infer<typeof codeSchema>;

function unignoredPaths(cwd: string): string[] | null {
  const listing = readFromGit(cwd, ['ls-files', '-z', '-co', '--exclude-standard'], { seconds: 60 });
  return listing?.toString().split('\0').filter(Boolean) ?? null;
}

const NOT_CODE = new Set([SESSIONS_FOLDER, '.git', 'node_modules']);

/** Every file that git does not ignore. Git lists a submodule as one folder. */
function* filesIn(folder: string, below = '', asksGit = true): Generator<[string, Stats]> {
  const listed = asksGit ? unignoredPaths(join(folder, below)) : null;
  const names =
    listed ?? attempt(() => readdirSync(join(folder, below)))?.filter((name) => !NOT_CODE.has(name));
  for (const name of new Set(names)) {
    const path = join(below, name);
    const isOurs = path.split('/').includes(SESSIONS_FOLDER) || name === './';
    const stats = isOurs ? undefined : attempt(() => lstatSync(join(folder, path)));
    if (stats?.isDirectory()) yield* filesIn(folder, path, listed !== null);
    else if (stats) yield [path, stats];
  }
}

function stampOf({ size, ctimeMs, ino }: Stats): string {
  return `${size} ${ctimeMs} ${ino}`;
}

function digestOf(path: string, stats: Stats): string {
  if (stats.isSymbolicLink()) return `link to ${readlinkSync(path)}`;
  if (!stats.isFile()) return 'no regular file';
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  const piece = Buffer.allocUnsafe(Math.min(MB, stats.size + 1));
  const fd = openSync(path, 'r');
  try {
    for (let length = readSync(fd, piece); length > 0; length = readSync(fd, piece)) {
      hash.update(piece.subarray(0, length));
    }
  } finally {
    closeSync(fd);
  }
  return `${hash.digest('base64url')}${stats.mode & 0o100 ? ' executable' : ''}`;
}

/** The code in `folder` now. A file whose metadata is as in `earlier` is not read again. */
export function codeIn(folder: string, earlier: Code = {}): Code {
  const now = Date.now();
  const entries = [...filesIn(folder)].map(([path, stats]): [string, Code[string]] => {
    const known = earlier[path];
    if (known?.stamp === stampOf(stats)) return [path, known];
    // On a disk with a coarse clock, a file written just now can change again and keep its metadata.
    const stamp = now - stats.ctimeMs < 2 * SECOND ? '' : stampOf(stats);
    return [path, { stamp, digest: attempt(() => digestOf(join(folder, path), stats)) ?? 'unreadable' }];
  });
  return Object.fromEntries(entries);
}

/** The paths that were added, removed or changed. */
export function differences(before: Code, after: Code): string[] {
  const paths = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...paths].filter((path) => before[path]?.digest !== after[path]?.digest).sort();
}
