import { agentKey, sameAgent } from '../protocols/names.ts';
import { payloadText, type SessionEvent } from '../protocols/pairing/formats/events.ts';
import { isWaitingPhase, isWorking } from '../protocols/pairing/rules/declared.ts';
import { journalOf } from '../protocols/presence/journal.ts';
import { courseIn, SHORTEST_STANDSTILL, type Period } from '../protocols/presence/periods.ts';
import type { Heartbeat } from '../protocols/report.ts';
import { groupBy } from '../platform/lists.ts';
import { memo } from '../platform/memo.ts';
import { gapsBetween, intersect, type Span } from '../platform/spans.ts';
import { MINUTE } from '../platform/time.ts';
import type { Facts } from './facts.ts';

// A stall is a time in which an agent had work and did none: a silence of the idle threshold outside any
// tool call, or a minute at its prompt while nobody else was in a turn either.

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

/** When each agent had a task to get on with. Both maps are by `agentKey`. */
interface Work {
  readonly past: ReadonlyMap<string, readonly Span[]>;
  readonly open: ReadonlyMap<string, { readonly start: number; readonly task: string | null }>;
}

const workIn = memo((events: readonly SessionEvent[]): Work => {
  const open = new Map<string, { start: number; task: string | null }>();
  const ended: (Span & { key: string })[] = [];
  const close = (key: string, end: number): void => {
    const start = open.get(key)?.start;
    if (start !== undefined) ended.push({ key, start, end });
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
  return { past: groupBy(ended, ({ key }) => key), open };
});

function workSpans({ past, open }: Work, agent: string): Span[] {
  const start = open.get(agentKey(agent))?.start;
  return [...(past.get(agentKey(agent)) ?? []), ...(start === undefined ? [] : [{ start, end: Infinity }])];
}

const pastByAgent = memo((past: readonly Period[]) => groupBy(past, ({ agent }) => agentKey(agent)));

function spansIn(periods: readonly Period[], wanted: Period['state']): Span[] {
  return periods.flatMap(({ state, start, end }) => (state === wanted && end !== null ? { start, end } : []));
}

const silencesOf = memo((heartbeats: readonly Heartbeat[], shortest: number) =>
  gapsBetween(
    heartbeats.map(({ at }) => ({ start: at, end: at })),
    shortest,
  ),
);

/** Heartbeats and edits are kept for only so long, and what has been forgotten was no silence. */
function knownSince({ session, presences }: Facts, agent: string): number {
  const log = session?.editLog;
  const isCut = log !== undefined && (log.linesBefore !== 0 || (log.window[0]?.line ?? 1) > 1);
  const heartbeats = presences.find((each) => sameAgent(each.agent, agent))?.keptSince ?? -Infinity;
  return Math.max(heartbeats, isCut ? (log.window[0]?.at ?? -Infinity) : -Infinity);
}

/** Before its hooks first spoke, only the gaps between an agent's heartbeats tell of its silences. */
function unhookedSilences(facts: Facts, agent: string, hookedAt: number, shortest: number): readonly Span[] {
  const known = [{ start: knownSince(facts, agent), end: hookedAt }];
  return (facts.heartbeats.get(agentKey(agent)) ?? []).reduce<readonly Span[]>(
    (spans, run) => intersect(spans, silencesOf(run, shortest)),
    known,
  );
}

/** The stalls that are over. */
export function pastStalls(facts: Facts): Stall[] {
  const { session, files, thresholds } = facts;
  if (session === null) return [];
  const { past, hookedAt } = courseIn(journalOf(files));
  const work = workIn(session.events);
  const idleAfter = thresholds.idleMinutes * MINUTE;
  return session.teammates.flatMap(({ name: agent }) => {
    const own = pastByAgent(past).get(agentKey(agent)) ?? [];
    const atWork = workSpans(work, agent);
    const stalls = (spans: readonly Span[], shortest: number, isAtPrompt: boolean): Stall[] =>
      intersect(atWork, spans)
        .filter(({ start, end }) => end !== Infinity && end - start >= shortest)
        .map((span) => ({ ...span, agent, isAtPrompt }));
    const unhooked = unhookedSilences(facts, agent, hookedAt.get(agentKey(agent)) ?? Infinity, idleAfter);
    return [
      ...stalls([...unhooked, ...spansIn(own, 'working')], idleAfter, false),
      ...stalls(spansIn(own, 'resting'), SHORTEST_STANDSTILL, true),
    ];
  });
}
