import { homedir } from 'node:os';
import { join } from 'node:path';

export function geminiHome(): string {
  return join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
}

export function ownSettings(): string[] {
  return [join(geminiHome(), 'settings.json')];
}

/** Its files of settings. The first that has one decides. */
export function settingsOf(folder: string): string[] {
  return [join(folder, '.gemini/settings.json'), ...ownSettings()];
}

export function inExtension(path: string): string {
  return join(geminiHome(), 'extensions/popcorn', path);
}
