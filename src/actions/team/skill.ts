import { join } from 'node:path';
import { lensFor, LENSES } from '../../briefs/lenses.ts';
import { LEAD_SKILL } from '../../briefs/workflow.ts';
import { ADAPTERS, type Client } from '../../clients/adapters.ts';
import type { TaughtFile } from '../../clients/skill-files.ts';
import { Batch } from '../../files/batch.ts';
import { exists } from '../../files/read.ts';
import { shellWord } from '../../platform/words.ts';
import { launcherBatch, launcherPath } from '../../protocols/launcher.ts';
import {
  hideFromGit,
  isOurs,
  removeEmptyFolders,
  sealed,
  showEditedFiles,
  stopHidingFromGit,
} from './installed-files.ts';

function filesFor(root: string, client: Client): TaughtFile[] {
  const { skill, agent } = ADAPTERS[client].skill;
  const agents = LENSES.flatMap(({ name, description, text }) => {
    const own = ADAPTERS.claude.skill.agent?.({ name, description, text });
    if (!agent || !own) return [];
    const isRedefined = !isOurs(root, own.path);
    return agent({
      name,
      description: `A teammate in a popcorn pairing session, and for nothing else. ${description}`,
      text: (isRedefined ? lensFor(root, name)?.text : null) ?? text,
    });
  });
  const fallback = `Where the shell finds no popcorn, run it as ${shellWord(launcherPath())}`;
  return [skill({ ...LEAD_SKILL, text: `${LEAD_SKILL.text}\n\n${fallback}` }), ...agents];
}

/** Teaches the client the lead's workflow and the roster. Gives what the user should know. */
export function installSkill(root: string, client: Client): string[] {
  const files = filesFor(root, client);
  const ours = files.filter(({ path }) => !exists(root, path) || isOurs(root, path));
  const paths = ours.map(({ path }) => path);
  const batch = new Batch(root).include(launcherBatch(root)).include(hideFromGit(root, paths));
  for (const { path, text } of ours) batch.replace(path, sealed(text));
  batch.commit();
  showEditedFiles(root);
  return [
    ...files.map((file) => `${ours.includes(file) ? 'Wrote' : 'Kept your own'} ${join(root, file.path)}`),
    `In a new session of ${ADAPTERS[client].title}, say "pair program on this". For the gates, also run: popcorn hooks install ${client}`,
  ];
}

export function removeSkill(root: string, client: Client): string[] {
  const paths = filesFor(root, client).map(({ path }) => path);
  const present = paths.filter((path) => exists(root, path));
  const ours = present.filter((path) => isOurs(root, path));
  const batch = new Batch(root);
  for (const path of ours) batch.remove(path);
  batch.include(stopHidingFromGit(root, paths)).commit();
  removeEmptyFolders(root, ours);
  if (present.length === 0) return [`popcorn has no skill for ${ADAPTERS[client].title} in ${root}.`];
  return present.map((path) => `${ours.includes(path) ? 'Removed' : 'Kept your own'} ${join(root, path)}`);
}
