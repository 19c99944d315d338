import { agentKey, sameAgent } from '../protocols/names.ts';
import { payloadText, type SessionEvent } from '../protocols/pairing/formats/events.ts';
import { isWaitingPhase, isWorking } from '../protocols/pairing/rules/declared.ts';
import { journalOf, periodsIn, type Period } from '../protocols/presence/periods.ts';
import type { Sign } from '../protocols/report.ts';
import { groupBy } from '../platform/lists.ts';
import { memoEach, memoLast } from '../platform/memo.ts';
import { gapsBetween, intersect, type Span } from '../platform/spans.ts';
import { MINUTE } from '../platform/time.ts';
import type { Facts } from './facts.ts';

// A stall is a time in which an agent had work and did none. Without hooks that is a silence of the
// idle threshold. With them it is a minute at its prompt while nobody else was in a turn either.

export const SHORTEST_STANDSTILL = MINUTE;

export interface Stall extends Span {
  readonly agent: string;
  readonly isAtPrompt: boolean;
}

/** Whether an event starts or ends its agent's work. Null when it does neither. */
function isAtWorkAfter(event: SessionEvent): boolean | null {
  if (event.name === 'task_claim') return payloadText(event, 'role') !== 'advisor';
  if (event.name === 'ready' || event.name === 'task_release') return false;
  if (event.name !== 'state') return null;
  const phase = payloadText(event, 'phase');
  return event.task !== null && isWorking({ phase }) && !isWaitingPhase(phase);
}

const ENDS_TASK = ['task_complete', 'task_abandon'];

/** By `agentKey`: when each agent had a task to get on with. */
const workSpans = memoEach((events: readonly SessionEvent[]): ReadonlyMap<string, Span[]> => {
  const spans = new Map<string, Span[]>();
  const open = new Map<string, { start: number; task: string | null }>();
  const close = (key: string, end: number): void => {
    const start = open.get(key)?.start;
    if (start === undefined) return;
    if (!spans.has(key)) spans.set(key, []);
    spans.get(key)?.push({ start, end });
    open.delete(key);
  };
  for (const event of events) {
    const { name, agent, task, at } = event;
    if (at === null) continue;
    if (name === 'session_close' || ENDS_TASK.includes(name)) {
      for (const [key, work] of open) if (name === 'session_close' || work.task === task) close(key, at);
    }
    const isAtWork = isAtWorkAfter(event);
    if (agent === null || isAtWork === null) continue;
    const key = agentKey(agent);
    if (isAtWork) open.set(key, { start: open.get(key)?.start ?? at, task });
    else close(key, at);
  }
  for (const key of open.keys()) close(key, Infinity);
  return spans;
});

const spanOf = ({ start, end }: Period): Span => ({ start, end: end ?? Infinity });

const journaled = memoEach((periods: readonly Period[]) => ({
  /** When no agent was in a turn, or waited for the human. */
  quiet: gapsBetween(
    periods.filter(({ state }) => state === 'working' || state === 'asking').map(spanOf),
    SHORTEST_STANDSTILL,
  ),
  byAgent: groupBy(periods, ({ agent }) => agentKey(agent)),
}));

const restsIn = memoEach((own: readonly Period[]) =>
  own.filter(({ state }) => state === 'resting').map(spanOf),
);

const silencesOf = memoLast((shortest: number) =>
  memoEach((run: readonly Sign[]) =>
    gapsBetween(
      run.map(({ at }) => ({ start: at, end: at })),
      shortest,
    ),
  ),
);

/** Heartbeats and edits are kept for only so long, and what has been forgotten was no silence. */
function knownSince({ session, presences }: Facts, agent: string): number {
  const log = session?.editLog;
  const isCut = log !== undefined && (log.linesBefore !== 0 || (log.window[0]?.line ?? 1) > 1);
  const heartbeats = presences.find((each) => sameAgent(each.agent, agent))?.keptSince ?? -Infinity;
  return Math.max(heartbeats, isCut ? (log.window[0]?.at ?? -Infinity) : -Infinity);
}

function silences(facts: Facts, agent: string, within: readonly Span[], shortest: number): Span[] {
  return (facts.signs.get(agentKey(agent)) ?? [])
    .reduce<readonly Span[]>((spans, run) => intersect(spans, silencesOf(shortest)(run)), within)
    .filter(({ start, end }) => end !== Infinity && end - start >= shortest);
}

/** The stalls that are over. */
export function pastStalls(facts: Facts): Stall[] {
  const { session, files, thresholds } = facts;
  if (session === null) return [];
  const { quiet, byAgent } = journaled(periodsIn(journalOf(files)));
  const work = workSpans(session.events);
  return session.teammates.flatMap(({ name }) => {
    const atWork = work.get(agentKey(name)) ?? [];
    const own = byAgent.get(agentKey(name));
    const unhooked = { start: knownSince(facts, name), end: own?.[0]?.start ?? Infinity };
    const silent = silences(facts, name, intersect(atWork, [unhooked]), thresholds.idleMinutes * MINUTE);
    const resting = own ? intersect(intersect(atWork, quiet), restsIn(own)) : [];
    return [
      ...silent.map((span) => ({ ...span, agent: name, isAtPrompt: false })),
      ...resting
        .filter(({ start, end }) => end !== Infinity && end - start >= SHORTEST_STANDSTILL)
        .map((span) => ({ ...span, agent: name, isAtPrompt: true })),
    ];
  });
}
