import { unique } from '../../../platform/lists.ts';
import { finished, type DraftItem, type FinishedItem, type LedgerItem } from './ledger-item.ts';

/** The advice read so far, by ID in any letter case. A fork copies only the items that it changes. */
export class LedgerItems {
  #drafts: DraftItem[] = [];
  /** Where an ID may be. Forks share this, and may each have put the ID elsewhere. */
  #places = new Map<string, number[]>();
  #finished: LedgerItem[] = [];
  #faulty = new Map<number, FinishedItem>();
  /** The drafts that this fork has made or copied, and so may change, with their places. */
  readonly #own = new Map<DraftItem, number>();

  /** Each item as it stood at the last `finishChanged`. */
  get finished(): readonly LedgerItem[] {
    return this.#finished;
  }

  /** Those of them about which there is something to say, in the ledger's order. */
  get faulty(): readonly FinishedItem[] {
    return [...this.#faulty].sort(([a], [b]) => a - b).map(([, each]) => each);
  }

  fork(): LedgerItems {
    const next = new LedgerItems();
    next.#drafts = this.#drafts.slice();
    if (this.#drafts.length > 0) next.#places = this.#places;
    next.#finished = this.#finished.slice();
    next.#faulty = new Map(this.#faulty);
    return next;
  }

  placeOf(id: string): number | undefined {
    const key = id.toUpperCase();
    return this.#places.get(key)?.find((place) => this.#drafts[place]?.id.toUpperCase() === key);
  }

  draft(id: string): DraftItem | undefined {
    return this.#drafts[this.placeOf(id) ?? this.#drafts.length];
  }

  finishedItem(id: string): LedgerItem | undefined {
    return this.#finished[this.placeOf(id) ?? this.#finished.length];
  }

  add(item: DraftItem): void {
    const key = item.id.toUpperCase();
    this.#own.set(item, this.#drafts.length);
    this.#places.set(key, unique([...(this.#places.get(key) ?? []), this.#drafts.length]));
    this.#drafts.push(item);
  }

  changeable(item: DraftItem): DraftItem {
    if (this.#own.has(item)) return item;
    const copy = {
      ...item,
      lines: [...item.lines],
      repeats: [...item.repeats],
      badOutcomes: [...item.badOutcomes],
    };
    const place = this.placeOf(item.id) ?? this.#drafts.length;
    this.#own.set(copy, place);
    this.#drafts[place] = copy;
    return copy;
  }

  finishChanged(): void {
    this.#own.forEach((place, draft) => {
      const result = finished(draft);
      this.#finished[place] = result.item;
      if (result.problems.length > 0) this.#faulty.set(place, result);
      else this.#faulty.delete(place);
    });
    this.#own.clear();
  }
}
