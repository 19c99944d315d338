import { memoEach } from './memo.ts';

/** How many items at the start of two lists are the same values. */
export function sharedLength<Item>(a: readonly Item[], b: readonly Item[]): number {
  const most = Math.min(a.length, b.length);
  let length = 0;
  while (length < most && a[length] === b[length]) length += 1;
  return length;
}

/** Remembers a result for each list. Of a list that has only grown, `add` gets just the new items. */
export function memoGrowing<Item extends object, Result>(
  empty: Result,
  add: (result: Result, added: readonly Item[]) => Result,
): (items: readonly Item[]) => Result {
  const byFirstItem = new WeakMap<Item, { items: readonly Item[]; result: Result }>();
  return memoEach((items: readonly Item[]) => {
    const [first] = items;
    if (first === undefined) return empty;
    const known = byFirstItem.get(first);
    const hasGrown = known !== undefined && sharedLength(known.items, items) === known.items.length;
    const result = hasGrown ? add(known.result, items.slice(known.items.length)) : add(empty, items);
    byFirstItem.set(first, { items, result });
    return result;
  });
}
