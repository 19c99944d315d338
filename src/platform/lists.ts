export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function unique<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

export function isPresent<Item>(item: Item | null | undefined | false): item is Item {
  return item !== null && item !== undefined && item !== false;
}

export function isOneOf<Choice extends string>(choices: readonly Choice[], word: string): word is Choice {
  return (choices as readonly string[]).includes(word);
}

export function clamp(value: number, lowest: number, highest: number): number {
  return Math.max(lowest, Math.min(value, highest));
}

/** Orders text the same way in every locale, without the cost of loading a collator. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}

/** Pairs the nth item that has a key with the nth partner that has it. */
export function pairUp<Item, Partner>(
  items: readonly Item[],
  keyOfItem: (item: Item) => string,
  partners: readonly Partner[],
  keyOfPartner: (partner: Partner) => string,
): (readonly [Item, Partner | null])[] {
  const waiting = groupBy(partners.toReversed(), keyOfPartner);
  return items.map((item) => [item, waiting.get(keyOfItem(item))?.pop() ?? null]);
}
