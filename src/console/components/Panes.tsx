import { Box, type DOMElement } from 'ink';
import { use, useRef, type ReactElement, type ReactNode } from 'react';
import { FocusContext, useCommands, useMouse } from '../input/listeners.ts';
import { useUi } from '../ui.ts';
import { isInside } from './bounds.ts';
import { isBoxed, RoomContext, roomInside, type Room } from './Pane.tsx';

/** Panes side by side. */
export interface Band {
  readonly panes: readonly string[];
  /** Shares out the width, by default evenly. */
  readonly widths?: readonly number[];
  /** Its share of the height that the other bands leave. Without one it is as tall as its content. */
  readonly grow?: number;
  /** Lines of content that it keeps when there is too little room, by default one. */
  readonly least?: number;
}

function Slot({
  id,
  outer,
  children,
}: {
  readonly id: string;
  readonly outer: Room;
  readonly children: ReactNode;
}): ReactElement {
  const { dispatch, size } = useUi();
  const box = useRef<DOMElement>(null);
  useMouse((press) => isInside(press, box.current) && dispatch({ type: 'focus', pane: id }));
  return (
    <Box ref={box} width={outer.width} flexShrink={0} flexDirection="column">
      <RoomContext value={roomInside(outer, size)}>{children}</RoomContext>
    </Box>
  );
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);

/** Whole cells, so that a pane's content knows its width before Ink lays it out. */
function widthIn({ panes, widths = panes.map(() => 1) }: Band, index: number, columns: number): number {
  const edge = (count: number): number => Math.round((columns * sum(widths.slice(0, count))) / sum(widths));
  return edge(index + 1) - edge(index);
}

interface Props {
  /** In the order for Tab. One that is in no band, or finds no room, fills the screen while it has the focus. */
  readonly panes: Readonly<Record<string, ReactNode>>;
  /** From the top. By default the panes are stacked, and share the height. */
  readonly bands?: readonly Band[];
}

/** The panes of a view, of which one has the focus. */
export function Panes({ panes, bands }: Props): ReactElement {
  const { state, dispatch, size, source } = useUi();
  const hasFocus = use(FocusContext);
  const order = Object.keys(panes).filter((id) => panes[id]);
  const focused = order.find((id) => id === state.focus[state.view]) ?? order[0] ?? '';
  const cycle = (step: number): void =>
    dispatch({ type: 'focus', pane: order.at((order.indexOf(focused) + step) % order.length) ?? focused });
  useCommands({ 'next-pane': () => cycle(1), 'previous-pane': () => cycle(-1) });

  const height = size.rows - (source.player ? 3 : 2);
  const leastOf = ({ least = 1 }: Band): number => Math.min(height, least + (isBoxed(size) ? 2 : 1));
  const wanted = (bands ?? order.map((id): Band => ({ panes: [id], grow: 1 })))
    .map((band) => ({ ...band, panes: band.panes.filter((id) => panes[id]) }))
    .filter((band) => band.panes.length > 0);
  const fitting = wanted.filter((_, index) => sum(wanted.slice(0, index + 1).map(leastOf)) <= height);
  const isAlone = state.isZoomed || !fitting.some((band) => band.panes.includes(focused));
  const shown = isAlone ? [{ panes: [focused], grow: 1 }] : fitting;
  const spare = height - sum(shown.map(leastOf));

  return (
    <>
      {shown.map((band: Band) => (
        <Box
          key={band.panes.join()}
          flexGrow={band.grow}
          flexBasis={band.grow && 0}
          minHeight={shown.length > 1 ? leastOf(band) : 0}
        >
          {band.panes.map((id, index) => (
            <Slot
              key={id}
              id={id}
              outer={{ width: widthIn(band, index, size.columns), height: leastOf(band) + spare }}
            >
              <FocusContext value={hasFocus && id === focused}>{panes[id]}</FocusContext>
            </Slot>
          ))}
        </Box>
      ))}
    </>
  );
}
