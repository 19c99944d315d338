import { agentKey } from '../protocols/names.ts';
import type { Entry, History, Report, Sign } from '../protocols/report.ts';
import { groupBy, isPresent } from '../platform/lists.ts';
import { memoGrowing } from '../platform/memo-growing.ts';
import { memoEach } from '../platform/memo.ts';
import { MINUTE } from '../platform/time.ts';

/** Each agent's signs of life, in runs that are each in order of time. */
export type SignsByAgent = ReadonlyMap<string, readonly (readonly Sign[])[]>;

type Runs = ReadonlyMap<string, readonly Sign[]>;

const byTime = (a: Sign, b: Sign): number => a.at - b.at;

/** Only the runs that gain a sign become new values. */
function withSigns(runs: Runs, signs: readonly Sign[]): Runs {
  const extended = new Map(runs);
  for (const [agent, added] of groupBy(signs.toSorted(byTime), (sign) => agentKey(sign.agent))) {
    const before = runs.get(agent) ?? [];
    const isInOrder = (before.at(-1)?.at ?? -Infinity) <= (added[0]?.at ?? Infinity);
    extended.set(agent, isInOrder ? before.concat(added) : before.concat(added).sort(byTime));
  }
  return extended;
}

const NO_RUNS: Runs = new Map();

function signsAmong(entries: readonly Entry[]): Sign[] {
  return entries
    .map(({ isOwn, agent, at, kind }) => isOwn && agent !== null && at !== null && { agent, at, what: kind })
    .filter(isPresent);
}

const runsOfEntries = memoGrowing(NO_RUNS, (runs, added: readonly Entry[]) =>
  withSigns(runs, signsAmong(added)),
);
const runsOfWindow = memoEach((entries: readonly Entry[]) => withSigns(NO_RUNS, signsAmong(entries)));
const runsOfHistory = ({ entries, isWindow }: History): Runs =>
  isWindow ? runsOfWindow(entries) : runsOfEntries(entries);
const runsOfSigns = memoGrowing(NO_RUNS, withSigns);

export function signsIn(reports: readonly Report[]): SignsByAgent {
  const runs = new Map<string, (readonly Sign[])[]>();
  for (const { histories = [], signs = [] } of reports) {
    for (const group of [runsOfSigns(signs), ...histories.map(runsOfHistory)]) {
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
