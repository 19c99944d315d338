import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt } from '../../../platform/errors.ts';
import { exists, readText } from '../../../files/read.ts';
import { commandPath } from '../../../platform/package.ts';
import { FLAT_TEAM, teamFolder } from '../../../platform/project.ts';
import { shellWord } from '../../../platform/words.ts';
import { agentLauncherPath } from '../../launcher.ts';

const WRAPPER_MARK = '# Written by popcorn init. If it gets overwritten, run: popcorn doctor --fix';

/**
 * The script that agents call. It takes its project and team from where it lies, so it survives a
 * move, and it falls back on the PATH when the package has gone, as npx's copy may.
 */
export function wrapperText(team: string): string {
  const [up, name] = team === FLAT_TEAM ? ['..', '.'] : ['../..', '"${here##*/}"'];
  return `#!/bin/sh
${WRAPPER_MARK}
case $0 in */*) here=\${0%/*} ;; *) here=. ;; esac
here=$(CDPATH= cd -P -- "$here" && pwd) || exit 1
set -- session --dir "$here/${up}" --team ${name} "$@"
node=${shellWord(process.execPath)}
popcorn=${shellWord(commandPath())}
[ -x "$node" ] || node=node
[ -f "$popcorn" ] && exec "$node" "$popcorn" "$@"
[ -x "$here/${up}/node_modules/.bin/popcorn" ] && exec "$here/${up}/node_modules/.bin/popcorn" "$@"
command -v popcorn >/dev/null && exec popcorn "$@"
echo "popcorn is no longer at $popcorn. Install it again, then run: popcorn doctor --fix" >&2
exit 1
`;
}

/** What an agent types before a subcommand of `session`. It works from any folder. */
export function sessionCommand({ root, team }: { root: string; team: string }): string {
  const launcher = agentLauncherPath(root);
  return existsSync(launcher)
    ? `${shellWord(launcher)} session --team ${shellWord(team)}`
    : shellWord(join(root, teamFolder(team), 'session'));
}

/** What keeps agents from using the wrapper at `path`, or null. One for the reference script is left alone while it works. */
export function wrapperFault(root: string, path: string): string | null {
  if (!exists(root, path)) return 'is missing';
  const text = attempt(() => readText(root, path)) ?? '';
  const isOurs = text.includes(WRAPPER_MARK) && text.endsWith('\nexit 1\n');
  const script = /^exec (?:bash )?"?(.*\/session)"? "\$@"\s*$/m.exec(text)?.[1];
  if (!text.startsWith('#!') || (!isOurs && script === undefined)) return 'has been overwritten';
  if ((statSync(join(root, path)).mode & 0o100) === 0) return 'is not executable';
  if (script !== undefined) {
    // Only a shell could say where a path with a variable in it leads.
    const isKnown = !/[$`~]/.test(script);
    return isKnown && !existsSync(resolve(root, script)) ? 'calls a script that is gone' : null;
  }
  const command = /^popcorn='?(.*?)'?$/m.exec(text)?.[1]?.replaceAll(`'\\''`, "'");
  return existsSync(command ?? '') ? null : 'calls a copy of popcorn that is gone';
}
