import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { CLIENT_TITLES, type Client } from '../../clients/client.ts';
import { allowRules, changedSettings } from '../../clients/settings-file.ts';
import { SETTINGS } from '../../clients/settings.ts';
import { Batch } from '../../files/batch.ts';
import { attempt, messageOf } from '../../platform/errors.ts';
import { isInside } from '../../platform/folders.ts';
import { tryGit } from '../../platform/git.ts';
import { commandPath } from '../../platform/package.ts';
import { listed } from '../../platform/words.ts';
import { AGENT_COMMANDS, agentLauncherPath, launcherBatch } from '../../protocols/launcher.ts';
import { hideFromGit, stopHidingFromGit } from './git-exclude.ts';

async function isTracked(root: string, path: string): Promise<boolean> {
  const listing = await tryGit(root, ['ls-files', '--error-unmatch', '--', path]).catch(() => null);
  return listing?.ok ?? false;
}

/** Gives a notice when the file shows in `git status` all the same. */
async function keepOutOfGit(root: string, client: Client): Promise<string[]> {
  const { file, isPersonal } = SETTINGS[client];
  if (await isTracked(root, file)) {
    return [
      `Git tracks ${file}, and the new entries name a path on this machine: leave them out of your commits.`,
    ];
  }
  try {
    if (isPersonal || changedSettings(root, client, false).isEmpty) hideFromGit(root, [file]);
    return [];
  } catch (error) {
    return [`${file} could not be hidden from git. ${messageOf(error)}`];
  }
}

function whatIsAllowed(root: string, client: Client): string[] {
  if (allowRules(root, client).length === 0) return [];
  const launcher = agentLauncherPath(root);
  const exposed = [launcher, commandPath()].filter((path) => isInside(root, path));
  return [
    `${CLIENT_TITLES[client]} may now run ${listed(AGENT_COMMANDS)} without asking, through ${launcher}.`,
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
  const { file, afterInstall } = SETTINGS[client];
  const { text, isChanged } = changedSettings(root, client, true);
  const batch = new Batch(root).include(launcherBatch(root));
  if (isChanged) batch.replace(file, text);
  batch.commit();
  const lines = [
    `${isChanged ? 'Installed the hooks' : 'The hooks are already'} in ${join(root, file)}.`,
    afterInstall,
    ...whatIsAllowed(root, client),
    ...(await keepOutOfGit(root, client)),
  ];
  return { isChanged, lines };
}

/** Takes them out again. A file that held nothing else goes too. */
export async function removeHooks(root: string, client: Client): Promise<string> {
  const { file } = SETTINGS[client];
  const path = join(root, file);
  const { text, isChanged, isEmpty } = changedSettings(root, client, false);
  if (!isChanged) return `popcorn has no hooks in ${path}.`;
  if (isEmpty && !(await isTracked(root, file))) {
    new Batch(root).remove(file).commit();
    attempt(() => rmdirSync(dirname(path)));
  } else {
    new Batch(root).replace(file, text).commit();
  }
  attempt(() => stopHidingFromGit(root, [file]));
  return `Removed the hooks from ${path}.`;
}
