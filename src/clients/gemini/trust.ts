import { dirname, join } from 'node:path';
import { isInside, realPathSoFar } from '../../platform/folders.ts';
import { jsonIn, settingIn } from '../user-settings.ts';
import { geminiHome, ownSettings } from './home.ts';

/** Whether the user trusts a folder. Undefined where Gemini would ask. */
export function trustOf(folder: string): boolean | undefined {
  const { GEMINI_CLI_TRUST_WORKSPACE: chosen, GEMINI_CLI_TRUSTED_FOLDERS_PATH: file } = process.env;
  if (chosen === 'true' || chosen === 'false') return chosen === 'true';
  if (settingIn(ownSettings(), 'security.folderTrust.enabled')?.value === false) return true;
  const covers = ([path, level]: [string, unknown]): boolean =>
    isInside(realPathSoFar(level === 'TRUST_PARENT' ? dirname(path) : path), realPathSoFar(folder));
  const [longest] = Object.entries(jsonIn(file || join(geminiHome(), 'trustedFolders.json')) ?? {})
    .filter(covers)
    .sort(([a], [b]) => b.length - a.length);
  return longest && String(longest[1]).startsWith('TRUST_');
}
