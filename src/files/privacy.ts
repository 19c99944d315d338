import { chmodSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../platform/errors.ts';
import { isInside, realPathSoFar } from '../platform/folders.ts';
import { gitCommonFolder, worktreeTop } from '../platform/repository.ts';
import { stateFolder } from '../platform/user-folders.ts';

// What we store beyond the protocols' own files holds code, commands and output, so it is for its owner alone.

const STORES = ['.console', '.code', '.given', '.agents.jsonl', '.closed.json', 'verify.log', 'review.html'];
const IN_A_STORE = new RegExp(
  `^(.*/\\.popcorn-xp)/(?:[^/]+/)??(?:${STORES.join('|').replaceAll('.', '\\.')})(?=/|$)`,
);
const OTHERS = 0o077;
const SET_GROUP = 0o2000;

/** By git's own setting, by a folder that hands down its group, or because it is another user's, as in a container. */
function isSharedOnPurpose(sessions: string): boolean {
  const stats = attempt(() => statSync(sessions));
  if (stats && (stats.uid !== process.getuid?.() || (stats.mode & SET_GROUP && stats.mode & 0o020))) {
    return true;
  }
  const top = worktreeTop(dirname(sessions));
  const config =
    top === null ? '' : attempt(() => readFileSync(join(gitCommonFolder(top), 'config'), 'utf8'));
  return /^\s*sharedRepository\s*=\s*(?!\s|false|umask|0\s*$|0[67]00)/im.test(config ?? '');
}

const namesBelow = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? [];

function close(path: string): void {
  const stats = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
  if (stats && !stats.isSymbolicLink() && stats.mode & OTHERS) {
    attempt(() => chmodSync(path, stats.mode & 0o700));
  }
}

/** Earlier releases left theirs open, and a closed team's are never written again. */
function closeStores(sessions: string): void {
  for (const home of ['', ...namesBelow(sessions)]) {
    for (const store of STORES.map((name) => join(sessions, home, name))) {
      if (attempt(() => lstatSync(store).isDirectory())) {
        for (const name of namesBelow(store)) close(join(store, name));
      }
      close(store);
    }
  }
}

/** Whether a new file or folder at this real path is for its owner alone. A store that is found open is closed. */
export function keepsPrivate(path: string): boolean {
  const [store, sessions] = IN_A_STORE.exec(path) ?? [];
  if (store === undefined || sessions === undefined) {
    const state = path.includes('/popcorn') ? realPathSoFar(stateFolder()) : null;
    if (state === null || !isInside(state, path)) return false;
    close(state);
    return true;
  }
  const mode = attempt(() => lstatSync(store, { throwIfNoEntry: false })?.mode);
  if (mode !== undefined && (mode & OTHERS) === 0) return true;
  if (isSharedOnPurpose(sessions)) return false;
  closeStores(sessions);
  return true;
}
