import type { ClientSession } from '../protocols/identity/client-sessions.ts';
import { claudeWake } from './claude/wake.ts';
import type { Client } from './client.ts';
import { codexWake } from './codex/wake.ts';

/** A client's own way to start a turn from outside. */
export interface WakeRoute {
  /** Whether the client that has this command line runs `hook --wait` in the background, and wakes when that exits with 2. */
  runsWaitHook(commandLine: string): boolean;
  /** The command that starts a turn with `line` in the session, where the client has one. */
  wakeCommand(session: ClientSession, line: string): readonly string[] | null;
  /** Whether the client may have gone on to a fresh conversation without saying so. */
  mayBeCleared(root: string, session: ClientSession): boolean;
}

export const WAKE_ROUTES: Record<Client, WakeRoute> = { claude: claudeWake, codex: codexWake };
