import { sameAgent } from '../../protocols/names.ts';
import { readPresence } from '../../protocols/presence/presence.ts';
import { identifyMainSession } from './main-session.ts';
import { hasState, isInTeamMode, teamsNameFor } from './membership.ts';
import { nameInCommand, teammateName } from './self-naming.ts';
import type { Identity, Sender } from './sender.ts';
import { identifySubagent } from './subagent.ts';

function asItIsNamed(sender: Sender): Identity | null {
  const { place, event } = sender;
  if (event.subagent !== '') return identifySubagent(sender);
  const name = teammateName(event.teammate);
  if (name === null) return identifyMainSession(sender);
  // Claude Code reports the rest of a teammate's subagent under the teammate's name, and gives it the answer.
  const isDelegating = readPresence(place, name)?.turn?.calls.some((call) => call.isDelegation);
  if (event.kind === 'teammate-idle' && isDelegating) return null;
  // A lead's session sends such events about its teammates too, so this binds no session.
  return hasState(place, name) || isInTeamMode(place) ? { name, isInTeam: true } : null;
}

/** Who the event is from. Null for the lead's own conversation, and for anyone who is not known to be an agent. */
export function identify(sender: Sender): Identity | null {
  const identity = asItIsNamed(sender);
  // The session is bound by now, but a heartbeat would make the name look taken to the very command that asks for it.
  if (sameAgent(identity?.name ?? null, nameInCommand(sender.event, 'registers'))) return null;
  return identity && { ...identity, name: teamsNameFor(sender.place, identity.name) ?? identity.name };
}
