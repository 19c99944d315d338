import { memoEach } from '../../platform/memo.ts';
import { sharedLength } from '../../platform/memo-growing.ts';

export interface Pair<Item, Partner> {
  readonly item: Item;
  readonly partner: Partner | null;
}

/** The pairs of two lists as they last were, and where in them each key occurs. */
class Pairing<Item, Partner> {
  items: readonly Item[] = [];
  partners: readonly Partner[] = [];
  pairs: readonly Pair<Item, Partner>[] = [];
  readonly placesOf = new Map<string, number[]>();
  readonly partnersOf = new Map<string, Partner[]>();
}

function listAt<Value>(lists: Map<string, Value[]>, key: string): Value[] {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  return list;
}

/** Pairs the nth item that has a key with the nth partner that has it, in two lists that change at their ends. */
export function memoPaired<Item extends object, Partner>(
  keyOfItem: (item: Item) => string,
  keyOfPartner: (partner: Partner) => string,
): (items: readonly Item[], partners: readonly Partner[]) => readonly Pair<Item, Partner>[] {
  const pairingFrom = memoEach<Item, Pairing<Item, Partner>>(() => new Pairing());
  return (items, partners) => {
    if (items[0] === undefined) return [];
    const known = pairingFrom(items[0]);
    if (known.items === items && known.partners === partners) return known.pairs;
    const { placesOf, partnersOf } = known;
    const sameItems = sharedLength(known.items, items);
    const samePartners = sharedLength(known.partners, partners);
    const pairs = known.pairs.slice(0, sameItems);
    const setPartner = (key: string, nth: number, partner: Partner | null): void => {
      const place = placesOf.get(key)?.[nth] ?? pairs.length;
      const item = pairs[place]?.item;
      if (item) pairs[place] = { item, partner };
    };

    for (const item of known.items.slice(sameItems)) placesOf.get(keyOfItem(item))?.pop();
    for (const key of known.partners.slice(samePartners).map(keyOfPartner)) {
      const earlier = listAt(partnersOf, key);
      earlier.pop();
      setPartner(key, earlier.length, null);
    }
    for (const partner of partners.slice(samePartners)) {
      const key = keyOfPartner(partner);
      setPartner(key, listAt(partnersOf, key).push(partner) - 1, partner);
    }
    for (const item of items.slice(sameItems)) {
      const key = keyOfItem(item);
      const nth = listAt(placesOf, key).push(pairs.length) - 1;
      pairs.push({ item, partner: partnersOf.get(key)?.[nth] ?? null });
    }
    Object.assign(known, { items, partners, pairs });
    return pairs;
  };
}
