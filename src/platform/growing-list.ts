/**
 * An immutable list that grows at its end in time proportional to what is added. Lists share one
 * array, each seeing only its own length; only extending an older list has to copy.
 */
export interface GrowingList<Item> {
  readonly shared: Item[];
  readonly length: number;
}

export function emptyList<Item>(): GrowingList<Item> {
  return { shared: [], length: 0 };
}

export function extended<Item>(list: GrowingList<Item>, items: readonly Item[]): GrowingList<Item> {
  if (items.length === 0) return list;
  const shared = list.shared.length === list.length ? list.shared : itemsOf(list);
  for (const item of items) shared.push(item);
  return { shared, length: shared.length };
}

export function itemsOf<Item>(list: GrowingList<Item>): Item[] {
  return list.shared.slice(0, list.length);
}
