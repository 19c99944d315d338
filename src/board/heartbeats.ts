import { agentKey } from '../protocols/names.ts';
import type { Entry, History, Report, Heartbeat } from '../protocols/report.ts';
import { groupBy, isPresent } from '../platform/lists.ts';
import { memoGrowing } from '../platform/memo-growing.ts';
import { memoEach } from '../platform/memo.ts';
import { MINUTE } from '../platform/time.ts';

/** Each agent's heartbeats, in runs that are each in order of time. */
export type HeartbeatsByAgent = ReadonlyMap<string, readonly (readonly Heartbeat[])[]>;

type Runs = ReadonlyMap<string, readonly Heartbeat[]>;

const byTime = (a: Heartbeat, b: Heartbeat): number => a.at - b.at;

/** Only the runs that gain a heartbeat become new values. */
function withHeartbeats(runs: Runs, heartbeats: readonly Heartbeat[]): Runs {
  const extended = new Map(runs);
  for (const [agent, added] of groupBy(heartbeats.toSorted(byTime), (heartbeat) =>
    agentKey(heartbeat.agent),
  )) {
    const before = runs.get(agent) ?? [];
    const isInOrder = (before.at(-1)?.at ?? -Infinity) <= (added[0]?.at ?? Infinity);
    extended.set(agent, isInOrder ? before.concat(added) : before.concat(added).sort(byTime));
  }
  return extended;
}

const NO_RUNS: Runs = new Map();

function heartbeatsAmong(entries: readonly Entry[]): Heartbeat[] {
  return entries
    .map(({ isOwn, agent, at, kind }) => isOwn && agent !== null && at !== null && { agent, at, what: kind })
    .filter(isPresent);
}

const runsOfEntries = memoGrowing(NO_RUNS, (runs, added: readonly Entry[]) =>
  withHeartbeats(runs, heartbeatsAmong(added)),
);
const runsOfWindow = memoEach((entries: readonly Entry[]) =>
  withHeartbeats(NO_RUNS, heartbeatsAmong(entries)),
);
const runsOfHistory = ({ entries, isWindow }: History): Runs =>
  isWindow ? runsOfWindow(entries) : runsOfEntries(entries);
const runsOfHeartbeats = memoGrowing(NO_RUNS, withHeartbeats);

export function heartbeatsIn(reports: readonly Report[]): HeartbeatsByAgent {
  const runs = new Map<string, (readonly Heartbeat[])[]>();
  for (const { histories = [], heartbeats = [] } of reports) {
    for (const group of [runsOfHeartbeats(heartbeats), ...histories.map(runsOfHistory)]) {
      for (const [agent, run] of group) {
        if (!runs.has(agent)) runs.set(agent, []);
        runs.get(agent)?.push(run);
      }
    }
  }
  return runs;
}

/** A time typed by hand may lie hours ahead, and must not keep its agent active until then. */
const CLOCK_SLACK = 5 * MINUTE;

export function lastHeartbeat(heartbeats: HeartbeatsByAgent, agent: string, now: number): Heartbeat | null {
  const latest = (heartbeats.get(agentKey(agent)) ?? []).map((run) =>
    run.findLast(({ at }) => at <= now + CLOCK_SLACK),
  );
  // Most files give whole seconds, so within one second the later run wins: it has the more telling word.
  return latest.reduce<Heartbeat | null>(
    (best, heartbeat) => (heartbeat && heartbeat.at >= (best?.at ?? 0) ? heartbeat : best),
    null,
  );
}

const ACTIVITY_MINUTES = 12;

/** Heartbeats in each of the last minutes, oldest first. */
export function activityPerMinute(heartbeats: HeartbeatsByAgent, agent: string, now: number): number[] {
  const counts = new Array<number>(ACTIVITY_MINUTES).fill(0);
  const first = Math.floor(now / MINUTE) - ACTIVITY_MINUTES + 1;
  for (const run of heartbeats.get(agentKey(agent)) ?? []) {
    for (const { at, times = 1 } of run.slice(
      run.findLastIndex((heartbeat) => heartbeat.at < first * MINUTE) + 1,
    )) {
      const minute = Math.floor(at / MINUTE) - first;
      if (minute < ACTIVITY_MINUTES) counts[minute] = (counts[minute] ?? 0) + times;
    }
  }
  return counts;
}
