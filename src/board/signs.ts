import { agentKey } from '../protocols/names.ts';
import type { Report, Sign, History } from '../protocols/report.ts';
import { groupBy, isPresent } from '../platform/lists.ts';
import { memoEach } from '../platform/memo.ts';
import { MINUTE } from '../platform/time.ts';

/** Each agent's signs of life, in runs that are each in order of time. */
export type SignsByAgent = ReadonlyMap<string, readonly (readonly Sign[])[]>;

function byAgent(signs: readonly Sign[]): Map<string, Sign[]> {
  return groupBy(
    signs.toSorted((a, b) => a.at - b.at),
    ({ agent }) => agentKey(agent),
  );
}

const signsInHistory = memoEach(({ entries }: History) =>
  byAgent(
    entries
      .map(
        ({ isOwn, agent, at, kind }) => isOwn && agent !== null && at !== null && { agent, at, what: kind },
      )
      .filter(isPresent),
  ),
);

export function signsIn(reports: readonly Report[]): SignsByAgent {
  const runs = new Map<string, Sign[][]>();
  for (const { histories = [], signs = [] } of reports) {
    for (const group of [byAgent(signs), ...histories.map(signsInHistory)]) {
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

export function lastSign(signs: SignsByAgent, agent: string, now: number): Sign | null {
  const latest = (signs.get(agentKey(agent)) ?? []).map((run) =>
    run.findLast(({ at }) => at <= now + CLOCK_SLACK),
  );
  // Most files give whole seconds, so within one second the later run wins: it has the more telling word.
  return latest.reduce<Sign | null>((best, sign) => (sign && sign.at >= (best?.at ?? 0) ? sign : best), null);
}

const ACTIVITY_MINUTES = 12;

/** Signs of life in each of the last minutes, oldest first. */
export function signsPerMinute(signs: SignsByAgent, agent: string, now: number): number[] {
  const counts = new Array<number>(ACTIVITY_MINUTES).fill(0);
  const first = Math.floor(now / MINUTE) - ACTIVITY_MINUTES + 1;
  for (const run of signs.get(agentKey(agent)) ?? []) {
    for (const { at, times = 1 } of run.slice(run.findLastIndex((sign) => sign.at < first * MINUTE) + 1)) {
      const minute = Math.floor(at / MINUTE) - first;
      if (minute < ACTIVITY_MINUTES) counts[minute] = (counts[minute] ?? 0) + times;
    }
  }
  return counts;
}
