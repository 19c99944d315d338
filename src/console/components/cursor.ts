import { clamp } from '../../platform/lists.ts';
import type { Setting } from '../store.ts';
import type { Ui } from '../ui.ts';

/** Where the lead has moved to in a list. A list that has none is at its start, or following its end. */
export interface Cursor {
  /** Keeps the selection on its item when others come and go. */
  readonly id: string;
  readonly index: number;
  /** The item that stands at an edge of the pane, as a distance from the selected one. */
  readonly anchor?: { readonly edge: 'top' | 'bottom'; readonly distance: number };
}

/** Items, and which of them is selected. */
export interface Selection<Item> {
  readonly items: readonly Item[];
  readonly idOf: (item: Item) => string;
  /** It shows its end, until the lead moves up. */
  readonly follows: boolean;
  readonly cursor: Cursor | undefined;
  readonly setCursor: (cursor: Cursor | undefined) => void;
  readonly index: number;
  readonly item: Item | undefined;
}

/** How far an item is looked for once it has moved. */
const SEARCH_REACH = 3000;

function indexOf<Item>(items: readonly Item[], idOf: (item: Item) => string, { id, index }: Cursor): number {
  const isAt = (place: number): boolean => place in items && idOf(items[place] as Item) === id;
  for (let distance = 0; distance < Math.min(SEARCH_REACH, items.length + index); distance += 1) {
    const found = [index - distance, index + distance].find(isAt);
    if (found !== undefined) return found;
  }
  return clamp(index, 0, items.length - 1);
}

export function selectionOf<Item>(list: Omit<Selection<Item>, 'index' | 'item'>): Selection<Item> {
  const { items, idOf, follows, cursor } = list;
  const unmoved = follows ? items.length - 1 : 0;
  const index = cursor ? indexOf(items, idOf, cursor) : unmoved;
  return { ...list, index, item: items[index] };
}

function cursorOf(list: string): Setting<Cursor | undefined> {
  return { name: `cursor in ${list}`, initial: undefined };
}

/** The selection in a named list, which lasts while other views are shown. It starts on `restsAt`, if given. */
export function selectionIn<Item>(
  ui: Ui,
  list: string,
  items: readonly Item[],
  idOf: (item: Item) => string,
  { follows = false, restsAt }: { readonly follows?: boolean; readonly restsAt?: string } = {},
): Selection<Item> {
  const setting = cursorOf(list);
  return selectionOf({
    items,
    idOf,
    follows,
    cursor: ui.get(setting) ?? (restsAt === undefined ? undefined : { id: restsAt, index: 0 }),
    // Without a cursor it would go back to `restsAt`, and not to its first item.
    setCursor: (cursor) =>
      ui.set(setting, cursor ?? (restsAt === undefined ? undefined : { id: '', index: 0 })),
  });
}

/** Selects an item of a named list by its ID. Without one, the list goes back to its start, or to following. */
export function select(ui: Ui, list: string, id?: string): void {
  ui.set(cursorOf(list), id === undefined ? undefined : { id, index: 0 });
}
