import { isLive, readClientSession, readBinding } from '../protocols/identity/client-sessions.ts';
import { callingAgent } from '../protocols/names.ts';
import { ADAPTERS, CLIENTS } from './adapters.ts';
import type { Place } from '../files/reading/load.ts';
import { callersTeam, inheritedTeam, type Caller } from '../protocols/pairing/which-team.ts';
import type { Project } from '../platform/project.ts';

/** The client's session outranks the environment, which on a shared daemon and in a nested client is somebody else's. */
function identityOf(root: string): Caller {
  const bindings = CLIENTS.flatMap((client) => {
    const id = process.env[ADAPTERS[client].process.sessionVariable ?? ''] ?? '';
    return readBinding(root, id) ?? [];
  });
  const [first] = bindings;
  if (!first) return { agent: callingAgent(), team: inheritedTeam() };
  // A nested client of another make has its parent's variable beside its own.
  const agent = bindings.some((binding) => binding.agent === null) ? null : first.agent;
  return { agent, team: first.team ?? inheritedTeam() };
}

/** Who is running this command. */
export function speakingAgent(root: string): string | null {
  return identityOf(root).agent;
}

/** Who is running this command, and in which team, as its hooks would have it. `as` is the name that it gives itself. */
export function callerOf(project: Project, as: string | null = null): Caller {
  const identity = identityOf(project.root);
  const agent = as ?? identity.agent;
  return { agent, team: callersTeam(project, { ...identity, agent }) };
}

/** Whether hooks will hand the agent its messages, which is surer than a command's stderr. */
export function hasLiveHooks(place: Place, agent: string): boolean {
  const session = readClientSession(place, agent);
  return session !== null && isLive(session);
}
