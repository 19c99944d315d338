import type { Entry, History } from '../protocols/report.ts';
import { sharedLength } from '../platform/memo-growing.ts';
import { memoEach } from '../platform/memo.ts';
import { wholeSeconds } from '../platform/time.ts';

const byOrder = (a: Entry, b: Entry): number => a.order - b.order;

interface Merged {
  readonly sources: ReadonlyMap<string, readonly Entry[]>;
  readonly entries: readonly Entry[];
}

let merged: Merged = { sources: new Map(), entries: [] };

/** The earliest place on the timeline at which two states of one history differ. */
function firstDifference(before: readonly Entry[] = [], after: readonly Entry[] = []): number {
  if (before === after) return Infinity;
  const same = sharedLength(before, after);
  const changed = [...before.slice(same), ...after.slice(same)];
  return changed.reduce((earliest, { order }) => Math.min(earliest, order), Infinity);
}

/** Every protocol's entries as one list, oldest first. What lies before the first change is not sorted again. */
export const timelineOf = memoEach((histories: readonly History[]): readonly Entry[] => {
  const sources = new Map(histories.map(({ source, entries }, index) => [`${index} ${source}`, entries]));
  const from = [...new Set([...merged.sources.keys(), ...sources.keys()])]
    .map((source) => firstDifference(merged.sources.get(source), sources.get(source)))
    .reduce((a, b) => Math.min(a, b), Infinity);
  if (from === Infinity) return merged.entries;
  const kept = merged.entries.slice(0, merged.entries.findLastIndex(({ order }) => order < from) + 1);
  const rest = histories.flatMap(({ entries }) => entries.filter(({ order }) => order >= from));
  merged = { sources, entries: kept.concat(rest.sort(byOrder)) };
  return merged.entries;
});

/** Most files give whole seconds, so an entry counts until the end of its own. */
export function endsAfter({ order, length = 0 }: Entry, time: number): boolean {
  return order + length >= wholeSeconds(time);
}

/** The newest `amount` entries that match, oldest first. It looks only as far back as it has to. */
export function latestEntries(
  histories: readonly History[],
  amount: number,
  matches: (entry: Entry) => boolean,
): Entry[] {
  const found: Entry[] = [];
  for (const { entries } of histories) {
    const own: Entry[] = [];
    for (let index = entries.length - 1; index >= 0 && own.length < amount; index -= 1) {
      const entry = entries[index];
      if (entry && matches(entry)) own.push(entry);
    }
    found.push(...own.reverse());
  }
  return found.sort(byOrder).slice(Math.max(0, found.length - amount));
}

export interface TimelineFilter {
  readonly agent: string | null;
  readonly task: string | null;
  readonly kind: string | null;
  readonly search: string;
}

export const NO_FILTER: TimelineFilter = { agent: null, task: null, kind: null, search: '' };

export function filterEntries(
  entries: readonly Entry[],
  { agent, task, kind, search }: TimelineFilter,
): readonly Entry[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0 && (agent ?? task ?? kind) === null) return entries;
  return entries.filter((entry) => {
    if (
      (agent ?? entry.agent) !== entry.agent ||
      (task ?? entry.task) !== entry.task ||
      (kind ?? entry.kind) !== entry.kind
    ) {
      return false;
    }
    const text =
      words.length === 0
        ? ''
        : `${entry.label} ${entry.agent ?? ''} ${entry.task ?? ''} ${entry.text}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
