import type { ClientSession } from '../protocols/identity/client-sessions.ts';
import type { Conversation } from '../protocols/presence/presence.ts';
import type { Mark } from '../protocols/presence/tally.ts';
import type { HookGroup } from './command-hooks.ts';
import type { Answer, HookEvent, Output } from './event.ts';
import type { ClientSandbox } from './sandbox.ts';
import type { Box, Row } from './screen-rows.ts';
import type { ClientSkill } from './skill-files.ts';

/** All that differs between clients. Its program is named as the client is. */
export interface Adapter {
  /** What its makers call it. */
  readonly title: string;
  readonly npmPackage: string;
  /** The oldest version with which the client suite's story has passed. */
  readonly oldestVersion: string;
  /** What it cannot do that a lead would expect, given its version where that is known. Each follows its title. */
  readonly limits: (isBefore: (version: string) => boolean) => string[];
  readonly launch: ClientLaunch;
  readonly process: ClientProcesses;
  readonly settings: ClientSettings;
  readonly hooks: ClientHooks;
  readonly wake: WakeRoute;
  readonly screen: ScreenMarks;
  readonly usage: UsageReader;
  readonly skill: ClientSkill;
  /** A client without one cannot work unattended. */
  readonly sandbox?: ClientSandbox;
}

export interface LaunchOptions {
  /** Where the agent works. */
  readonly folder: string;
  readonly model: string | null;
  /** The conversation to go on with; null for a new one. */
  readonly sessionId: string | null;
  /** Folders that the protocols' commands write in, and that a sandbox would otherwise keep them from. */
  readonly writable: readonly string[];
  /** The user's own flags, which come after ours. */
  readonly extraArgs: readonly string[];
  /** Where nobody is there to answer a dialog, its sandbox's `unattendedArgs`, which open `writable` too. */
  readonly sandboxArgs?: readonly string[];
}

/** How a client is started for an agent. Nothing here may loosen its permission checks or its sandbox. */
export interface ClientLaunch {
  /** All arguments but the last, which is the first prompt. */
  readonly args: (options: LaunchOptions) => string[];
  /**
   * For a client that takes no prompt when it resumes, and is woken for it instead. Prepares the
   * conversation, and gives the variables to start it with.
   */
  readonly resumeUnprompted?: (session: ClientSession) => Record<string, string>;
  /** Chooses the folder that holds its sign-in and its conversations. */
  readonly homeVariable: string;
}

/** How its processes are told apart. */
export interface ClientProcesses {
  /** The variable in which an agent's commands find the ID of their session. */
  readonly sessionVariable?: string;
  /** What it sets for the commands that it runs. A client that inherited these would take itself for a child. */
  readonly childVariables: RegExp;
  /** Whether the client with this command line ends with its turn. */
  readonly isHeadless: (commandLine: string) => boolean;
  /** Whether that process may serve several sessions, all with the variables of the first. */
  readonly isShared?: (commandLine: string) => boolean;
  /** Whether a command line is that of the teammate `name`, as the client itself starts one in a pane. */
  readonly isTeammate?: (commandLine: string, name: string) => boolean;
}

interface HookFile {
  /** The file that holds the hooks: the project's, or one of the user's own where its path is absolute. */
  readonly file: string;
  /** The setting, in whichever of its files, that keeps the client from running our hooks. */
  readonly switchedOff?: (root: string) => { path: string; setting: string } | null;
  /** What the user has to know once the hooks are in. */
  readonly afterInstall: string;
  /** A likely reason why installed hooks have never fired. */
  readonly whySilent: string | null;
}

/** Settings in Claude Code's shape, in which our entries stand among the user's. */
export interface SharedSettings extends HookFile {
  /** It is one user's own, so git should ignore it whoever made it. */
  readonly isPersonal: boolean;
  /** The client reads it from a linked worktree only where that has a folder of the same name as the file's. */
  readonly needsFolderInWorktree: boolean;
  /** The other files from which the client reads hooks in this project. */
  readonly otherFiles: (root: string) => string[];
  /** Our entry for each event, given the command that answers it. */
  readonly hooks: (command: string) => Record<string, HookGroup>;
  /** The rules that let an agent run `commands` without asking. None for a client that does not ask. */
  readonly allowRules: (commands: readonly string[]) => string[];
}

/** Files that are wholly ours. Those of a project lie at the top of its repository. */
export interface OwnSettings extends HookFile {
  /** The text of `file` and of any that it needs beside it, by path, given the command that answers events. */
  readonly ownFiles: (command: string) => Record<string, string>;
}

export type ClientSettings = SharedSettings | OwnSettings;

export interface ClientHooks {
  /** Null for a payload that says nothing to us. */
  readonly read: (payload: unknown) => HookEvent | null;
  readonly write: (event: HookEvent, answer: Answer) => Output;
  /** The client cuts a longer answer, or moves it to a file. */
  readonly replyRoom: number;
  /**
   * For a client that sends its first prompt while it asks for trust, and again in a new conversation once it has
   * that. The first is held back, or news would go to a conversation that is about to be dropped.
   */
  readonly mayAskForTrust?: (folder: string) => boolean;
  /** A variable of another client's that it sets for hooks, with another meaning. */
  readonly falseVariable?: string;
  /** For a client that runs other clients' hooks too: whether a payload sent to one of those is its own. */
  readonly isSender?: (payload: unknown) => boolean;
}

/** A client's own ways to start a turn from outside. With none, popcorn types into its pane. */
export interface WakeRoute {
  /** It runs `hook --wait` in the background, and wakes when that exits with 2. */
  readonly runsWaitHook?: true;
  /** The command that starts a turn with `line` in the session. */
  readonly command?: (session: ClientSession, line: string) => readonly string[] | null;
  /** Whether the client may have gone on to a fresh conversation without saying so. */
  readonly mayBeCleared?: (root: string, session: ClientSession) => boolean;
}

/** A client's permission dialog, as far as its pane has room for it. */
export interface Dialog {
  /** Its words without the choices. While these stay the same, it is the same dialog. */
  readonly text: string;
  /** The command as it is drawn, and which end of it is out of sight. Null for anything but a command. */
  readonly command: { readonly text: string; readonly hidden: 'start' | 'end' | null } | null;
  /** The tmux key that allows it this once. Null when no choice is recognised as exactly that. */
  readonly allowKey: string | null;
  readonly denyKey: string;
}

/** How one client's screen is recognised. */
export interface ScreenMarks {
  /** Its input box, or null on a screen that is not this client's. */
  readonly findBox: (rows: readonly Row[], cursorRow: number | null) => Box | null;
  /** A line that is sent while it works waits for the turn to end. */
  readonly queuesInput: boolean;
  /** On a busy machine it takes an Enter after a paste for a line break, and needs another. */
  readonly mayDropEnter?: true;
  /** What a long paste is shown as. */
  readonly foldedPaste: RegExp;
  /** In the middle of a turn it may stop at a framed dialog, as for a usage limit, of which no hook tells. */
  readonly hasUnreportedDialogs?: true;
  /** Esc before the model's first word takes the prompt back, and leaves no trace but on the screen. */
  readonly withdrawsPrompt?: true;
  readonly trustDialog?: RegExp;
  readonly permissionDialog: RegExp;
  /** The start of a row that begins an entry of the conversation. */
  readonly entry: RegExp;
  /** An entry that says that the turn failed. Its first group is the reason. */
  readonly failure?: RegExp;
  readonly interruption?: RegExp;
  /** Given the last entry and the rows below the box. */
  readonly isWorking: (lastEntries: string, footer: string) => boolean;
  /** Given the rows of a screen that shows a permission dialog. */
  readonly readDialog: (rows: readonly Row[]) => Dialog | null;
}

/** What a client says of itself, apart from its hook events. */
export interface OwnStatus {
  readonly state: 'working' | 'resting' | 'asking';
  readonly reason: string;
  readonly at: number;
  readonly what: string;
}

export type Transcribed = Pick<Conversation, 'session' | 'subagent' | 'transcript'>;

/** How a client's transcripts are found and read. They are JSON lines, in formats that nobody promises. */
export interface UsageReader {
  /** The transcript of the agent's own conversation. */
  ownTranscript(conversation: Transcribed): string | null;
  /** Those of the subagents that it has started, where they can be listed. */
  helperTranscripts(conversation: Conversation): { subagent: string; path: string }[];
  /** Picks the lines that are worth parsing. */
  readonly wanted: RegExp;
  /** A line that is not understood leaves the mark as it was. `origin` is the transcript that this may be a fork of. */
  read(mark: Mark, line: unknown, origin: () => Buffer): Mark;
  /** For a client that keeps a status. `pid` is its process, where that is known. */
  ownStatus?(conversation: Conversation, pid: number | null): OwnStatus | null;
}
