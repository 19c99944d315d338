import * as z from 'zod/mini';
import { attempt } from '../../platform/errors.ts';
import { uncommittedWithin } from '../../platform/git-status.ts';
import { teamFolder } from '../../platform/project.ts';
import { worktreeTop } from '../../platform/repository.ts';
import { isoSeconds } from '../../platform/time.ts';
import { parseJson } from '../../platform/validate.ts';
import { readText } from '../../files/read.ts';
import { uncommittedSchema, type Uncommitted } from './formats/json.ts';
import type { Team } from './teams.ts';

// A driver commits before it rotates. What it did not commit is noted here, until it is.

export const UNCOMMITTED_MARKER = '.uncommitted.json';
const MAX_PATHS = 200;

const markerSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    work: uncommittedSchema,
    folder: z.string(),
    scopes: z.array(z.string()),
    head: z.string(),
  }),
);
export type UncommittedMarker = z.infer<typeof markerSchema>;

/** What a driver leaves uncommitted in `folder` within its write set and its edits; with neither, in any tracked file. */
export function findUncommitted(
  folder: string,
  { task, agent }: Pick<Uncommitted, 'task' | 'agent'>,
  touched: readonly string[],
): UncommittedMarker | null {
  if (worktreeTop(folder) === null) return null;
  const scopes = touched.filter((path) => !/^([/:]|\.\.(\/|$))/.test(path)).slice(0, MAX_PATHS);
  const found = uncommittedWithin(folder, scopes);
  if (!found?.paths.length) return null;
  const work = { task, agent, at: isoSeconds(Date.now()), paths: found.paths.slice(0, MAX_PATHS) };
  return { version: 1, work, folder, scopes, head: found.head };
}

/** The noted work, unless a commit has been made since or the changes are gone. */
export function stillUncommitted({ root, team }: Team): Uncommitted | null {
  const text = attempt(() => readText(root, `${teamFolder(team)}/${UNCOMMITTED_MARKER}`));
  const marker = text ? parseJson(text, markerSchema).value : null;
  const now = marker && attempt(() => uncommittedWithin(marker.folder, marker.scopes));
  if (!marker || now?.head !== marker.head) return null;
  const paths = marker.work.paths.filter((path) => now.paths.includes(path));
  return paths.length > 0 ? { ...marker.work, paths } : null;
}
