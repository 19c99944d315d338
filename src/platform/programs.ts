import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { attempt } from './errors.ts';
import { shellWord } from './words.ts';

export function isExecutable(path: string): boolean {
  return (
    attempt(() => {
      accessSync(path, constants.X_OK);
      return statSync(path).isFile();
    }) ?? false
  );
}

/** Where the PATH has a program. Relative entries are skipped, since they could lead into a project. */
export function findProgram(name: string): string | null {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find(isExecutable) ?? null;
}

// Codex runs commands in a login shell, and Debian's /etc/profile gives that a PATH of its own. After the
// profiles, bash reads the file that BASH_ENV names.

export const PATH_SCRIPT = '.bash_env';

/** The text of `PATH_SCRIPT` in `folder`. It also reads the file that the user's own BASH_ENV named. */
export function pathScript(folder: string): string {
  const word = shellWord(folder);
  return `case :$PATH: in *:${word}:*) ;; *) PATH=${word}:$PATH ;; esac
if [ -n "\${POPCORN_BASH_ENV-}" ] && [ "$POPCORN_BASH_ENV" != "$BASH_ENV" ]; then . "$POPCORN_BASH_ENV"; fi
`;
}

/** The shell command that puts `folder` first on the PATH, and keeps it there in a login shell. */
export function onPath(folder: string): string {
  const script = shellWord(join(folder, PATH_SCRIPT));
  return `export PATH=${shellWord(folder)}:"$PATH" POPCORN_BASH_ENV="\${POPCORN_BASH_ENV-\${BASH_ENV-}}" BASH_ENV=${script}`;
}
