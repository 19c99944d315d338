import { symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { ADAPTERS, type Client } from '../../clients/adapters.ts';
import { neverFailing } from '../../clients/command-hooks.ts';
import {
  REACH_VARIABLE,
  SHELL_VARIABLE,
  type Bounds,
  type ClientSandbox,
  type Folders,
  type Reach,
} from '../../clients/sandbox.ts';
import { hookCommand } from '../../clients/settings-file.ts';
import { Batch } from '../../files/batch.ts';
import { exists } from '../../files/read.ts';
import { Refusal } from '../../platform/errors.ts';
import { isInside } from '../../platform/folders.ts';
import { findProgram } from '../../platform/programs.ts';
import { jsonText } from '../../platform/validate.ts';
import { shellWord } from '../../platform/words.ts';
import { agentKey } from '../../protocols/names.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { teamStateFolder } from '../../protocols/pairing/worktree.ts';
import { inFence, jointReach, protectable, settingsIn } from '../fence.ts';
import { hideFromGit } from './installed-files.ts';
import { readLineup, type LineupAgent } from './lineup.ts';

// What holds an agent that nobody watches: its client's sandbox, or else popcorn's fence.

export interface Confinement {
  readonly args: readonly string[];
  readonly variables: Record<string, string>;
}

function agentReach(sandbox: ClientSandbox, folders: Folders, { writable, unwritable }: Bounds): Reach {
  const reach = jointReach([sandbox], folders);
  const closed = reach.unwritable.filter((path) => !writable.some((opened) => isInside(path, opened)));
  return { ...reach, writable: [...reach.writable, ...writable], unwritable: [...closed, ...unwritable] };
}

/** It stands in for bash, so that the client still judges each command's own words by the user's rules. */
function shellText(client: Client, reach: Reach, shell: string, variables: Record<string, string>): string {
  const bash = findProgram('bash') ?? '/bin/bash';
  const { program, args } = inFence(reach, { program: bash, args: [] });
  const entry = shellWord(dirname(shell) + delimiter);
  // A client may pass on only the variables that it knows, as Gemini does in GitHub Actions.
  const exported = Object.entries(variables).map(([name, value]) => `${name}=${shellWord(value)}`);
  return `#!/bin/sh
# Written by popcorn. It runs an agent's commands in the fence, and popcorn's own hook outside it.
case $PATH in *${entry}*)
  # A version manager starts the client through a bash script.
  case $1 in /*) exec ${shellWord(bash)} "$@" ;; esac
  PATH=\${PATH%%${entry}*}\${PATH#*${entry}}
esac
export ${exported.join(' ')}
for line; do :; done
if [ "$line" = ${shellWord(neverFailing(hookCommand(client)))} ]; then
  ${SHELL_VARIABLE}=1 exec ${shellWord(bash)} "$@"
fi
exec ${[program, ...args].map(shellWord).join(' ')} "$@"
`;
}

function makeLinks(folder: string, links: Record<string, string>): void {
  for (const [path, target] of Object.entries(links)) {
    if (exists(folder, path)) continue;
    hideFromGit(folder, [path]).commit();
    symlinkSync(target, join(folder, path));
  }
}

/** Prepares the start of an unattended agent, which may also write in `writable`. */
export function confine(
  place: Team & Folders,
  { name, client }: LineupAgent,
  writable: readonly string[],
): Confinement {
  const { sandbox, title } = ADAPTERS[client];
  if (!sandbox) throw new Refusal(`Nobody watches team ${place.team}, and ${title} has no sandbox.`);
  const all = (readLineup(place)?.agents ?? []).flatMap((agent) => ADAPTERS[agent.client].sandbox ?? []);
  const unwritable = protectable([
    // Each client protects its own folders.
    ...settingsIn(
      place.folder,
      all.filter((each) => each !== sandbox),
    ),
    ...all.flatMap(({ moreSettings }) => moreSettings?.(place, writable) ?? []),
  ]);
  const own = join(teamStateFolder(place), 'fences', agentKey(name));
  const bounds = { writable, unwritable, own };
  const args = sandbox.unattendedArgs(place, bounds);
  if (!sandbox.fence) return { args, variables: {} };

  const reach = agentReach(sandbox, place, bounds);
  const shell = join(own, 'bin', 'bash');
  const reachFile = join(own, 'reach.json');
  const ours = { [REACH_VARIABLE]: reachFile, POPCORN_AGENT: name, POPCORN_TEAM: place.team };
  new Batch('/')
    .replace(reachFile, jsonText(reach))
    .replace(shell, shellText(client, reach, shell, ours), 0o755)
    .commit();
  makeLinks(place.folder, sandbox.fence.links?.() ?? {});
  return { args, variables: { ...sandbox.fence.variables(place, shell), ...ours } };
}
