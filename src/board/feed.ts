import type { Entry, History } from '../protocols/report.ts';
import { groupBy } from '../platform/lists.ts';
import { EPISODES } from './episodes.ts';

const identity = ({ key, text }: Entry): string => `${key}\n${text}`;

/** The entries that `now` has beyond `before`. One that has only grown gives just its new text. */
function additions(given: readonly Entry[], present: readonly Entry[]): Entry[] {
  let same = 0;
  while (same < given.length && given[same] === present[same]) same += 1;
  const before = given.slice(same);
  const now = present.slice(same);
  // The edit log's window slides, and its lines repeat, so there only the entry itself can mark the place.
  const last = before.at(-1);
  const place = last && same === 0 ? now.lastIndexOf(last) : -1;
  if (place !== -1 && place < before.length) return now.slice(place + 1);

  const known = groupBy(before, identity);
  const added = now.filter((entry) => known.get(identity(entry))?.pop() === undefined);
  const gone = groupBy([...known.values()].flat(), ({ key }) => key);
  return added.map((entry) => {
    const start = gone.get(entry.key)?.findLast(({ text }) => entry.text.startsWith(text));
    return start ? { ...entry, text: entry.text.slice(start.text.length).trimStart() } : entry;
  });
}

/** Turns successive timelines into the entries that are new, so that none is missed or given twice. */
export class Feed {
  readonly #given = new Map<string, readonly Entry[]>();
  /** Whether each episode that was given was over. */
  readonly #episodes = new Map<string, boolean>();
  /** Whether the last call held back an entry that is still being written. */
  isHolding = false;

  /** Another team's log may repeat this one's words, and is news all the same. */
  forgetTeam(): void {
    for (const source of ['log', 'advice', 'events']) this.#given.delete(source);
  }

  /** An episode is given as it starts, and again with its length. Better evidence for it is no news. */
  #newEpisodes(before: readonly Entry[], entries: readonly Entry[]): Entry[] {
    const keys = new Set(entries.map(({ key }) => key));
    const replaced = before.filter(({ key, length }) => length === undefined && !keys.has(key));
    return entries.filter(({ key, kind, agent, length }) => {
      const wasOver = this.#episodes.get(key);
      const isOver = length !== undefined;
      this.#episodes.set(key, isOver || wasOver === true);
      if (isOver) return wasOver !== true;
      return wasOver === undefined && !replaced.some((each) => each.kind === kind && each.agent === agent);
    });
  }

  next(histories: readonly History[], { takeUnfinished = false } = {}): Entry[] {
    this.isHolding = false;
    const fresh = histories.flatMap(({ source, entries, isUnfinished }) => {
      const before = this.#given.get(source) ?? [];
      if (before === entries) return [];
      if (source === EPISODES) {
        this.#given.set(source, entries);
        return this.#newEpisodes(before, entries);
      }
      const added = additions(before, entries);
      if (isUnfinished && !takeUnfinished && added.length > 0 && entries.length > before.length) {
        this.isHolding = true;
        this.#given.set(source, entries.slice(0, -1));
        return added.slice(0, -1);
      }
      // A file that is saved by emptying it first must not have its entries given again.
      if (entries.length > 0 || source === 'edits') this.#given.set(source, entries);
      return added;
    });
    return fresh.sort((a, b) => a.order - b.order);
  }
}
