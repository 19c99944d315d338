import { homedir } from 'node:os';
import { join } from 'node:path';
import { worktreeTop } from '../../platform/repository.ts';

export function copilotHome(): string {
  return process.env.COPILOT_HOME || join(homedir(), '.copilot');
}

export function ownSettings(): string[] {
  return ['settings.json', 'config.json'].map((name) => join(copilotHome(), name));
}

/** Its files of settings. The first that has one decides. */
export function settingsOf(root: string): string[] {
  const inProject = ['settings.local.json', 'settings.json'].map((name) =>
    join(worktreeTop(root) ?? root, '.github/copilot', name),
  );
  return [...inProject, ...ownSettings()];
}
