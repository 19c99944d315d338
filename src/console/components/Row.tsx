import { Box } from 'ink';
import { use, type ReactElement, type ReactNode } from 'react';
import { printableLine } from '../../platform/sanitize.ts';
import type { Tone } from '../terminal/theme.ts';
import { padded, widthOf } from '../terminal/width.ts';
import { SelectedContext } from './List.tsx';
import { Markdown, plainText } from './Markdown.tsx';
import { RoomContext, useRoom } from './Pane.tsx';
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

/** At least how many lines a text takes. Ink does the wrapping; this only says how many rows are worth drawing. */
export function linesFor(text: string, width: number): number {
  const lines = text
    .slice(0, 20_000)
    .split('\n')
    .filter((line) => !line.startsWith('```'));
  return Math.max(
    1,
    lines.reduce((total, { length }) => total + Math.ceil(length / Math.max(1, width)), 0),
  );
}

/** Text narrower than this goes below its columns instead of beside them. */
const LEAST_BESIDE = 34;

interface Props {
  readonly cells: Cells;
  readonly text?: string;
  readonly tone?: Tone;
  /** Wrapped with a hanging indent, where otherwise it is cut to one line. */
  readonly isWhole?: boolean;
  /** An agent wrote it. */
  readonly isMarkdown?: boolean;
  /** At the right end. */
  readonly aside?: ReactNode;
  /** Below the text, and as far in. */
  readonly children?: ReactNode;
}

/** Columns and then a text: a row of a list, or a label with its value. */
export function Row({ cells, text = '', tone, isWhole, isMarkdown, aside, children }: Props): ReactElement {
  const isSelected = use(SelectedContext);
  const room = useRoom();
  const beside = room.width - widthOfCells(cells);
  const isStacked = isWhole && beside < Math.min(LEAST_BESIDE, room.width - 12) && text.length > beside;
  const width = isStacked ? room.width - 2 : beside;
  const toneOf = (own: Tone | undefined): Tone | undefined => (isSelected ? 'selection' : own);
  const head = [
    <Text key="cursor" tone={toneOf(undefined)}>
      {isSelected ? '▸' : ' '}
    </Text>,
    ...cells.map(
      (each, index) => each && <Text key={index} tone={toneOf(each.tone)}>{`${each.text} `}</Text>,
    ),
  ];
  const end = Boolean(aside) && (
    <Box flexShrink={0} marginLeft={1}>
      <Text>{aside}</Text>
    </Box>
  );
  if (!isWhole) {
    return (
      <Box marginLeft={-1} flexShrink={0} justifyContent="space-between">
        <Text wrap="truncate">
          {head}
          <Text wrap="truncate" tone={toneOf(tone)}>
            {isMarkdown ? plainText(text) : text}
          </Text>
        </Text>
        {end}
      </Box>
    );
  }
  const body = (
    <Box
      flexDirection="column"
      flexGrow={1}
      flexBasis={isStacked ? undefined : 0}
      marginLeft={isStacked ? 3 : 0}
    >
      {isMarkdown ? <Markdown text={text} tone={tone} /> : <Paragraph tone={tone}>{text}</Paragraph>}
      {children && <RoomContext value={{ ...room, width }}>{children}</RoomContext>}
    </Box>
  );
  return (
    <Box marginLeft={-1} flexShrink={0} flexDirection="column">
      <Box justifyContent="space-between">
        <Box flexShrink={isStacked ? 1 : 0}>
          <Text wrap="truncate">{head}</Text>
        </Box>
        {!isStacked && body}
        {end}
      </Box>
      {isStacked && body}
    </Box>
  );
}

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
