import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Batch } from '../files/batch.ts';
import { readText } from '../files/read.ts';
import { attempt } from '../platform/errors.ts';
import { commandPath } from '../platform/package.ts';
import { findProgram, isExecutable, PATH_SCRIPT, pathScript } from '../platform/programs.ts';
import { shellWords } from '../platform/shell-words.ts';
import { stateFolder } from '../platform/user-folders.ts';
import { shellWord, shortHash } from '../platform/words.ts';

// Small scripts stand between the clients and popcorn. They lie in the user's state folder, where
// no agent can overwrite them, and keep their paths when Node or popcorn moves.

/** The commands that agents may run without asking. None of them runs another program of an agent's choosing. */
export const AGENT_COMMANDS = ['pair', 'session', 'agent', 'comms post', 'comms inbox', 'comms grill'];

/** What their launcher runs. The rest of `comms` commits and pushes, so a client still asks about it. */
const LAUNCHED_COMMANDS = ['pair', 'session', 'agent', 'comms'];

/** Runs popcorn, wherever it is. Hooks go through it. */
export function launcherPath(): string {
  return join(stateFolder(), 'bin', 'popcorn');
}

/** Where we keep what starts one project's agents. */
export function launchFolder(root: string): string {
  const name = basename(root).replace(/[^\w.-]/g, '_');
  return join(stateFolder(), 'launch', `${name.slice(0, 24)}-${shortHash(root)}`);
}

/** Runs the agents' commands for one project, from any folder. */
export function agentLauncherPath(root: string): string {
  return join(launchFolder(root), 'popcorn');
}

/** Its only program is `pair`. It is on the PATH of the agents that popcorn starts. */
export function pairFolder(root: string): string {
  return join(launchFolder(root), 'bin');
}

export function hasPairOnPath(root: string): boolean {
  return findProgram('pair') === join(pairFolder(root), 'pair');
}

/** What an agent types for `popcorn` before one of LAUNCHED_COMMANDS. */
export function popcornCommand(root: string): string {
  const launcher = agentLauncherPath(root);
  return existsSync(launcher) ? shellWord(launcher) : 'popcorn';
}

const LAUNCHER = /'[^'\n]*\/popcorn\/launch\/[^/']+\/popcorn'|\S*\/popcorn\/launch\/[^/\s]+\/popcorn(?=\s)/g;

/** For a label, which a launcher's path would fill. Never for what is to be run or allowed. */
export function withoutLauncher(text: string): string {
  return text.includes('/launch/') ? text.slice(0, 20_000).replace(LAUNCHER, 'popcorn') : text;
}

function launcherText(): string {
  // A package manager keeps the link on the PATH, and removes the versioned folder behind it.
  const nodes = new Set([process.execPath, findProgram('node') ?? process.execPath]);
  // A client may run commands in a login shell, which has a PATH of its own.
  const folders = new Set(['popcorn', 'node'].flatMap((name) => findProgram(name) ?? []).map(dirname));
  return `#!/bin/sh
# Written by popcorn. To point it at another copy, run: popcorn hooks install CLIENT
popcorn=${shellWord(commandPath())}
for node in ${[...nodes].map(shellWord).join(' ')} node; do
  [ -f "$popcorn" ] && command -v "$node" >/dev/null && exec "$node" "$popcorn" "$@"
done
PATH=${['${PATH:-/bin}', ...[...folders].map(shellWord)].join(':')}
other=$(command -v popcorn) && ! [ "$other" -ef ${shellWord(launcherPath())} ] && exec "$other" "$@"
[ -f "$popcorn" ] && gone=Node || gone=$popcorn
echo "popcorn cannot start, because $gone is gone. Install it again, then run: popcorn doctor --fix" >&2
exit 1
`;
}

function agentLauncherText(root: string): string {
  return `#!/bin/sh
# Written by popcorn. Agents may run this without asking, so it runs only their commands, in one project.
refuse() {
  echo "popcorn: this launcher runs only ${LAUNCHED_COMMANDS.join(', ')}, and takes no --dir." >&2
  exit 2
}
case $1 in ${LAUNCHED_COMMANDS.join('|')}) ;; *) refuse ;; esac
for word; do case $word in --dir | --dir=*) refuse ;; esac; done
set -- --dir ${shellWord(root)} "$@"
. ${shellWord(launcherPath())}
`;
}

function pairText(root: string): string {
  return `#!/bin/sh
# Written by popcorn.
set -- --dir ${shellWord(root)} pair "$@"
. ${shellWord(launcherPath())}
`;
}

/** The writes of the launchers, which point at the popcorn that is running. */
export function launcherBatch(root: string): Batch {
  return new Batch('/')
    .replace(launcherPath(), launcherText(), 0o755)
    .replace(join(pairFolder(root), PATH_SCRIPT), pathScript(pairFolder(root)))
    .replace(join(pairFolder(root), 'pair'), pairText(root), 0o755)
    .replace(agentLauncherPath(root), agentLauncherText(root), 0o755);
}

function readLauncher(path: string): { copy: string; nodes: string[] } | null {
  const text = attempt(() => readText('/', path)) ?? '';
  const [, copy, nodes] = /^popcorn=(.+)\nfor node in (.+) node; do$/m.exec(text) ?? [];
  if (copy === undefined || nodes === undefined || !text.endsWith('\nexit 1\n')) return null;
  return { copy: shellWords(copy).join(' '), nodes: shellWords(nodes) };
}

/** The copy of popcorn that the launcher tries first. */
export function launchedCopy(): string | null {
  return readLauncher(launcherPath())?.copy ?? null;
}

/** Why the launcher at `path` would find nothing to run, or null. */
export function launcherFault(path: string): string | null {
  const launcher = readLauncher(path);
  if (launcher === null) return path === launcherPath() ? `${path} has been overwritten` : null;
  const other = findProgram('popcorn');
  if (other !== null && realpathSync.native(other) !== realpathSync.native(path)) return null;
  if (!existsSync(launcher.copy)) return `${launcher.copy} is gone`;
  return launcher.nodes.some(isExecutable) || findProgram('node') !== null ? null : 'Node is gone';
}
