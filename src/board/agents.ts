import { canBeWoken } from '../protocols/messages/waking.ts';
import { agentKey, sameAgent } from '../protocols/names.ts';
import { isWaitingPhase } from '../protocols/pairing/rules/declared.ts';
import { bindingOf, type Binding } from '../protocols/presence/panes.ts';
import { probeOf } from '../protocols/presence/probes.ts';
import type { Prompt, State } from '../protocols/presence/turn.ts';
import type { Member, Heartbeat } from '../protocols/report.ts';
import { agentTeamOf } from '../protocols/teams/roster.ts';
import type { Thresholds } from '../platform/config.ts';
import { compareText } from '../platform/lists.ts';
import { MINUTE, parseTime } from '../platform/time.ts';
import { clientStateOf, type ClientState, type Evidence } from './agent-state.ts';
import type { Facts } from './facts.ts';
import { lastHeartbeat, activityPerMinute } from './heartbeats.ts';
import { tokensOf } from './tokens.ts';

export type Liveness = 'off' | 'prompting' | 'failed' | 'exited' | 'active' | 'waiting' | 'stale' | 'idle';

export interface Agent extends Member {
  readonly liveness: Liveness;
  /** What its client is doing. Null for an agent without hooks, of which only heartbeats are known. */
  readonly state: State | 'not_started' | null;
  /** When that state began, or else its last heartbeat. Null when nothing says. */
  readonly since: number | null;
  /** Why it rests (a `RestReason`), failed or exited, or what it asks. */
  readonly reason: string;
  readonly evidence: Evidence | null;
  readonly client: string | null;
  readonly model: string | null;
  readonly toolCall: ClientState['toolCall'];
  readonly prompt: Prompt | null;
  /** How its last turn ended, in full. */
  readonly lastWords: { readonly text: string; readonly at: number | null } | null;
  /** All that its model has read and written in this team, cached or not. */
  readonly tokens: number | null;
  readonly contextPercent: number | null;
  readonly lastHeartbeat: Heartbeat | null;
  readonly activityPerMinute: readonly number[];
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

export function isStale(heartbeat: Heartbeat | null, { staleMinutes }: Thresholds, now: number): boolean {
  return heartbeat === null || now - heartbeat.at >= staleMinutes * MINUTE;
}

function livenessByTime(
  member: Member,
  heartbeat: Heartbeat | null,
  thresholds: Thresholds,
  now: number,
): Liveness {
  if (heartbeat !== null && now - heartbeat.at < thresholds.idleMinutes * MINUTE) return 'active';
  if ((isWaitingPhase(member.phase) || member.phase === 'completed') && member.due.length === 0) {
    return 'waiting';
  }
  return isStale(heartbeat, thresholds, now) ? 'stale' : 'idle';
}

/** On the bench an agent may still be asked for its retro, and a client that popcorn started is still its charge. */
function isOutOfPlay({ isOff, phase, due }: Member, state: Agent['state'], isLaunched: boolean): boolean {
  if (!isOff) return false;
  if (state === null) return true;
  if (phase === 'bench' && (isLaunched || state === 'asking')) return false;
  return state === 'resting' || state === 'working' || due.length === 0;
}

function livenessOf(
  member: Member,
  { state, toolCall }: Pick<Agent, 'state' | 'toolCall'>,
  byTime: Liveness,
  isWakeable: boolean,
): Liveness {
  switch (state) {
    case 'asking':
      return 'prompting';
    case 'failed':
    case 'exited':
      return state;
    case 'working':
      // Between two calls a model may think for minutes, but a client that hangs looks the same.
      return toolCall ? 'active' : byTime;
    case 'resting':
      // What a wake-up has not settled by the idle threshold, it will not.
      return member.due.length === 0 || (isWakeable && byTime === 'active') ? 'waiting' : 'idle';
    case 'not_started':
      return 'waiting';
    case null:
      return byTime;
  }
}

/** Starting takes a while, so an agent that has just been given its seat, or its client, is not yet missed. */
function isAwaited(
  { session, thresholds, files }: Facts,
  name: string,
  heartbeat: Heartbeat | null,
  now: number,
): boolean {
  const teammate = session?.teammate(name);
  const seatedAt = heartbeat === null ? (teammate?.seatedAt ?? teammate?.declared?.updatedAt) : null;
  const since = Math.max(seatedAt ?? -Infinity, probeOf(files, name)?.launchedAt ?? -Infinity);
  return (heartbeat?.at ?? 0) < since && now - since < thresholds.idleMinutes * MINUTE;
}

function agentAt(facts: Facts, member: Member, now: number): Agent {
  const { session, heartbeats, presences, thresholds, files } = facts;
  const { name } = member;
  const heartbeat = lastHeartbeat(heartbeats, name, now);
  const presence = presences.find(({ agent }) => sameAgent(agent, name));
  const probe = probeOf(files, name);
  const known = clientStateOf(presence, probe, heartbeat);
  const isUnstarted = known === null && isAwaited(facts, name, heartbeat, now);
  const state = isUnstarted ? 'not_started' : (known?.state ?? null);
  const toolCall = known?.toolCall ?? null;
  const words = presence?.isHere ? presence.turn?.words : null;
  const conversation = probe?.launchedAt === undefined ? presence?.conversation : null;
  const binding = bindingOf(files, name);
  const byTime = livenessByTime(member, heartbeat, thresholds, now);
  const isOff = session?.isClosed ? member.isOff : isOutOfPlay(member, state, binding?.launch !== undefined);
  return {
    ...member,
    liveness: isOff ? 'off' : livenessOf(member, { state, toolCall }, byTime, canBeWoken(files, name)),
    state,
    since: known ? known.since : (heartbeat?.at ?? null),
    reason: known?.reason ?? '',
    evidence: known?.evidence ?? (heartbeat && { source: 'files', what: heartbeat.what, at: heartbeat.at }),
    client: conversation?.client ?? binding?.launch?.client ?? null,
    model: conversation?.model ?? probe?.usage?.model ?? binding?.launch?.model ?? null,
    toolCall,
    prompt: known?.prompt ?? null,
    lastWords: words ? { text: words.text, at: parseTime(words.at) } : null,
    tokens: tokensOf(files, name),
    contextPercent: probe?.usage?.contextPercent ?? null,
    lastHeartbeat: heartbeat,
    activityPerMinute: activityPerMinute(heartbeats, name, now),
    hasFinished: known?.state === 'resting' && known.reason === 'finished',
    binding,
    pane:
      binding?.pane ?? agentTeamOf(files)?.members.find((each) => sameAgent(each.name, name))?.pane ?? null,
  };
}

export function agentsAt(facts: Facts, now: number): Agent[] {
  return facts.members.map((member) => agentAt(facts, member, now));
}
