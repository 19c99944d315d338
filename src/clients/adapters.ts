import { findProgram } from '../platform/programs.ts';
import { CLIENTS, type Client } from '../protocols/identity/client-names.ts';
import type { Adapter } from './adapter.ts';
import { claude } from './claude/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { gemini } from './gemini/index.ts';
import { opencode } from './opencode/index.ts';

export { CLIENTS, type Client };

export const ADAPTERS: Record<Client, Adapter> = { claude, codex, opencode, copilot, gemini };

/** Those on the PATH. */
export function clientsFound(): Client[] {
  return CLIENTS.filter((client) => findProgram(client) !== null);
}
