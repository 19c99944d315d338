import { agentKey, sameAgent } from '../protocols/names.ts';
import { payloadText, type SessionEvent } from '../protocols/pairing/formats/events.ts';
import { isWaitingPhase, isWorking } from '../protocols/pairing/rules/declared.ts';
import { journalOf } from '../protocols/presence/journal.ts';
import { courseIn, SHORTEST_STANDSTILL, type Period } from '../protocols/presence/periods.ts';
import type { Heartbeat } from '../protocols/report.ts';
import { groupBy } from '../platform/lists.ts';
import { memoGrowing } from '../platform/memo-growing.ts';
import { memoEach, memoLast } from '../platform/memo.ts';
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

const NO_WORK: Work = { past: new Map(), open: new Map() };

const workIn = memoGrowing(NO_WORK, (before, events: readonly SessionEvent[]): Work => {
  const open = new Map(before.open);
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
  const past = new Map(before.past);
  for (const [key, spans] of groupBy(ended, ({ key }) => key)) {
    past.set(key, [...(past.get(key) ?? []), ...spans]);
  }
  return { past, open };
});

function workSpans({ past, open }: Work, agent: string): Span[] {
  const start = open.get(agentKey(agent))?.start;
  return [...(past.get(agentKey(agent)) ?? []), ...(start === undefined ? [] : [{ start, end: Infinity }])];
}

const pastByAgent = memoEach((past: readonly Period[]) => groupBy(past, ({ agent }) => agentKey(agent)));

function spansIn(periods: readonly Period[], wanted: Period['state']): Span[] {
  return periods.flatMap(({ state, start, end }) => (state === wanted && end !== null ? { start, end } : []));
}

const ALL_TIME: readonly Span[] = [{ start: -Infinity, end: Infinity }];

/** The gaps in a run of heartbeats. The last has no end yet, so it is there that new heartbeats are cut out. */
const silencesOf = memoLast((shortest: number) =>
  memoGrowing(ALL_TIME, (gaps, heartbeats: readonly Heartbeat[]) => {
    const last = gaps.at(-1)?.start ?? -Infinity;
    const moments = [last, ...heartbeats.map(({ at }) => at)].map((at) => ({ start: at, end: at }));
    const added = gapsBetween(moments, shortest).filter(({ end }) => end > last);
    return gaps.slice(0, -1).concat(added);
  }),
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
    (spans, run) => intersect(spans, silencesOf(shortest)(run)),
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
