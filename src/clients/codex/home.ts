import { homedir } from 'node:os';
import { join } from 'node:path';
import { readText } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';

/** Where Codex keeps the user's own settings. */
export function codexHome(): string {
  return process.env.CODEX_HOME || join(homedir(), '.codex');
}

/** The project's config, and then the user's. The first that has a setting decides. */
export function configsOf(folder: string): { path: string; text: string }[] {
  return [join(folder, '.codex'), codexHome()].map((home) => {
    const path = join(home, 'config.toml');
    return { path, text: attempt(() => readText('/', path)) ?? '' };
  });
}
