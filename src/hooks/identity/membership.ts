import type { Place } from '../../files/reading/load.ts';
import { attempt } from '../../platform/errors.ts';
import { readRegistry } from '../../protocols/holds/registry.ts';
import { sameAgent } from '../../protocols/names.ts';
import { knownTeammates } from '../../protocols/pairing/operations/checks.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';

/** The name as the team spells it. Null for an agent that has no state there. */
export function teamsNameFor({ root, team }: Place, agent: string): string | null {
  const known = (team === null ? null : attempt(() => knownTeammates({ root, team }))) ?? [];
  return known.includes(agent) ? agent : (known.find((name) => sameAgent(name, agent)) ?? null);
}

export function hasState(place: Place, agent: string): boolean {
  return teamsNameFor(place, agent) !== null;
}

/** Whether the agent joined the repository by itself, and not as one of a team. */
export function isIndependent(place: Place, name: string): boolean {
  return readRegistry(place).members.some((member) => sameAgent(member.name, name));
}

/** Only then is a member of one of Claude Code's Agent Teams ours before it has a state. */
export function isInTeamMode({ root, team }: Place): boolean {
  return team !== null && readSession({ root, team }).mode === 'team';
}
