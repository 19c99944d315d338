import { homedir } from 'node:os';
import { join } from 'node:path';

export function geminiHome(): string {
  return join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
}

/** Its files of settings. The first that has one decides. */
export function settingsOf(folder: string): string[] {
  return [join(folder, '.gemini'), geminiHome()].map((home) => join(home, 'settings.json'));
}
