import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { ownsSeatLock, SEAT_LOCK, WRITE_LOCK } from '../protocols/pairing/operations/team-lock.ts';
import { attempt } from '../platform/errors.ts';
import { STAGED_ENDING } from '../files/staging.ts';
import { ABANDONED_AFTER, holderOf, isAbandoned, LOCK_ENDING, release } from '../files/lock.ts';
import { namesIn } from '../files/read.ts';
import { CONSOLE_FOLDER, SESSIONS_FOLDER } from '../platform/project.ts';
import type { Finding } from './finding.ts';

// What a killed process leaves behind.

function pathsBelow(root: string, folder: string, depth: number): string[] {
  const isFolder = attempt(() => lstatSync(join(root, folder)).isDirectory()) ?? false;
  if (!isFolder || depth === 0) return [];
  return namesIn(root, folder).flatMap((name) => [
    `${folder}/${name}`,
    ...pathsBelow(root, `${folder}/${name}`, depth - 1),
  ]);
}

function isLeftOver(root: string, folder: string, path: string): boolean {
  const holder = holderOf(join(root, path));
  if (holder === null) return false;
  if (path.endsWith(STAGED_ENDING)) return Date.now() - holder.since > ABANDONED_AFTER;
  if (!path.endsWith(SEAT_LOCK)) return path.includes(LOCK_ENDING) && isAbandoned(holder);
  const writer = holderOf(join(root, folder, WRITE_LOCK));
  return (
    isAbandoned(holder) || (writer !== null && isAbandoned(writer) && ownsSeatLock(writer, join(root, path)))
  );
}

export function staleFiles(root: string, folder: string): Finding[] {
  const paths = new Set([
    ...pathsBelow(root, SESSIONS_FOLDER, 1),
    ...pathsBelow(root, folder, 3),
    ...pathsBelow(root, CONSOLE_FOLDER, 2),
  ]);
  return [...paths]
    .filter((path) => /\.px-[^/]*$/.test(path) && isLeftOver(root, folder, path))
    .map((path) => ({
      fault: `${path} is ${path.endsWith(STAGED_ENDING) ? 'left from a write that never finished' : 'an abandoned lock'}`,
      cure: 'remove it',
      replaces: path.endsWith(STAGED_ENDING) ? [path] : [],
      isHarmless: path.endsWith(STAGED_ENDING),
      // Taking the team's locks has already cleared those two.
      repair: () => {
        if (isLeftOver(root, folder, path)) release(join(root, path));
      },
    }));
}
