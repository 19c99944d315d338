import { agentKey } from '../protocols/names.ts';
import type { Entry, Report, Heartbeat } from '../protocols/report.ts';
import { groupBy, isPresent } from '../platform/lists.ts';
import { memo } from '../platform/memo.ts';
import { MINUTE } from '../platform/time.ts';

/** Each agent's heartbeats, in runs that are each in order of time. */
export type HeartbeatsByAgent = ReadonlyMap<string, readonly (readonly Heartbeat[])[]>;

const runsOfHeartbeats = memo((heartbeats: readonly Heartbeat[]) =>
  groupBy(
    heartbeats.toSorted((a, b) => a.at - b.at),
    ({ agent }) => agentKey(agent),
  ),
);

function heartbeatsAmong(entries: readonly Entry[]): Heartbeat[] {
  return entries
    .map(({ isOwn, agent, at, kind }) => isOwn && agent !== null && at !== null && { agent, at, what: kind })
    .filter(isPresent);
}

const runsOfEntries = memo((entries: readonly Entry[]) => runsOfHeartbeats(heartbeatsAmong(entries)));

export function heartbeatsIn(reports: readonly Report[]): HeartbeatsByAgent {
  const runs = new Map<string, (readonly Heartbeat[])[]>();
  for (const { histories = [], heartbeats = [] } of reports) {
    for (const group of [
      runsOfHeartbeats(heartbeats),
      ...histories.map(({ entries }) => runsOfEntries(entries)),
    ]) {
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
