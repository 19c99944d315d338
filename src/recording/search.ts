/** The index of the first item that passes, in a list where all that fail come first. Its length when none does. */
export function firstIndexWhere<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}
