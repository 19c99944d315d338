import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { Batch } from '../files/batch.ts';
import { namesIn, readText } from '../files/read.ts';
import { readRecord } from '../files/small-record.ts';
import { attempt } from '../platform/errors.ts';
import { stateFolder } from '../platform/user-folders.ts';
import { jsonText } from '../platform/validate.ts';
import { launchFolder } from './launcher.ts';
import { shellWords } from '../platform/shell-words.ts';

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

function launchFolders(): string[] {
  const folder = join(stateFolder(), 'launch');
  return namesIn('/', folder).map((name) => join(folder, name));
}

function notedProjects(): z.infer<typeof projectSchema>[] {
  return launchFolders().flatMap((folder) => readRecord('/', join(folder, FILE), projectSchema) ?? []);
}

/** The project that the launcher in `folder` was written for. */
function launchedRoot(folder: string): string | undefined {
  const text = attempt(() => readText('/', join(folder, 'popcorn'))) ?? '';
  return shellWords(/--dir (.+) "\$@"$/m.exec(text)?.[1] ?? '')[0];
}

/** With those that only have hooks installed, for teams that the reference script starts. Some may be gone. */
export function notedRoots(): string[] {
  return [
    ...notedProjects().map(({ root }) => root),
    ...launchFolders().flatMap((folder) => launchedRoot(folder) ?? []),
  ];
}

/** Where the project lay when it was last noted, if it has been renamed since. */
export function formerRoot(root: string): string | null {
  const identity = identityOf(root);
  const former = notedProjects().find(
    (noted) => noted.identity === identity && identityOf(noted.root) !== identity,
  );
  return former?.root ?? null;
}
