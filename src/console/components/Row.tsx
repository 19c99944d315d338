import { Box } from 'ink';
import { memo, use, type ReactElement, type ReactNode } from 'react';
import { isPresent } from '../../platform/lists.ts';
import { printableLine } from '../../platform/sanitize.ts';
import type { Tone } from '../terminal/theme.ts';
import { padded, shorten, widthOf, wrap } from '../terminal/width.ts';
import { linesFor } from './lines.ts';
import { SelectedContext } from './List.tsx';
import { Markdown, plainText } from './Markdown.tsx';
import { InRoom, useRoom } from './Pane.tsx';
import { sameProps } from './same-props.ts';
import { Paragraph, Text } from './Text.tsx';

/** A column before a row's text. */
export interface Cell {
  readonly text: string;
  readonly tone?: Tone;
}
export type Cells = readonly (Cell | false | null | undefined)[];

/** `text` in exactly `width` cells, by default its own. */
export function cell(text: string, width?: number, tone?: Tone): Cell {
  const line = printableLine(text.slice(0, 400));
  return { text: width === undefined ? line : padded(line, width), tone };
}

export function widthOfCells(cells: Cells): number {
  return cells.reduce((width, each) => (each ? width + widthOf(each.text) + 1 : width), 0);
}

/** Text narrower than this goes below its columns instead of beside them. */
const LEAST_BESIDE = 34;
/** Columns this wide are worth a line of their own, if that makes the row shorter. */
const WIDE_CELLS = 24;
const STACKED_INDENT = 2;
/** About what an aside takes. */
const ASIDE = 10;

interface Shape {
  readonly isStacked: boolean;
  /** Of the text. */
  readonly width: number;
  /** Of the whole row. */
  readonly lines: number;
}

/** How a row is laid out when it is whole. */
export function shapeOf(cells: Cells, text: string, room: number): Shape {
  const width = room - widthOfCells(cells);
  const beside = { isStacked: false, width, lines: linesFor(text, width) };
  if (beside.lines === 1) return beside;
  const below = room - STACKED_INDENT;
  const stacked = { isStacked: true, width: below, lines: 1 + linesFor(text, below) };
  const isCramped = width < Math.min(LEAST_BESIDE, room - 12);
  return isCramped || (room - width >= WIDE_CELLS && stacked.lines < beside.lines) ? stacked : beside;
}

/** As much of a text as fits, and an ellipsis for the rest. */
function excerpt(text: string, width: number, lines: number): string {
  const all = wrap(text.slice(0, width * (lines + 1)), width);
  return [...all.slice(0, lines - 1), shorten(all.slice(lines - 1).join(' '), width)].join('\n').trimEnd();
}

interface Props {
  readonly cells: Cells;
  readonly text?: string;
  readonly tone?: Tone;
  /** Wrapped with a hanging indent, where otherwise it is cut to one line. */
  readonly isWhole?: boolean;
  /** In place of `isWhole`: it is wrapped, and cut where it would take more lines than this. */
  readonly lines?: number;
  /** An agent wrote it. */
  readonly isMarkdown?: boolean;
  /** At the right end. */
  readonly aside?: ReactNode;
  /** Below the text, and as far in. */
  readonly children?: ReactNode;
}

/** Columns and then a text: a row of a list, or a label with its value. */
export const Row = memo(function Row(props: Props): ReactElement {
  const {
    cells,
    text = '',
    tone,
    isWhole,
    lines = isWhole ? Infinity : 1,
    isMarkdown,
    aside,
    children,
  } = props;
  const isSelected = use(SelectedContext);
  const room = useRoom();
  const toneOf = (own: Tone | undefined): Tone | undefined => (isSelected ? 'selection' : own);
  const shape = lines > 1 || props.lines !== undefined ? shapeOf(cells, text, room.width) : null;
  const isCut = shape === null || shape.lines > lines;
  const isOneLine = isCut && lines <= 1;
  const head = cells.filter(isPresent).map((each, index) => {
    const piece = index === 0 ? each.text : ` ${each.text}`;
    return isSelected || !each.tone ? (
      piece
    ) : (
      <Text key={index} tone={each.tone}>
        {piece}
      </Text>
    );
  });
  const cursor = isSelected ? '▸' : ' ';
  const gap = head.length > 0 ? ' ' : '';
  const end = Boolean(aside) && (
    <Box flexShrink={0} marginLeft={1}>
      <Text>{aside}</Text>
    </Box>
  );
  const plain = (): string => (isMarkdown ? plainText(text) : printableLine(text.slice(0, 2000)));
  if (shape === null || isOneLine) {
    const line = (
      <Text wrap="truncate">
        <Text tone={toneOf(undefined)}>{[cursor, ...head, gap]}</Text>
        <Text tone={toneOf(tone)}>{plain().slice(0, room.width * 2)}</Text>
      </Text>
    );
    return (
      <Box marginLeft={-1} flexShrink={0} justifyContent="space-between">
        {line}
        {end}
      </Box>
    );
  }
  // A line for the columns alone is dear in a row that has only two.
  const isStacked =
    shape.isStacked && !(isCut && lines === 2 && room.width - widthOfCells(cells) >= LEAST_BESIDE);
  const width = isStacked ? shape.width : room.width - widthOfCells(cells);
  // An aside takes some of the width, unless the text is below it.
  const cutWidth = Boolean(aside) && !isStacked ? width - ASIDE : width;
  const body = (
    <Box
      flexDirection="column"
      flexGrow={1}
      flexBasis={isStacked ? undefined : 0}
      marginLeft={isStacked ? STACKED_INDENT : 0}
    >
      {isCut && <Text tone={tone}>{excerpt(plain(), Math.max(8, cutWidth), lines - Number(isStacked))}</Text>}
      {!isCut &&
        (isMarkdown ? (
          <Markdown text={text} tone={tone} />
        ) : (
          <Paragraph tone={toneOf(tone)}>{text}</Paragraph>
        ))}
      {!isCut && Boolean(children) && (
        <SelectedContext value={false}>
          <InRoom width={width} height={room.height}>
            {children}
          </InRoom>
        </SelectedContext>
      )}
    </Box>
  );
  const first = (
    <Box marginLeft={-1} flexShrink={0} justifyContent="space-between">
      <Box flexShrink={isStacked ? 1 : 0} marginRight={gap.length}>
        <Text wrap="truncate" tone={toneOf(undefined)}>
          {[cursor, ...head]}
        </Text>
      </Box>
      {!isStacked && body}
      {end}
    </Box>
  );
  if (!isStacked) return first;
  return (
    <Box flexShrink={0} flexDirection="column">
      {first}
      {body}
    </Box>
  );
}, sameProps);

interface FactProps extends Pick<Props, 'tone' | 'isMarkdown'> {
  readonly label: string;
  readonly width?: number;
  readonly children: string | null | undefined | false;
}

/** A label with its value wrapped beside it. Nothing for an empty value. */
export function Fact({ label, width = 10, children, ...props }: FactProps): ReactElement | null {
  if (!children) return null;
  return (
    <Row cells={[cell(label, Math.max(width, label.length), 'muted')]} text={children} isWhole {...props} />
  );
}

/** A part of a detail, under its heading. */
export function Section({
  title,
  isFirst,
  children,
}: {
  readonly title: string;
  readonly isFirst?: boolean;
  readonly children: ReactNode;
}): ReactElement {
  return (
    <Box flexDirection="column" flexShrink={0} marginTop={isFirst ? 0 : 1}>
      <Text tone="strong" wrap="truncate">
        {title}
      </Text>
      {children}
    </Box>
  );
}
