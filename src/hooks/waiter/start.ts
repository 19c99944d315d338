import { ADAPTERS } from '../../clients/adapters.ts';
import { readClientSession } from '../../protocols/identity/client-sessions.ts';
import { agentKey } from '../../protocols/names.ts';
import { readBindings } from '../../protocols/presence/panes.ts';
import { startDetached } from '../detached.ts';
import type { HookCall } from '../call.ts';

/**
 * Starts a waiter for an agent that has come to rest. A hook runs outside the client's sandbox, so the
 * waiter can do what no agent's command could.
 */
export function startWaiter({ client, event, place }: HookCall, agent: string): void {
  const session = readClientSession(place, agent);
  if (session === null || session.isHeadless) return;
  const isInProcess = session.subagentId !== null;
  const { command, runsWaitHook } = ADAPTERS[client].wake;
  const isOwnRest = event.kind === 'stop' || (event.kind === 'start' && !runsWaitHook && !command);
  if (isInProcess ? event.kind !== 'teammate-idle' : !isOwnRest) return;
  const hasRoute = isInProcess || command !== undefined;
  // Not every client has a waiting hook.
  if (!hasRoute && readBindings(place)[agentKey(agent)] === undefined) return;
  const team = place.team === null ? [] : [`--team=${place.team}`];
  const standby = runsWaitHook && !isInProcess ? ['--standby'] : [];
  startDetached(client, place.root, ['--wait-for', agent, ...team, ...standby]);
}
