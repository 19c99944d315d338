import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The path of a file that ships with popcorn, whether it runs built or from source. */
export function packagePath(...parts: string[]): string {
  let folder = import.meta.dirname;
  while (!existsSync(join(folder, 'package.json')) && dirname(folder) !== folder) folder = dirname(folder);
  return join(folder, ...parts);
}

/** The built command, for wrappers and hooks that must find it without a PATH. */
export function commandPath(): string {
  return packagePath('dist', 'popcorn.cjs');
}
