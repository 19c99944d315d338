// What we put in a client's settings. Codex asks for trust again whenever an entry changes, so add
// events freely, but keep each entry byte for byte.

export interface HookGroup {
  readonly matcher?: string;
  readonly hooks: readonly object[];
}

export interface ClientSettings {
  /** The project's file that holds the hooks. */
  readonly file: string;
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
  /** What the user has to know once the hooks are in. */
  readonly afterInstall: string;
  /** A likely reason why installed hooks have never fired. */
  readonly whySilent: string | null;
}

export const SHARED_EVENTS = [
  'SessionStart',
  'SubagentStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
  'SessionEnd',
];

/** Codex allows these three seconds, and warns of any more. */
const BRIEF_EVENTS = ['SessionEnd', 'Interrupt'];

export function hookGroup(event: string, command: string, more: readonly object[] = []): HookGroup {
  const hooks = [{ type: 'command', command, timeout: BRIEF_EVENTS.includes(event) ? 3 : 10 }, ...more];
  return /ToolUse|Permission/.test(event) ? { matcher: '*', hooks } : { hooks };
}
