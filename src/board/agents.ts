import { agentKey, sameAgent } from '../protocols/names.ts';
import { isWaitingPhase } from '../protocols/pairing/rules/declared.ts';
import { bindingOf, type Binding } from '../protocols/presence/panes.ts';
import type { Presence } from '../protocols/presence/presence.ts';
import { nudgeRemedy, type Member, type Need, type Sign } from '../protocols/report.ts';
import { agentTeamOf } from '../protocols/teams/roster.ts';
import type { Thresholds } from '../platform/config.ts';
import { compareText } from '../platform/lists.ts';
import { MINUTE } from '../platform/time.ts';
import type { Facts } from './facts.ts';
import { activityOf, lastSign } from './signs.ts';

export type Liveness = 'off' | 'prompting' | 'active' | 'waiting' | 'stale' | 'idle';

export interface Agent extends Member {
  readonly liveness: Liveness;
  readonly lastSign: Sign | null;
  readonly activity: readonly number[];
  /** A subagent that has stopped, and that only its lead agent can resume. */
  readonly hasFinished: boolean;
  /** The pane into which its nudges are typed. */
  readonly binding: Binding | null;
  /** The pane in which it runs, as far as anything says. */
  readonly pane: string | null;
}

/** One member for each name. Where protocols know the same agent, the first to say something of it wins. */
export function mergeMembers(members: readonly Member[]): Member[] {
  const merged = new Map<string, Member>();
  for (const member of members) {
    const first = merged.get(agentKey(member.name));
    merged.set(agentKey(member.name), first ? { ...first, role: first.role ?? member.role } : member);
  }
  return [...merged.values()].sort((a, b) => compareText(agentKey(a.name), agentKey(b.name)));
}

export function isStale(sign: Sign | null, { staleMinutes }: Thresholds, now: number): boolean {
  return sign === null || now - sign.at >= staleMinutes * MINUTE;
}

function livenessOf(
  member: Member,
  sign: Sign | null,
  isPrompting: boolean,
  thresholds: Thresholds,
  now: number,
): Liveness {
  if (member.isOff) return 'off';
  if (isPrompting) return 'prompting';
  if (sign !== null && now - sign.at < thresholds.idleMinutes * MINUTE) return 'active';
  if ((isWaitingPhase(member.phase) || member.phase === 'completed') && member.due.length === 0) {
    return 'waiting';
  }
  return isStale(sign, thresholds, now) ? 'stale' : 'idle';
}

/** What its hook last said of the agent, unless it has been heard from since. */
function standingOf(presence: Presence | undefined, sign: Sign | null): Presence['standing'] {
  return presence && presence.at >= (sign?.at ?? 0) ? presence.standing : 'working';
}

export function agentsAt({ members, signs, presences, thresholds, files }: Facts, now: number): Agent[] {
  return members.map((member) => {
    const { name } = member;
    const sign = lastSign(signs, name, now);
    const standing = standingOf(
      presences.find(({ agent }) => sameAgent(agent, name)),
      sign,
    );
    const binding = bindingOf(files, name);
    return {
      ...member,
      liveness: livenessOf(member, sign, standing === 'prompting', thresholds, now),
      lastSign: sign,
      activity: activityOf(signs, name, now),
      hasFinished: standing === 'finished',
      binding,
      pane:
        binding?.pane ?? agentTeamOf(files)?.members.find((each) => sameAgent(each.name, name))?.pane ?? null,
    };
  });
}

/** What to say to an agent when the lead has typed nothing. */
export function suggestedNudge({ due, task }: Pick<Member, 'due' | 'task'>): string {
  return (
    due[0]?.request ??
    `Where are you${task === null ? '' : ` with ${task}`}? Say what you are doing, and whether anything blocks you.`
  );
}

function silence(agent: Agent): Need {
  const { name, due, lastSign: sign } = agent;
  const kind = agent.liveness === 'stale' ? 'stale' : 'idle';
  const state =
    sign === null
      ? 'has never been heard from'
      : `${agent.hasFinished ? 'has stopped' : `is ${kind}`}, last sign: ${sign.what}`;
  return {
    kind,
    subject: name,
    text: `${name} ${state}${due[0] ? `; ${due[0].summary}` : ''}`,
    since: sign?.at ?? null,
    remedy: nudgeRemedy(name, suggestedNudge(agent)),
  };
}

/** Silence needs the lead only in an agent that others count on: one in the team, or one that holds paths. */
export function livenessNeeds(agents: readonly Agent[], { presences, holds, session }: Facts): Need[] {
  const holdsPaths = (name: string): boolean => holds.some(({ agent }) => sameAgent(agent, name));
  const silent = agents.filter(
    ({ name, liveness, isExpected }) =>
      (liveness === 'idle' && isExpected) || (liveness === 'stale' && (isExpected || holdsPaths(name))),
  );
  // The lead agent and unidentified ones are not on the list, and their prompts need a human all the same.
  const prompting = presences.filter(({ agent, standing, isHere }) => {
    const listed = agents.find(({ name }) => sameAgent(name, agent));
    return listed
      ? listed.liveness === 'prompting'
      : standing === 'prompting' && isHere && !session?.isClosed;
  });
  return [
    ...prompting.map(({ agent, at }): Need => ({
      kind: 'permission_prompt',
      subject: agent,
      text: `${agent} is waiting for you at a permission prompt`,
      since: at,
      remedy: { action: 'pane', agent },
    })),
    ...silent.map(silence),
  ];
}
