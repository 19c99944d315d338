import type { Entry, History } from '../protocols/report.ts';
import { memo } from '../platform/memo.ts';
import { wholeSeconds } from '../platform/time.ts';

const byOrder = (a: Entry, b: Entry): number => a.order - b.order;

/** Every protocol's entries as one list, oldest first. */
export const timelineOf = memo((histories: readonly History[]): readonly Entry[] =>
  histories.flatMap(({ entries }) => entries).sort(byOrder),
);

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
