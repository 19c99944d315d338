import { homedir } from 'node:os';
import { isAbsolute, relative } from 'node:path';
import type { OwnSettings } from '../../clients/adapter.ts';
import { hookCommand, hooksBase } from '../../clients/settings-file.ts';
import type { Client } from '../../clients/adapters.ts';
import { Batch } from '../../files/batch.ts';
import { exists } from '../../files/read.ts';
import { gitCommonFolder, linkedWorktrees } from '../../platform/repository.ts';
import { hideFromGit, removeEmptyFolders, stopHidingFromGit } from './installed-files.ts';

// Hooks in files that are wholly ours. Git ignores those of a project, so each worktree needs its copy.

export function ownFilesBatch(folder: string, client: Client, settings: OwnSettings): Batch {
  const files = settings.ownFiles(hookCommand(client));
  const base = hooksBase(folder, client);
  const batch = new Batch(base);
  for (const [path, text] of Object.entries(files)) batch.replace(path, text);
  return isAbsolute(settings.file) ? batch : batch.include(hideFromGit(base, Object.keys(files)));
}

export function removeOwnFiles(root: string, client: Client, settings: OwnSettings): void {
  const paths = Object.keys(settings.ownFiles(hookCommand(client)));
  const isProjects = !isAbsolute(settings.file);
  const base = hooksBase(root, client);
  const folders = isProjects ? [base, ...linkedWorktrees(gitCommonFolder(base))] : [base];
  const batch = new Batch('/');
  for (const folder of new Set(folders)) {
    const present = paths.filter((path) => exists(folder, path));
    batch.include(present.reduce((removals, path) => removals.remove(path), new Batch(folder)));
  }
  (isProjects ? batch.include(stopHidingFromGit(base, paths)) : batch).commit();
  const inHome = paths.map((path) => relative(homedir(), path));
  if (isProjects) for (const folder of folders) removeEmptyFolders(folder, paths);
  else removeEmptyFolders(homedir(), inHome);
}
