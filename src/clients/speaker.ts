import { isLive, readClientSession, readBinding } from '../protocols/identity/client-sessions.ts';
import { callingAgent } from '../protocols/names.ts';
import { ADAPTERS, CLIENTS } from './adapters.ts';

/**
 * Who is running this command. The client's session outranks `POPCORN_AGENT`, which on a shared
 * daemon and in a nested client is somebody else's.
 */
export function speakingAgent(root: string): string | null {
  const bindings = CLIENTS.flatMap((client) => {
    const id = process.env[ADAPTERS[client].process.sessionVariable] ?? '';
    return readBinding(root, id) ?? [];
  });
  // A nested client of another make has its parent's variable beside its own.
  if (bindings.length === 0) return callingAgent();
  return bindings.some(({ agent }) => agent === null) ? null : (bindings[0]?.agent ?? null);
}

/** Whether hooks will hand the agent its messages, which is surer than a command's stderr. */
export function hasLiveHooks(root: string, agent: string): boolean {
  const session = readClientSession(root, agent);
  return session !== null && isLive(session);
}
