import { Box, measureElement, type DOMElement } from 'ink';
import { use, useRef, type ReactElement } from 'react';
import { clamp, sum } from '../../platform/lists.ts';
import { FocusContext, useListener } from '../input/listeners.ts';
import type { Subject } from '../subject.ts';
import { boundsOf, isInside } from './bounds.ts';
import type { Cursor, Selection } from './cursor.ts';
import { useLack, useNote, useRoom } from './Pane.tsx';
import { placeRows, type Layout, type PlacedRow } from './rows/layout.ts';
import type { Row } from './rows/row.ts';
import { RowView } from './rows/RowView.tsx';
import { useScrolling } from './Scroll.tsx';
import { Paragraph } from './Text.tsx';

interface Props<Item> extends Partial<Omit<Layout, 'width'>> {
  selection: Selection<Item>;
  children: (item: Item, index: number) => Row;
  subjectOf?: (item: Item) => Subject;
  whenEmpty?: string;
}

/** The rows within reach of the selection, by their indexes. In a list that follows, the newest are wrapped first. */
function rowsNear<Item>(
  { selection, children }: Props<Item>,
  layout: Layout,
  reach: number,
): Map<number, PlacedRow> {
  const { items, index, follows } = selection;
  const first = Math.max(0, index - reach);
  const near = items.slice(first, index + reach).map((item, place) => {
    const row = children(item, first + place);
    return { ...row, text: row.text?.slice(0, layout.width * reach) };
  });
  const placed = follows ? placeRows(near.reverse(), layout).reverse() : placeRows(near, layout);
  return new Map(placed.map((row, place) => [first + place, row]));
}

/** The indexes from `start` on, or back, that are enough to fill `height` lines. */
function filling(rows: Map<number, PlacedRow>, start: number, step: number, height: number): number[] {
  const indexes = [];
  for (let index = start, used = 0; rows.has(index) && used < height; index += step) {
    indexes.push(index);
    used += rows.get(index)?.lines ?? 1;
  }
  return step < 0 ? indexes.reverse() : indexes;
}

/** Rows of any height, one of them selected. Only enough to fill the pane are drawn. */
export function List<Item>(props: Props<Item>): ReactElement {
  const room = useRoom();
  const { selection, subjectOf, whenEmpty, height = room.height, isTable } = props;
  const { items, idOf, follows, cursor, setCursor, index, item } = selection;
  const viewport = useRef<DOMElement>(null);
  const content = useRef<DOMElement>(null);
  const isSelecting = use(FocusContext) && (cursor !== undefined || !follows);
  const kept = props.kept ?? (follows ? Math.ceil(height / 2) : undefined);
  const rows = rowsNear(props, { width: room.width, height, kept, isTable }, 2 * height);

  // A cursor that was set from outside has no anchor, and stands at the bottom if the rows above it fill the pane.
  const isFarDown = (follows && !cursor) || (filling(rows, 0, 1, height / 2).at(-1) ?? 0) < index;
  const anchor =
    cursor?.anchor ?? (isFarDown ? { edge: 'bottom', distance: 0 } : { edge: 'top', distance: -index });
  const anchored = clamp(index + clamp(anchor.distance, 1 - height, height - 1), 0, items.length - 1);
  const drawn = filling(rows, anchored, anchor.edge === 'top' ? 1 : -1, height);
  const ids = drawn.map((at) => idOf(items[at] as Item));
  const boxes = (): DOMElement[] => (content.current?.childNodes ?? []) as DOMElement[];
  const boxAt = (at: number): DOMElement | undefined => boxes()[drawn.indexOf(at)];

  function isInView(at: number): boolean {
    const row = boundsOf(boxAt(at));
    const pane = boundsOf(viewport.current);
    return drawn.includes(at) && row.top >= pane.top && row.top + row.height <= pane.top + pane.height;
  }

  function anchorFor(target: number): Cursor['anchor'] {
    if (isInView(target)) return { edge: anchor.edge, distance: anchored - target };
    const isTall = (rows.get(target)?.lines ?? 1) >= boundsOf(viewport.current).height;
    return { edge: target > index && !isTall ? 'bottom' : 'top', distance: 0 };
  }

  function moveTo(wanted: number): void {
    const target = clamp(wanted, 0, items.length - 1);
    // The top of a list stays with the top, where urgent things come in. A step past the end follows again.
    const isAtRest = follows ? wanted >= items.length : target === 0;
    if (isAtRest || items.length === 0) setCursor(undefined);
    else setCursor({ id: idOf(items[target] as Item), index: target, anchor: anchorFor(target) });
  }

  useScrolling(viewport, {
    page: () => drawn.filter(isInView).length - 1,
    // The first step up in a list that follows selects its last row.
    move: (step) => moveTo(step === -1 && !isSelecting ? index : index + step),
    click(press) {
      const clicked = drawn.find((at) => isInside(press, boxAt(at)));
      if (clicked !== undefined) moveTo(clicked);
    },
  });
  useListener({ subject: item === undefined ? undefined : subjectOf?.(item) });
  useLack(() => sum(boxes().map((box) => measureElement(box).height)) - boundsOf(viewport.current).height);
  useNote(() => {
    if (follows && !cursor) return '';
    const below = items.length - 1 - (drawn.findLast(isInView) ?? index - 1);
    if (follows) return below > 0 ? `paused, ${below} below` : 'paused';
    return below > 0 && items.length > 0 ? `${below} more` : '';
  });

  // Reversed, rows that overflow are cut at the top.
  const direction = anchor.edge === 'top' ? 'column' : 'column-reverse';
  return (
    <Box ref={viewport} flexDirection={direction} flexGrow={1} marginLeft={-1} overflowY="hidden">
      <Box ref={content} flexDirection="column" flexGrow={1} flexShrink={0} paddingLeft={1}>
        {items.length === 0 && whenEmpty !== undefined && <Paragraph tone="muted">{whenEmpty}</Paragraph>}
        {drawn.map((at, place) => {
          const id = ids[place] ?? '';
          // A row keeps its elements as the list moves. Two items may have one ID.
          const key = ids.indexOf(id) === place ? id : `${place} ${id}`;
          return (
            <RowView key={key} {...(rows.get(at) as PlacedRow)} isSelected={isSelecting && at === index} />
          );
        })}
      </Box>
    </Box>
  );
}
