import { readClientSession } from '../protocols/identity/client-sessions.ts';
import { readPresence, type Conversation } from '../protocols/presence/presence.ts';
import type { Finding } from '../protocols/presence/probes.ts';
import { readTally, type Mark } from '../protocols/presence/tally.ts';
import { stateOf, type State, type Turn } from '../protocols/presence/turn.ts';
import { MB } from '../platform/limits.ts';
import { isPresent } from '../platform/lists.ts';
import { isDead, localPid } from '../platform/processes.ts';
import { parseTime } from '../platform/time.ts';
import type { OwnStatus } from './adapter.ts';
import { ADAPTERS } from './adapters.ts';
import { ownMark, tallyAfter } from './usage.ts';
import type { Place } from '../files/reading/load.ts';

export function ownStatusOf(conversation: Conversation, process: string | null): OwnStatus | null {
  const pid = process === null ? null : localPid(process);
  return ADAPTERS[conversation.client].usage.ownStatus?.(conversation, pid) ?? null;
}

function fromTranscript({ ending }: Mark): Finding | null {
  if (!ending) return null;
  const what = `its transcript ends in ${ending.state === 'failed' ? 'an error' : 'an interruption'}`;
  return { ...ending, source: 'transcript', what, at: parseTime(ending.at) };
}

function fromStatus({ state, reason, at, what }: OwnStatus): Finding {
  // A turn that ends by itself sends an event, so one that sent none was ended by the human.
  return { state, reason: state === 'resting' ? 'interrupted' : reason, source: 'client', what, at };
}

function isNews(finding: Finding, known: State, turn: Turn, { subagent }: Conversation): boolean {
  if (finding.state === known) return false;
  // The status is the whole client's, and says of a subagent only that no dialog is left.
  if (subagent !== null && finding.source === 'client') return known === 'asking';
  if (finding.state !== 'resting') return true;
  return known === 'asking' || (known === 'working' && turn.state === 'working');
}

/** The states that an agent has gone through since its last hook event, oldest first. */
export function unreportedStates(
  turn: Turn,
  conversation: Conversation,
  mark: Mark | undefined,
  status: OwnStatus | null,
): Finding[] {
  if (turn.state === 'exited') return [];
  const heardAt = parseTime(turn.at) ?? 0;
  const later = [mark && fromTranscript(mark), status && fromStatus(status)]
    .filter(isPresent)
    .filter(({ at }) => (at ?? 0) > heardAt)
    .sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  const found: Finding[] = [];
  for (const finding of later) {
    if (isNews(finding, found.at(-1)?.state ?? stateOf(turn).state, turn, conversation)) found.push(finding);
  }
  return found;
}

/** `interrupted` rests after the human's Esc or refusal. `finished` is a subagent that has stopped. */
export type CurrentState = State | 'interrupted' | 'finished';

/** What the agent's client is doing now. Null for an agent that no hook has reported on. */
export function currentState(place: Place, agent: string): CurrentState | null {
  const { turn, conversation, team = null } = readPresence(place, agent) ?? {};
  if (!turn || !conversation) return null;
  const process = readClientSession(place, agent)?.process ?? null;
  if (process !== null && isDead(process)) return 'exited';
  const tally = tallyAfter(readTally(place.root, agent, team), conversation, { bytes: 2 * MB });
  const status = ownStatusOf(conversation, process);
  const found = unreportedStates(turn, conversation, ownMark(tally, conversation), status);
  const { state, reason } = found.at(-1) ?? stateOf(turn);
  return state === 'resting' && (reason === 'interrupted' || reason === 'finished') ? reason : state;
}
