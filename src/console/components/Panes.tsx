import { Box, type DOMElement } from 'ink';
import { use, useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';
import { sum } from '../../platform/lists.ts';
import { FocusContext, useCommands, useMouse } from '../input/listeners.ts';
import type { Setting } from '../store.ts';
import { useUi, type Ui } from '../ui.ts';
import { isInside } from './bounds.ts';
import { InRoom, isBoxed, LackContext, roomInside, useRoom, type Room } from './Pane.tsx';

/** Panes side by side. */
export interface Band {
  readonly panes: readonly string[];
  /** Shares out the width, by default evenly. */
  readonly widths?: readonly number[];
  /** Its share of the height that the other bands leave. Without one it is as tall as its content. */
  readonly grow?: number;
  /** Lines of content that it keeps when there is too little room, by default one. */
  readonly least?: number;
  /** Where bands compete for lines, it takes three for every one of theirs. */
  readonly isUrgent?: boolean;
}

/** `total` in whole cells. Ink would make fractions, and round a border and its content different ways. */
function divided(total: number, shares: readonly number[]): number[] {
  const edge = (count: number): number => Math.round((total * sum(shares.slice(0, count))) / sum(shares));
  return shares.map((_, index) => edge(index + 1) - edge(index));
}

interface Claim {
  readonly least: number;
  readonly wanted: number;
  readonly grow: number;
  readonly isUrgent: boolean;
}

/** Each gets its least. Those that want more then take a line in turn, and those that grow share the rest. */
function heightsFor(claims: readonly Claim[], total: number): number[] {
  const granted = claims.map((claim) => ({ ...claim, lines: claim.least }));
  let spare = total - sum(claims.map(({ least }) => least));
  for (let round = 0; round < total * 3; round += 1) {
    const waiting = granted.filter(
      ({ lines, wanted, isUrgent }) => lines < wanted && (isUrgent || round % 3 === 2),
    );
    const served = waiting.slice(0, spare);
    for (const each of served) each.lines += 1;
    spare -= served.length;
  }
  const growth = claims.map(({ grow }) => grow);
  const rest = divided(spare, sum(growth) > 0 ? growth : claims.map(() => 1));
  return granted.map(({ lines }, index) => lines + (rest[index] ?? 0));
}

/** How tall a pane last said that it would like to be. */
function wishOf({ state, size }: Ui, pane: string): Setting<number> {
  return { name: `height of ${pane} in ${state.view} at ${size.columns}`, initial: 0 };
}

interface SlotProps extends Room {
  id: string;
  /** For a pane that is as tall as its content: the most that it could have. */
  tallest: number | null;
  children: ReactNode;
}

function Slot({ id, width, height, tallest, children }: SlotProps): ReactElement {
  const ui = useUi();
  const box = useRef<DOMElement>(null);
  useMouse((press) => isInside(press, box.current) && ui.dispatch({ type: 'focus', pane: id }));
  function wish(lack: number): void {
    const wanted = Math.min(height + lack, tallest ?? height);
    if (wanted !== ui.get(wishOf(ui, id))) ui.set(wishOf(ui, id), wanted);
  }
  return (
    <Box ref={box} width={width} height={height} flexShrink={0} flexDirection="column">
      <LackContext value={tallest === null ? null : wish}>
        <InRoom {...roomInside({ width, height: tallest ?? height }, ui.size)}>{children}</InRoom>
      </LackContext>
    </Box>
  );
}

interface Props {
  /** In the order for Tab. One that is in no band, or finds no room, fills the screen while it has the focus. */
  panes: Readonly<Record<string, ReactElement | false | null | undefined>>;
  /** From the top. By default the panes are stacked, and share the height. */
  bands?: readonly Band[];
}

/** The panes of a view, of which one has the focus. */
export function Panes({ panes, bands }: Props): ReactElement {
  const ui = useUi();
  const { state, dispatch, size } = ui;
  const { width, height } = useRoom();
  const hasFocus = use(FocusContext);
  const order = Object.keys(panes).filter((id) => panes[id]);
  const focused = order.find((id) => id === state.focus[state.view]) ?? order[0] ?? '';
  const cycle = (step: number): void =>
    dispatch({ type: 'focus', pane: order.at((order.indexOf(focused) + step) % order.length) ?? focused });
  useCommands({ 'next-pane': () => cycle(1), 'previous-pane': () => cycle(-1) });

  const leastOf = ({ least = 1 }: Band): number => Math.min(height, least + (isBoxed(size) ? 2 : 1));
  const wanted = (bands ?? order.map((id): Band => ({ panes: [id], grow: 1 })))
    .map((band) => ({ ...band, panes: band.panes.filter((id) => panes[id]) }))
    .filter((band) => band.panes.length > 0);
  const fitting = wanted.filter((_, index) => sum(wanted.slice(0, index + 1).map(leastOf)) <= height);
  const isAlone = state.isZoomed || !fitting.some((band) => band.panes.includes(focused));
  const shown: Band[] = isAlone ? [{ panes: [focused], grow: 1 }] : fitting;
  const spare = height - sum(shown.map(leastOf));
  const claims = shown.map((band) => ({
    least: leastOf(band),
    wanted: band.grow ? 0 : Math.max(...band.panes.map((id) => ui.get(wishOf(ui, id)))),
    grow: band.grow ?? 0,
    isUrgent: band.isUrgent ?? false,
  }));
  const heights = heightsFor(claims, height);
  // The bands that grow are filled only once the others have been measured, and so are not drawn twice.
  const [isMeasured, setMeasured] = useState(claims.every(({ wanted, grow }) => wanted > 0 || grow > 0));
  // eslint-disable-next-line react-hooks/set-state-in-effect -- it waits for Ink's layout
  useLayoutEffect(() => setMeasured(true), []);

  return (
    <>
      {shown.map((band, row) => {
        const shares = band.panes.map((_, index) => band.widths?.[index] ?? 1);
        return (
          <Box key={band.panes.join()} flexShrink={0}>
            {band.panes.map((id, column) => (
              <Slot
                key={id}
                id={id}
                width={divided(width, shares)[column] ?? 0}
                height={heights[row] ?? 0}
                tallest={band.grow ? null : leastOf(band) + spare}
              >
                <FocusContext value={hasFocus && id === focused}>
                  {(isMeasured || !band.grow) && panes[id]}
                </FocusContext>
              </Slot>
            ))}
          </Box>
        );
      })}
    </>
  );
}
