import { isLive, readClientSession, readTie } from '../protocols/identity/client-sessions.ts';
import { callingAgent } from '../protocols/names.ts';
import { CLIENTS } from './client.ts';
import { EVENT_READERS } from './events.ts';

/**
 * Who is running this command. The client's session outranks `POPCORN_AGENT`, which on a shared
 * daemon and in a nested client is somebody else's.
 */
export function speakingAgent(root: string): string | null {
  const ties = CLIENTS.flatMap((client) => {
    const id = process.env[EVENT_READERS[client].sessionVariable] ?? '';
    return readTie(root, id) ?? [];
  });
  // A nested client of another make has its parent's variable beside its own.
  if (ties.length === 0) return callingAgent();
  return ties.some(({ agent }) => agent === null) ? null : (ties[0]?.agent ?? null);
}

/** Whether hooks will hand the agent its messages, which is surer than a command's stderr. */
export function hasLiveHooks(root: string, agent: string): boolean {
  const session = readClientSession(root, agent);
  return session !== null && isLive(session);
}
