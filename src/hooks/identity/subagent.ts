import { isLive, readClientSession, readBinding } from '../../protocols/identity/client-sessions.ts';
import { sameAgent } from '../../protocols/names.ts';
import { agentTeamLedBy } from '../../protocols/teams/claude-files.ts';
import { hasState, isIndependent, isInTeamMode } from './membership.ts';
import { nameInCommand, teammateName } from './self-naming.ts';
import { bind, type Identity, type Sender } from './sender.ts';

/** A type alone makes a teammate only of one that the team knows, or that the protocol's plugin sent. */
function namedByType({ place, event }: Sender): string | null {
  const name = teammateName(event.agentType);
  if (name === null) return null;
  const isKnown =
    event.agentType.startsWith('popcorn-xp:') ||
    hasState(place, name) ||
    isIndependent(place, name) ||
    (agentTeamLedBy(event.session)?.members.some((member) => sameAgent(member.name, name)) &&
      isInTeamMode(place));
  return isKnown ? name : null;
}

function nameOf(sender: Sender): { name: string | null; isByType: boolean } {
  const { place, event } = sender;
  const byType = teammateName(event.teammate) ?? teammateName(event.agentType);
  if (byType !== null && (hasState(place, byType) || (event.teammate !== '' && isInTeamMode(place)))) {
    return { name: byType, isByType: true };
  }
  const name =
    nameInCommand(event, 'declares') ??
    teammateName(readBinding(place.root, event.subagent)?.agent) ??
    nameInCommand(event, 'speaks', 'advises', 'joins') ??
    namedByType(sender);
  return { name, isByType: false };
}

/** A subagent has its parent's variables and session, so only its type and its own words say who it is. */
export function identifySubagent(sender: Sender): Identity | null {
  const { place, event } = sender;
  const { name, isByType } = nameOf(sender);
  if (name === null) return null;
  const identity = { name, isInTeam: hasState(place, name) || !isIndependent(place, name) };
  const current = readClientSession(place, name);
  if (current?.subagentId === null && isLive(current)) {
    // The agent has a client of its own, and this is its helper or a stranger of the same type.
    return isByType && current.sessionId === event.session ? identity : null;
  }
  if (current?.subagentId !== event.subagent || current.endedAt !== null) {
    const agentTeam = agentTeamLedBy(event.session);
    const isMember = agentTeam?.members.some((member) => sameAgent(member.name, name));
    bind(sender, identity, { agentTeam: agentTeam && isMember ? agentTeam.name : null });
  }
  return identity;
}
