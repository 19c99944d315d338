import { findProgram } from '../platform/programs.ts';
import { claudeLaunch } from './claude/launch.ts';
import { CLIENTS, type Client } from './client.ts';
import { codexLaunch } from './codex/launch.ts';
import type { ClientLaunch } from './launch-options.ts';

export const LAUNCH: Record<Client, ClientLaunch> = { claude: claudeLaunch, codex: codexLaunch };

/** Those on the PATH. */
export function clientsFound(): Client[] {
  return CLIENTS.filter((client) => findProgram(client) !== null);
}
