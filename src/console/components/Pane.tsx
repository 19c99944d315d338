import { Box, measureElement, type DOMElement } from 'ink';
import {
  createContext,
  memo,
  use,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type ReactElement,
  type ReactNode,
} from 'react';
import { FocusContext, useListener } from '../input/listeners.ts';
import type { Subject } from '../subject.ts';
import type { Size } from '../terminal/painter.ts';
import { useUi } from '../ui.ts';
import { sameProps } from './same-props.ts';
import { Text, useTone } from './Text.tsx';

/** A side pane, where everything is stacked. */
export const isNarrow = ({ columns }: Size): boolean => columns < 72;
/** A strip, with no room for boxes. */
export const isShort = ({ rows }: Size): boolean => rows < 20;
/** A box costs two lines and two columns, which small screens spend on content instead. */
export const isBoxed = (size: Size): boolean => !isNarrow(size) && !isShort(size);

/** The cells that a pane has for its content: exactly this width, and at most this height. */
export interface Room {
  readonly width: number;
  readonly height: number;
}

const RoomContext = createContext<Room>({ width: 80, height: 24 });
export const useRoom = (): Room => use(RoomContext);

export function InRoom({ width, height, children }: Room & { children: ReactNode }): ReactElement {
  const room = useMemo(() => ({ width, height }), [width, height]);
  return <RoomContext value={room}>{children}</RoomContext>;
}

/** Told how many more lines the content of a pane would like, or how many fewer. */
export const LackContext = createContext<((lines: number) => void) | null>(null);

/** Lets a pane that is as tall as its content know how tall that is, once Ink has laid it out. */
export function useLack(measure: () => number): void {
  const report = use(LackContext);
  useLayoutEffect(() => report?.(measure()));
}

/** What is left inside a pane of this size. A column at each side is kept for the cursor and for air. */
export function roomInside(outer: Room, screen: Size): Room {
  const border = isBoxed(screen) ? 2 : 0;
  return { width: Math.max(1, outer.width - border - 2), height: Math.max(1, outer.height - (border || 1)) };
}

const NoteContext = createContext<(note: string) => void>(() => undefined);

/** Puts words such as `3 more` into the pane's border. They are asked for once Ink has laid it out. */
export function useNote(measure: () => string): void {
  const setNote = use(NoteContext);
  const shown = useRef('');
  useLayoutEffect(() => {
    const note = measure();
    if (note !== shown.current) setNote(note);
    shown.current = note;
  });
  useLayoutEffect(() => () => setNote(''), [setNote]);
}

interface Props {
  title: ReactNode;
  /** At the right end of the title. */
  status?: ReactNode;
  /** What commands act on when no row says more. */
  subject?: Subject;
  children?: ReactNode;
}

interface LabelsProps extends Pick<Props, 'title' | 'status'> {
  note: string;
  hasBox: boolean;
}

/** What is written over the border. */
const Labels = memo(function Labels({ title, status, note, hasBox }: LabelsProps): ReactElement {
  const isFocused = use(FocusContext);
  const aside = hasBox || note === '' ? status : <Text tone="muted">{note}</Text>;
  return (
    <>
      <Box position="absolute" width="100%" paddingX={hasBox ? 2 : 1} justifyContent="space-between">
        <Text wrap="truncate" tone={isFocused ? 'key' : undefined}>
          {' '}
          {title}{' '}
        </Text>
        {Boolean(aside) && (
          <Box flexShrink={typeof aside === 'string' && aside.length <= 16 ? 0 : 1000} minWidth={0}>
            <Text wrap="truncate"> {aside} </Text>
          </Box>
        )}
      </Box>
      {hasBox && note !== '' && (
        <Box
          position="absolute"
          width="100%"
          height="100%"
          paddingX={2}
          alignItems="flex-end"
          justifyContent="flex-end"
        >
          <Text tone="muted"> {note} </Text>
        </Box>
      )}
    </>
  );
}, sameProps);

/** A box with a title, or on a small screen just a titled rule. */
export function Pane({ title, status, subject, children }: Props): ReactElement {
  const hasBox = isBoxed(useUi().size);
  const isFocused = use(FocusContext);
  const border = useTone(isFocused ? 'focus' : 'border');
  const [note, setNote] = useState('');
  useListener({ fallback: subject });
  return (
    <Box flexDirection="column" flexGrow={1}>
      <Box
        // Ink makes room for borders only when it makes the box.
        key={String(hasBox)}
        flexDirection="column"
        flexGrow={1}
        overflowY="hidden"
        borderStyle="round"
        borderLeft={hasBox}
        borderRight={hasBox}
        borderBottom={hasBox}
        borderColor={border?.color}
        borderDimColor={border?.dimColor}
        paddingX={1}
      >
        <NoteContext value={setNote}>{children}</NoteContext>
      </Box>
      <Labels title={title} status={status} note={note} hasBox={hasBox} />
    </Box>
  );
}

/** Fills what is left of a pane, and says how much that is: for a component that draws only what is in view. */
export function Fill({ children }: { children: (room: Room) => ReactNode }): ReactElement {
  const room = useRoom();
  const box = useRef<DOMElement>(null);
  const [height, setHeight] = useState(room.height);
  // eslint-disable-next-line react-hooks/exhaustive-deps -- the layout may have changed with any frame
  useLayoutEffect(() => {
    const measured = box.current ? measureElement(box.current).height : 0;
    if (measured > 0 && measured !== height) setHeight(measured);
  });
  return (
    <Box ref={box} flexDirection="column" flexGrow={1} flexBasis={0} overflowY="hidden">
      <InRoom width={room.width} height={height}>
        {children({ ...room, height })}
      </InRoom>
    </Box>
  );
}
