import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { exists, namesIn } from '../../files/read.ts';
import { readJson, RECORD_FILE, recordsFolder, shownPath, SUMMARY_FILE } from './places.ts';

// Records are filed under the project's path, so a project that was renamed has to find its own again.

const identitySchema = z.object({ history: z.array(z.object({ at: z.string() })), worktree: z.string() });
const homeSchema = z.object({ root: z.optional(z.string()), top: z.string(), prefix: z.string() });

/** A loop's worktree and the millisecond at which it started tell it from every other. */
function identityIn(folder: string, path: string): string | null {
  const loop = readJson(folder, path, identitySchema);
  return loop && `${loop.history[0]?.at ?? ''} ${loop.worktree}`;
}

/** A mere copy of a project leaves the loops with the original. */
function isStillAtHome(folder: string, id: string): boolean {
  const home = readJson(folder, RECORD_FILE, homeSchema);
  if (home === null) return true;
  const copy = identityIn(home.root ?? join(home.top, home.prefix, '.'), shownPath(id, SUMMARY_FILE));
  return copy === identityIn(folder, RECORD_FILE);
}

/** The folders of those loops that were started while the project lay somewhere else. */
export function movedRecords(root: string, ids: readonly string[]): Map<string, string> {
  const found = new Map<string, string>();
  const projects = dirname(recordsFolder(root));
  for (const id of ids) {
    const identity = identityIn(root, shownPath(id, SUMMARY_FILE));
    if (identity === null) continue;
    const folder = namesIn(projects, '.')
      .map((project) => join(projects, project, id))
      .find((each) => exists(each, RECORD_FILE) && identityIn(each, RECORD_FILE) === identity);
    if (folder !== undefined && !isStillAtHome(folder, id)) found.set(id, folder);
  }
  return found;
}
