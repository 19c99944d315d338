import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ADAPTERS, type Client } from '../../clients/adapters.ts';
import { allowRules, changedSettings, hooksBase } from '../../clients/settings-file.ts';
import { Batch } from '../../files/batch.ts';
import { isInside } from '../../platform/folders.ts';
import { tryGit } from '../../platform/git.ts';
import { commandPath } from '../../platform/package.ts';
import { listed } from '../../platform/words.ts';
import { AGENT_COMMANDS, agentLauncherPath, launcherBatch } from '../../protocols/launcher.ts';
import { hideFromGit, removeEmptyFolders, showEditedFiles, stopHidingFromGit } from './installed-files.ts';
import { ownFilesBatch, removeOwnFiles } from './own-hook-files.ts';

async function isTracked(root: string, path: string): Promise<boolean> {
  const listing = await tryGit(root, ['ls-files', '--error-unmatch', '--', path]).catch(() => null);
  return listing?.ok ?? false;
}

/** What our rules let the client do. Null for one that needs none. */
export function allowance(root: string, client: Client): string | null {
  if (allowRules(root, client).length === 0) return null;
  return `${ADAPTERS[client].title} may now run ${listed(AGENT_COMMANDS)} without asking`;
}

function whatIsAllowed(root: string, client: Client): string[] {
  const allowed = allowance(root, client);
  if (allowed === null) return [];
  const launcher = agentLauncherPath(root);
  const exposed = [launcher, commandPath()].filter((path) => isInside(root, path));
  return [
    `${allowed}, through ${launcher}.`,
    ...exposed.map(
      (path) => `${path} lies inside the project, so an agent that may edit it could run anything.`,
    ),
  ];
}

/** Puts our hooks and permissions in the client's settings. Gives what the user should know of it. */
export async function installHooks(
  root: string,
  client: Client,
): Promise<{ isChanged: boolean; lines: string[] }> {
  const { settings } = ADAPTERS[client];
  const { file, afterInstall } = settings;
  const { text, isChanged } = changedSettings(root, client, true);
  const path = resolve(hooksBase(root, client), file);
  const isShared = await isTracked(root, path);
  const isOnlyOurs = changedSettings(root, client, false).isEmpty;
  const batch = new Batch(root).include(launcherBatch(root));
  if ('ownFiles' in settings) batch.include(ownFilesBatch(root, client, settings));
  else {
    if (isChanged) batch.replace(file, text);
    if (!isShared && (settings.isPersonal || isOnlyOurs)) batch.include(hideFromGit(root, [file]));
    else if (!settings.isPersonal) batch.include(stopHidingFromGit(root, [file]));
  }
  batch.commit();
  showEditedFiles(root);
  const lines = [
    `${isChanged ? 'Installed the hooks' : 'The hooks are already'} in ${path}.`,
    afterInstall,
    ...whatIsAllowed(root, client),
    ...(isShared
      ? [`Git tracks ${file}, and our entries name a path on this machine: leave them out of your commits.`]
      : []),
  ];
  return { isChanged, lines };
}

/** Makes the project's hooks reach a client that runs in `checkout`. Git does not see an empty folder. */
export function extendHooksTo(checkout: string, client: Client): void {
  const { settings } = ADAPTERS[client];
  if ('ownFiles' in settings) {
    if (changedSettings(checkout, client, true).isChanged) ownFilesBatch(checkout, client, settings).commit();
  } else if (settings.needsFolderInWorktree) {
    mkdirSync(join(checkout, dirname(settings.file)), { recursive: true });
  }
}

/** Takes them out again. A file that held nothing else goes too. */
export async function removeHooks(root: string, client: Client): Promise<string> {
  const { settings } = ADAPTERS[client];
  const { file } = settings;
  const { text, isChanged, isEmpty } = changedSettings(root, client, false);
  const path = resolve(hooksBase(root, client), file);
  if (!isChanged) return `popcorn has no hooks in ${path}.`;
  const removed = `Removed the hooks from ${path}.`;
  if ('ownFiles' in settings) {
    removeOwnFiles(root, client, settings);
    return removed;
  }
  const isNeedless = isEmpty && !(await isTracked(root, file));
  const batch = isNeedless ? new Batch(root).remove(file) : new Batch(root).replace(file, text);
  // The client may have saved the user's own choices there meanwhile, and those stay out of git.
  if (isNeedless || !settings.isPersonal) batch.include(stopHidingFromGit(root, [file]));
  batch.commit();
  if (isNeedless) removeEmptyFolders(root, [file]);
  return removed;
}
