import { Box, measureElement, type DOMElement } from 'ink';
import { createContext, memo, use, useRef, type ReactElement, type ReactNode } from 'react';
import { clamp } from '../../platform/lists.ts';
import { FocusContext, useCommands, useMouse, useSubject } from '../input/listeners.ts';
import type { Subject } from '../subject.ts';
import { sum } from './bands.ts';
import { boundsOf, isInside } from './bounds.ts';
import type { Cursor, Selection } from './cursor.ts';
import { useLack, useNote, useRoom } from './Pane.tsx';
import { sameProps } from './same-props.ts';
import { Paragraph } from './Text.tsx';

export const WHEEL_STEPS: Partial<Record<string, number>> = { 'wheel-up': -3, 'wheel-down': 3 };

/** True inside the selected row. */
export const SelectedContext = createContext(false);

/** The indexes from `start` on, or back, that are enough to fill `height` lines. */
function filling(
  start: number,
  step: number,
  count: number,
  height: number,
  linesAt: (index: number) => number,
): number[] {
  const indexes = [];
  for (let index = start, used = 0; index >= 0 && index < count && used < height; index += step) {
    indexes.push(index);
    used += linesAt(index);
  }
  return step < 0 ? indexes.reverse() : indexes;
}

const Line = memo(function Line(props: { readonly isSelected: boolean; readonly children: ReactNode }) {
  return (
    <Box flexDirection="column" flexShrink={0}>
      <SelectedContext value={props.isSelected}>{props.children}</SelectedContext>
    </Box>
  );
}, sameProps);

/** Keys that keep a row's elements with its item as the list moves. Two items may have one ID. */
function keysFor(ids: readonly string[]): string[] {
  return ids.map((id, index) => (ids.indexOf(id) === index ? id : `${index} ${id}`));
}

interface Props<Item> {
  readonly selection: Selection<Item>;
  readonly children: (item: Item, index: number) => ReactNode;
  /** At least how many lines an item takes, if not one. Only enough items to fill the pane are drawn. */
  readonly linesOf?: (item: Item, index: number) => number;
  readonly subjectOf?: (item: Item) => Subject;
  /** About the most lines that it should ask for, if not all the room. */
  readonly height?: number;
  readonly whenEmpty?: string;
}

/** Rows of any height, one of them selected. */
export function List<Item>({
  selection,
  children,
  linesOf,
  subjectOf,
  height,
  whenEmpty,
}: Props<Item>): ReactElement {
  const { items, idOf, follows, cursor, setCursor, index, item } = selection;
  const room = useRoom();
  const viewport = useRef<DOMElement>(null);
  const content = useRef<DOMElement>(null);
  const isSelecting = use(FocusContext) && (cursor !== undefined || !follows);

  // A cursor that was set from outside has no anchor, and stands at the bottom if the rows above it fill the pane.
  const linesAt = (at: number): number => linesOf?.(items[at] as Item, at) ?? 1;
  const fill = (start: number, step: number, lines = height ?? room.height): number[] =>
    filling(start, step, items.length, lines, linesAt);
  const isFarDown = (follows && !cursor) || (fill(0, 1, room.height / 2).at(-1) ?? 0) < index;
  const anchor =
    cursor?.anchor ?? (isFarDown ? { edge: 'bottom', distance: 0 } : { edge: 'top', distance: -index });
  const anchored = clamp(index + anchor.distance, 0, items.length - 1);
  const drawn = fill(anchored, anchor.edge === 'top' ? 1 : -1);

  const keys = keysFor(drawn.map((at) => idOf(items[at] as Item)));
  const boxes = (): DOMElement[] => (content.current?.childNodes ?? []) as DOMElement[];
  const boxAt = (at: number): DOMElement | undefined => boxes()[drawn.indexOf(at)];

  function isInView(at: number): boolean {
    const row = boundsOf(boxAt(at));
    const pane = boundsOf(viewport.current);
    return drawn.includes(at) && row.top >= pane.top && row.top + row.height <= pane.top + pane.height;
  }

  function anchorFor(target: number): Cursor['anchor'] {
    if (isInView(target)) return { edge: anchor.edge, distance: anchored - target };
    const isTall = linesAt(target) >= boundsOf(viewport.current).height;
    return { edge: target > index && !isTall ? 'bottom' : 'top', distance: 0 };
  }

  function moveTo(wanted: number): void {
    const target = clamp(wanted, 0, items.length - 1);
    // The top of a list stays with the top, where urgent things come in. A step past the end follows again.
    const isAtRest = follows ? wanted >= items.length : target === 0;
    if (isAtRest || items.length === 0) setCursor(undefined);
    else setCursor({ id: idOf(items[target] as Item), index: target, anchor: anchorFor(target) });
  }

  const page = (): number => Math.max(1, drawn.filter(isInView).length - 1);
  useCommands({
    down: () => moveTo(index + 1),
    up: () => moveTo(isSelecting ? index - 1 : index),
    'page-down': () => moveTo(index + page()),
    'page-up': () => moveTo(index - page()),
    top: () => moveTo(0),
    bottom: () => moveTo(items.length),
  });
  useMouse((press) => {
    if (!isInside(press, viewport.current)) return;
    const step = WHEEL_STEPS[press.name];
    const target = step === undefined ? drawn.find((at) => isInside(press, boxAt(at))) : index + step;
    if (target !== undefined) moveTo(target);
  });
  useSubject(item === undefined ? undefined : subjectOf?.(item));
  useLack(() => sum(boxes().map((box) => measureElement(box).height)) - boundsOf(viewport.current).height);
  useNote(() => {
    if (follows && !cursor) return '';
    const below = items.length - 1 - (drawn.findLast(isInView) ?? index - 1);
    if (follows) return below > 0 ? `paused, ${below} below` : 'paused';
    return below > 0 && items.length > 0 ? `${below} more` : '';
  });

  return (
    // Reversed, rows that overflow are cut at the top.
    <Box
      ref={viewport}
      flexDirection={anchor.edge === 'top' ? 'column' : 'column-reverse'}
      flexGrow={1}
      marginLeft={-1}
      overflowY="hidden"
    >
      <Box ref={content} flexDirection="column" flexGrow={1} flexShrink={0} paddingLeft={1}>
        {items.length === 0 && whenEmpty !== undefined && <Paragraph tone="muted">{whenEmpty}</Paragraph>}
        {drawn.map((at, place) => (
          <Line key={keys[place]} isSelected={isSelecting && at === index}>
            {children(items[at] as Item, at)}
          </Line>
        ))}
      </Box>
    </Box>
  );
}
