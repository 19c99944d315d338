/**
 * An immutable list that grows at its end in time proportional to what is added. Trails share one
 * array, each seeing only its own length; only extending an older trail has to copy.
 */
export interface Trail<Item> {
  readonly shared: Item[];
  readonly length: number;
}

export function emptyTrail<Item>(): Trail<Item> {
  return { shared: [], length: 0 };
}

export function extended<Item>(trail: Trail<Item>, items: readonly Item[]): Trail<Item> {
  if (items.length === 0) return trail;
  const shared = trail.shared.length === trail.length ? trail.shared : itemsOf(trail);
  for (const item of items) shared.push(item);
  return { shared, length: shared.length };
}

export function itemsOf<Item>(trail: Trail<Item>): Item[] {
  return trail.shared.slice(0, trail.length);
}
