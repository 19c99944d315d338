import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { ADAPTERS, clientsFound } from '../clients/adapters.ts';
import type { ClientSandbox, Command, Folders, Reach } from '../clients/sandbox.ts';
import { namesIn } from '../files/read.ts';
import { Refusal } from '../platform/errors.ts';
import { isFolder, isInside } from '../platform/folders.ts';
import { unique } from '../platform/lists.ts';
import { packagePath } from '../platform/package.ts';
import type { Invocation } from '../platform/program.ts';
import { findProgram } from '../platform/programs.ts';
import { SESSIONS_FOLDER } from '../platform/project.ts';
import { configFolder, stateFolder } from '../platform/user-folders.ts';
import { listed } from '../platform/words.ts';
import { launchFolder } from '../protocols/launcher.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { readLineup } from './team/lineup.ts';

// Checks run code that agents wrote. Unfenced, they would be a way out of the agents' sandboxes.

/** In a worktree, what other programs run or believe. */
const PROTECTED = ['.git', SESSIONS_FOLDER, '.agents', '.claude', '.codex', '.mcp.json'];

/** Nothing that we can trust names the clients of a team that was started by hand, so all count. */
function sandboxesOf(team: Team, folders: Folders): ClientSandbox[] {
  const lineup = readLineup(team);
  const clients = unique(lineup?.agents.map(({ client }) => client) ?? clientsFound());
  return clients
    .flatMap((client) => ADAPTERS[client].sandbox ?? [])
    .filter((sandbox) => lineup?.isUnattended === true || sandbox.isOn(folders));
}

/** A path that is missing cannot be protected, so it is made a folder. Git does not see an empty one. */
export function protectable(paths: readonly string[]): string[] {
  for (const path of paths) if (!existsSync(path)) mkdirSync(path);
  return unique(paths);
}

export function settingsIn(folder: string, sandboxes: readonly ClientSandbox[]): string[] {
  return sandboxes.flatMap(({ settingsFolders }) => settingsFolders.map((name) => join(folder, name)));
}

/** What any of the agents may do, short of what any of them is denied. */
export function jointReach(sandboxes: readonly ClientSandbox[], folders: Folders): Reach {
  const { root, folder } = folders;
  const reaches = sandboxes.map((sandbox) => sandbox.reach(folders));
  const settings = protectable(settingsIn(folder, sandboxes));
  // These may lie in a temporary folder that agents can write to. A team's worktree lies among them.
  const inState = namesIn(stateFolder(), '.').map((name) => join(stateFolder(), name));
  const ours = [...inState, configFolder()].filter((path) => !isInside(path, folder) && isFolder(path));
  const inProject = unique([root, folder]).flatMap((each) => PROTECTED.map((name) => join(each, name)));
  const unwritable = unique([
    ...ours,
    ...inProject,
    ...settings,
    ...reaches.flatMap((reach) => reach.unwritable),
  ]);
  return {
    writable: unique([folder, ...reaches.flatMap(({ writable }) => writable)]),
    unwritable: unwritable.filter((path) => existsSync(path)),
    unreadable: reaches.flatMap(({ unreadable }) => unreadable),
    hosts: reaches.some(({ hosts }) => hosts === null) ? null : reaches.flatMap(({ hosts }) => hosts ?? []),
  };
}

/** The programs that Anthropic's sandbox needs here and lacks, by the names of their packages. */
export function missingForSandbox(): string[] {
  if (process.platform !== 'linux') return [];
  const needed = Object.entries({ bwrap: 'bubblewrap', socat: 'socat' });
  return needed.flatMap(([program, name]) => (findProgram(program) === null ? name : []));
}

export function inFence(reach: Reach, { program, args }: Command): Command {
  const fence = [packagePath('dist', 'fence.cjs'), JSON.stringify(reach)];
  return { program: process.execPath, args: [...fence, program, ...args] };
}

/**
 * The invocation, which runs in the team's worktree, held to what the team's agents may do. It stays
 * as it is when none of them is sandboxed.
 */
export function fenced(team: Team, invocation: Invocation): Invocation {
  const sandboxes = sandboxesOf(team, { root: team.root, folder: invocation.cwd });
  return sandboxes.length === 0 ? invocation : fencedBy(sandboxes, team.root, invocation);
}

export function fencedBy(
  sandboxes: readonly ClientSandbox[],
  root: string,
  invocation: Invocation,
): Invocation {
  const { program, args, cwd } = invocation;
  const reach = jointReach(sandboxes, { root, folder: cwd });
  const missing = missingForSandbox();
  if (missing.length === 0) {
    return { ...invocation, ...inFence(reach, { program, args }) };
  }
  const lend = sandboxes.find((sandbox) => sandbox.lend)?.lend;
  if (!lend) {
    throw new Refusal(`The agents are sandboxed, so their checks must be too. Install ${listed(missing)}.`);
  }
  const own = join(launchFolder(root), 'fences', basename(cwd));
  return { ...invocation, ...lend(invocation, { ...reach, writable: [...reach.writable, tmpdir()] }, own) };
}
