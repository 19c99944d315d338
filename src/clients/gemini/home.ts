import { homedir } from 'node:os';
import { join } from 'node:path';

export function geminiHome(): string {
  return join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini');
}

function systemSettings(): string {
  const folder = process.platform === 'darwin' ? '/Library/Application Support/GeminiCli' : '/etc/gemini-cli';
  return process.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(folder, 'settings.json');
}

/** Those of its settings that no agent can write. */
export function ownSettings(): string[] {
  return [systemSettings(), join(geminiHome(), 'settings.json')];
}

/** Its files of settings. The first that has one decides. */
export function settingsOf(folder: string): string[] {
  return ownSettings().toSpliced(1, 0, join(folder, '.gemini/settings.json'));
}

export function inExtension(path: string): string {
  return join(geminiHome(), 'extensions/popcorn', path);
}
