import { Box } from 'ink';
import type { Nodes, Table as TableNode } from 'mdast';
import type { ReactElement } from 'react';
import type { Tone } from '../../terminal/theme.ts';
import { widthOf } from '../../terminal/width.ts';
import { Paragraph } from '../Text.tsx';
import { inline } from './Inline.tsx';

/** A column up to this wide keeps its width, and the wider ones wrap. */
const NARROW = 10;
const ALIGNMENTS = { left: 'flex-start', center: 'center', right: 'flex-end' } as const;

function textOf(node: Nodes | undefined): string {
  if (node === undefined) return '';
  if ('children' in node) return node.children.map(textOf).join('');
  return 'value' in node ? node.value : '';
}

interface Props {
  table: TableNode;
  source: string;
  tone?: Tone;
}

export function Table({ table: { children: rows, align }, source, tone }: Props): ReactElement {
  const columns = Math.max(...rows.map(({ children }) => children.length));
  const widths = Array.from({ length: columns }, (_, column) =>
    Math.max(1, ...rows.map(({ children }) => widthOf(textOf(children[column])))),
  );
  return (
    <Box flexDirection="column">
      {rows.map(({ children: cells }, row) => (
        <Box key={row} columnGap={2}>
          {widths.map((width, column) => (
            <Box
              key={column}
              width={width}
              minWidth={Math.min(width, NARROW)}
              justifyContent={ALIGNMENTS[align?.[column] ?? 'left']}
            >
              <Paragraph tone={row === 0 ? 'strong' : tone} underline={row === 0}>
                {inline(cells[column]?.children ?? [], source)}
              </Paragraph>
            </Box>
          ))}
        </Box>
      ))}
    </Box>
  );
}
