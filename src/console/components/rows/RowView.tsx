import { Box } from 'ink';
import { memo, type ReactElement, type ReactNode } from 'react';
import wrapAnsi from 'wrap-ansi';
import { isPresent } from '../../../platform/lists.ts';
import { printableLine } from '../../../platform/sanitize.ts';
import { shorten } from '../../terminal/width.ts';
import { Markdown, plainText } from '../Markdown.tsx';
import { InRoom } from '../Pane.tsx';
import { sameProps } from '../same-props.ts';
import { Paragraph, Text } from '../Text.tsx';
import { INDENT, type PlacedRow } from './layout.ts';
import type { Cells } from './row.ts';

/** Less of a text than this says nothing. */
const MIN_TEXT = 10;

type Props = PlacedRow & { isSelected?: boolean };

function spaced(cells: Cells, isPlain = false): ReactNode[] {
  return cells.filter(isPresent).map(({ text, tone }, index) => {
    const piece = index === 0 ? text : ` ${text}`;
    return isPlain || !tone ? (
      piece
    ) : (
      <Text key={index} tone={tone}>
        {piece}
      </Text>
    );
  });
}

/** As much of the text as fits, and an ellipsis for the rest. */
function excerpt({ text = '', isMarkdown, isStacked, width, lines }: PlacedRow): string {
  const last = lines - (isStacked ? 2 : 1);
  const start = text.slice(0, 2 * width * (last + 2));
  // A row of a few lines says more as running text.
  const paragraphs = last < 3 ? [start] : start.split('\n');
  const plain = paragraphs.map(isMarkdown ? plainText : printableLine).join('\n');
  const all = last === 0 ? [plain] : wrapAnsi(plain, width, { hard: true }).split('\n');
  const rest = all.slice(last).join(' ') + (start.length < text.length ? '…' : '');
  return [...all.slice(0, last), shorten(rest, width)].join('\n').trimEnd();
}

function Body(row: Props): ReactNode {
  const { text = '', isMarkdown, fit, isCut, width, lines, below } = row;
  const tone = row.isSelected ? 'selection' : row.tone;
  if (isCut && width < Math.min(MIN_TEXT, text.length)) return null;
  if (fit === 'path') {
    return (
      <Text tone={tone} wrap="truncate-start">
        {printableLine(text.slice(-width * 2))}
      </Text>
    );
  }
  if (isCut) return <Text tone={tone}>{excerpt(row)}</Text>;
  return (
    <InRoom width={width} height={lines}>
      {isMarkdown ? <Markdown text={text} tone={row.tone} /> : <Paragraph tone={tone}>{text}</Paragraph>}
      {below}
    </InRoom>
  );
}

export const RowView = memo(function RowView(row: Props): ReactElement {
  const { cells, aside = [], isStacked, width, isSelected } = row;
  const gap = cells.length > 0 && width > 0 && ' ';
  // Markdown keeps its own colours in the selected row.
  const isTextMarked = !isStacked && (row.isCut || !row.isMarkdown);
  const body = (
    <Box flexDirection="column" flexShrink={0} width={Math.max(0, width)} marginLeft={isStacked ? INDENT : 0}>
      <Body {...row} />
    </Box>
  );
  return (
    <Box flexDirection="column" flexShrink={0}>
      <Box marginLeft={-1} justifyContent="space-between">
        <Text wrap="truncate">
          {isSelected ? <Text tone="selection">▸{spaced(cells, true)}</Text> : [' ', ...spaced(cells)]}
          {isSelected && isTextMarked ? <Text tone="selection">{gap}</Text> : gap}
        </Text>
        {!isStacked && body}
        {aside.some(Boolean) && (
          <Box flexShrink={0} marginLeft={1}>
            <Text>{spaced(aside)}</Text>
          </Box>
        )}
      </Box>
      {isStacked && body}
    </Box>
  );
}, sameProps);
