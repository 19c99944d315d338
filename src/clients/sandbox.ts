import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** What a sandboxed command may do besides reading, and writing in its worktree. Paths are absolute. */
export interface Reach {
  readonly writable: readonly string[];
  readonly unwritable: readonly string[];
  readonly unreadable: readonly string[];
  /** The hosts that it may connect to. Null for all. */
  readonly hosts: readonly string[] | null;
}

/** The project's main worktree, and the one that agents work in. */
export interface Folders {
  readonly root: string;
  readonly folder: string;
}

export interface Command {
  readonly program: string;
  readonly args: readonly string[];
  /** A variable that is undefined here is removed. */
  readonly env?: Record<string, string | undefined>;
}

/** What an unattended agent may write besides its worktree, and may not write within it. */
export interface Bounds {
  readonly writable: readonly string[];
  /** What the team's clients would run outside their sandboxes. */
  readonly unwritable: readonly string[];
  /** A folder out of the agents' reach, for files that the arguments name. */
  readonly own: string;
}

/** For a client in popcorn's fence: the file that holds its agent's `Reach`. */
export const REACH_VARIABLE = 'POPCORN_REACH';
/** Set for a hook that the fence's shell has started, which shows that the client uses that shell. */
export const SHELL_VARIABLE = 'POPCORN_FENCE_SHELL';

/** How a client whose own sandbox cannot hold a team is made to run its commands in popcorn's fence. */
export interface FenceRoute {
  /** The variables with which it takes `shell` for bash, in commands and hooks alike. */
  readonly variables: (folders: Folders, shell: string) => Record<string, string>;
  /** Links to make in the worktree, each with its target. */
  readonly links?: () => Record<string, string>;
}

/** The sandbox in which a client runs its agent's commands. */
export interface ClientSandbox {
  /** For a client that needs a later version in a run than elsewhere. */
  readonly oldestVersion?: string;
  /** Whether the user's settings have it on. */
  readonly isOn: (folders: Folders) => boolean;
  /** Only the user's own file may widen it, since agents can write to the project's. */
  readonly reach: (folders: Folders) => Reach;
  /** In a worktree, the folders whose files the client runs outside the sandbox. */
  readonly settingsFolders: readonly string[];
  /** More that no agent of a run may write, given the folders that are opened to them. A missing one is made a folder. */
  readonly moreSettings?: (folders: Folders, writable: readonly string[]) => string[];
  /** Arguments with which the agent works inside it and the worktree, and is refused all else without a dialog. */
  readonly unattendedArgs: (folders: Folders, bounds: Bounds) => string[];
  /** Among the user's own arguments, one that would take the agent out of it. */
  readonly wayOut: RegExp;
  /** Where the user has denied what an unattended agent needs, in a sentence. */
  readonly denial?: (folders: Folders) => string | null;
  /** For a client that starts work while it asks for trust, and so must not be started without. */
  readonly isTrusted?: (folders: Folders) => boolean;
  /** For a client that lends its sandbox to other programs. It may keep files in `own`. */
  readonly lend?: (command: Command, reach: Reach, own: string) => Command;
  readonly fence?: FenceRoute;
}

/** A path of a client's settings, where `~` is the home folder. */
export function settingsPath(base: string, path: string): string {
  return /^~(\/|$)/.test(path) ? resolve(homedir(), `.${path.slice(1)}`) : resolve(base, path);
}
