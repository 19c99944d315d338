import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { Batch } from '../files/batch.ts';
import { namesIn } from '../files/read.ts';
import { readRecord } from '../files/small-record.ts';
import { attempt } from '../platform/errors.ts';
import { stateFolder } from '../platform/user-folders.ts';
import { jsonText } from '../platform/validate.ts';
import { launchFolder } from './launcher.ts';

// The projects in which this user has started a team. Each is noted in its launch folder, so there is no list to lock.

const FILE = 'project.json';
const projectSchema = z.lazy(() =>
  z.object({ version: z.literal(1), root: z.string(), identity: z.string() }),
);

/** Names the project in locks and in the marks of its panes. */
export function projectKey(root: string): string {
  return basename(launchFolder(root));
}

/** Stays the same when the folder is renamed, and differs for a copy. */
function identityOf(folder: string): string | undefined {
  const stats = attempt(() => statSync(folder));
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}

export function noteProject(root: string): void {
  const path = join(launchFolder(root), FILE);
  const project = { version: 1, root, identity: identityOf(root) };
  if (readRecord('/', path, projectSchema)?.identity === project.identity) return;
  new Batch('/').replace(path, jsonText(project)).commit();
}

export function forgetProject(root: string): void {
  new Batch('/').remove(join(launchFolder(root), FILE)).commit();
}

function notedProjects(): z.infer<typeof projectSchema>[] {
  const folder = join(stateFolder(), 'launch');
  return namesIn('/', folder).flatMap(
    (name) => readRecord('/', join(folder, name, FILE), projectSchema) ?? [],
  );
}

/** Some may be gone. */
export function notedRoots(): string[] {
  return notedProjects().map(({ root }) => root);
}

/** Where the project lay when it was last noted, if it has been renamed since. */
export function formerRoot(root: string): string | null {
  const identity = identityOf(root);
  const former = notedProjects().find(
    (noted) => noted.identity === identity && identityOf(noted.root) !== identity,
  );
  return former?.root ?? null;
}
