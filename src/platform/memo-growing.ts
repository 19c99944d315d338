import { groupBy, isPresent } from './lists.ts';
import { memoEach } from './memo.ts';

/** Stands for a list without keeping it alive. */
const tokenOf = memoEach<object, symbol>(() => Symbol());
const lastComparison = new WeakMap<object, { with: symbol; length: number }>();

/** How many items at the start of two lists are the same values. Many ask this of the same two lists. */
export function sharedLength<Item>(a: readonly Item[], b: readonly Item[]): number {
  const known = lastComparison.get(b);
  if (known?.with === tokenOf(a)) return known.length;
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a[length] === b[length]) length += 1;
  lastComparison.set(b, { with: tokenOf(a), length });
  return length;
}

/** The places at which two lists hold different values, or at which one has ended. */
export function changedPlaces<Item>(a: readonly Item[], b: readonly Item[]): number[] {
  const places: number[] = [];
  const end = Math.max(a.length, b.length);
  for (let place = 0; place < end; place += 1) if (a[place] !== b[place]) places.push(place);
  return places;
}

/** How many results of a list's beginnings are kept to go on from. */
const STEPS_KEPT = 8;
/** A long run of new items also leaves results this far before its end, for a replay that then seeks back. */
const STEPS_BACK = [4096, 2048, 1024, 512, 256];

/**
 * Remembers a result for each list. Of a list that has grown, or changed only near its end, `add` gets
 * just the items from there on. It may be given the same result twice, so it must leave that as it is.
 * Not for a list that drops items at its start: each state would keep the next one alive, through its first item.
 */
export function memoGrowing<Item extends object, Result>(
  empty: Result,
  add: (result: Result, added: readonly Item[]) => Result,
): (items: readonly Item[]) => Result {
  const start = { length: 0, result: empty };
  const byFirstItem = new WeakMap<Item, { items: readonly Item[]; steps: (typeof start)[] }>();
  return memoEach((items: readonly Item[]) => {
    const [first] = items;
    if (first === undefined) return empty;
    const known = byFirstItem.get(first);
    const shared = known ? sharedLength(known.items, items) : 0;
    const steps = known?.steps.filter(({ length }) => length <= shared) ?? [];
    let step = steps.at(-1) ?? start;
    // The last item takes a step of its own, since an entry that is still being written is soon replaced.
    for (const length of [...STEPS_BACK, 1, 0].map((back) => items.length - back)) {
      if (length <= step.length) continue;
      step = { length, result: add(step.result, items.slice(step.length, length)) };
      steps.push(step);
    }
    byFirstItem.set(first, { items, steps: steps.slice(-STEPS_KEPT) });
    return step.result;
  });
}

/** `list` with more items, and the same value when there are none. */
export function appended<Item>(list: readonly Item[], added: readonly Item[]): readonly Item[] {
  return added.length === 0 ? list : list.concat(added);
}

/** Maps a growing list, leaving out null. The result stays the same value until it gains or loses an item. */
export function memoMapped<Item extends object, Mapped>(
  map: (item: Item) => Mapped | null,
): (items: readonly Item[]) => readonly Mapped[] {
  return memoGrowing<Item, readonly Mapped[]>([], (mapped, added) =>
    appended(mapped, added.map(map).filter(isPresent)),
  );
}

/** Groups a growing list. Each group stays the same value until it gains or loses an item. */
export function memoGrouped<Item extends object, Key>(
  keyOf: (item: Item) => Key,
): (items: readonly Item[]) => ReadonlyMap<Key, readonly Item[]> {
  return memoGrowing<Item, ReadonlyMap<Key, readonly Item[]>>(new Map(), (groups, added) => {
    const grown = new Map(groups);
    for (const [key, group] of groupBy(added, keyOf)) grown.set(key, groups.get(key)?.concat(group) ?? group);
    return grown;
  });
}

/** Gives back the list that it was last given for as long as the new ones hold the same, which spares what is derived from it. */
export function steadyList<Item>(
  isSame: (a: Item, b: Item) => boolean,
): (list: readonly Item[]) => readonly Item[] {
  let last: readonly Item[] = [];
  return (list) => {
    const holdsTheSame =
      last.length === list.length && last.every((item, index) => isSame(item, list[index] as Item));
    if (!holdsTheSame) last = list;
    return last;
  };
}

/** Whether two flat objects of one type hold the same values. */
export function haveSameFields<Value extends object>(a: Value, b: Value): boolean {
  return (Object.keys(a) as (keyof Value)[]).every((key) => a[key] === b[key]);
}
