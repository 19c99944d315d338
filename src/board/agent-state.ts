import type { Presence } from '../protocols/presence/presence.ts';
import type { Finding, Probe } from '../protocols/presence/probes.ts';
import { stateOf, type Prompt, type State, type Turn } from '../protocols/presence/turn.ts';
import type { Heartbeat } from '../protocols/report.ts';
import { parseTime, SECOND } from '../platform/time.ts';

/** What a verdict rests on. */
export interface Evidence {
  readonly source: 'hook' | Finding['source'] | 'files';
  /** `Stop`, `its process has ended`. */
  readonly what: string;
  readonly at: number | null;
}

/** What an agent's client is doing. */
export interface ClientState {
  readonly state: State;
  /** Null when nothing says. */
  readonly since: number | null;
  /** Why it rests (a `RestReason`), failed or exited, or what it asks. */
  readonly reason: string;
  readonly toolCall: { readonly text: string; readonly since: number | null } | null;
  readonly prompt: Prompt | null;
  readonly evidence: Evidence;
}

function toolCallIn({ calls, state }: Turn, notBefore: number | null): ClientState['toolCall'] {
  const call = calls.at(-1);
  if (call) return { text: call.text, since: Math.max(parseTime(call.at) ?? 0, notBefore ?? 0) };
  return state === 'resting' ? { text: 'waits for a subagent', since: null } : null;
}

function fromHooks(turn: Turn): ClientState {
  const { state, since, reason } = stateOf(turn);
  return {
    state,
    since: parseTime(since),
    reason,
    toolCall: state === 'working' ? toolCallIn(turn, null) : null,
    prompt: turn.prompts[0] ?? null,
    evidence: { source: 'hook', what: turn.event, at: parseTime(turn.at) },
  };
}

function fromFinding(turn: Turn | null, { state, reason, source, what, at }: Finding): ClientState {
  return {
    state,
    since: at,
    reason,
    toolCall: state === 'working' && turn?.state === 'working' ? toolCallIn(turn, at) : null,
    prompt: null,
    evidence: { source, what, at },
  };
}

/** The prompts of agents that cannot be told. They may be of several sessions, of which the last is probed. */
export function openPrompts({ turn, conversation }: Presence, probe: Probe | null): Prompt[] {
  const isAnswered = probe?.after === turn?.at && (probe?.finding?.state ?? 'asking') !== 'asking';
  return (turn?.prompts ?? []).filter(({ by }) => !isAnswered || !by.startsWith(conversation?.session ?? ''));
}

/** Most files give whole seconds, and a command may finish just after its agent's turn. */
const HEARTBEAT_SLACK = 2 * SECOND;

/** Null for an agent that has no hooks, or that has gone on without them. */
export function clientStateOf(
  presence: Presence | undefined,
  probe: Probe | null,
  lastHeartbeat: Heartbeat | null,
): ClientState | null {
  const turn = presence?.turn ?? null;
  const finding = probe?.after === turn?.at ? probe?.finding : undefined;
  if (probe?.launchedAt !== undefined) return finding ? fromFinding(null, finding) : null;
  const known = finding ? fromFinding(turn, finding) : turn && fromHooks(turn);
  if (known === null || turn === null || probe?.isRunning) return known;
  if (!presence?.isHere) return null;
  const lastHeard = Math.max(parseTime(turn.at) ?? 0, finding?.at ?? 0);
  const hasGoneOn = known.state !== 'working' && (lastHeartbeat?.at ?? 0) > lastHeard + HEARTBEAT_SLACK;
  return hasGoneOn ? null : known;
}
