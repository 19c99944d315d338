import { Box } from 'ink';
import type { List, ListItem, RootContent } from 'mdast';
import type { ReactNode } from 'react';
import type { Tone } from '../../terminal/theme.ts';
import { Barred } from '../Barred.tsx';
import { Paragraph, Text } from '../Text.tsx';
import { inline } from './Inline.tsx';
import { Table } from './Table.tsx';

/** Deeper than this, indents would leave no room for the text. */
const DEEPEST = 6;

interface Context {
  readonly source: string;
  readonly tone?: Tone;
  readonly depth: number;
}

/** A number stays as it was written, since an answer may say by its number which question it is for. */
function markOf({ position }: ListItem, source: string): string {
  const start = position?.start.offset ?? 0;
  return /^\d+[.)]/.exec(source.slice(start, start + 10))?.[0] ?? '•';
}

function items({ children }: List, context: Context): ReactNode {
  const marks = children.map((item) => markOf(item, context.source));
  const indent = Math.max(...marks.map(({ length }) => length)) + 1;
  return children.map((item, index) => (
    <Box key={index}>
      <Box width={indent} flexShrink={0}>
        <Text tone="muted">{marks[index]}</Text>
      </Box>
      <Box flexDirection="column" flexGrow={1} flexBasis={0}>
        <Blocks {...context} nodes={item.children} depth={context.depth + 1} />
      </Box>
    </Box>
  ));
}

function block(node: RootContent, context: Context): ReactNode {
  const { source, tone, depth } = context;
  const asWritten = source.slice(node.position?.start.offset, node.position?.end.offset);
  if (depth > DEEPEST) return <Paragraph tone={tone}>{asWritten}</Paragraph>;
  switch (node.type) {
    case 'paragraph':
      return <Paragraph tone={tone}>{inline(node.children, source)}</Paragraph>;
    case 'heading':
      return <Paragraph tone="strong">{inline(node.children, source)}</Paragraph>;
    case 'list':
      return items(node, context);
    case 'table':
      return <Table table={node} source={source} tone={tone} />;
    case 'code':
      return (
        <Barred>
          <Text tone="code">{node.value}</Text>
        </Barred>
      );
    case 'blockquote':
      return (
        <Barred>
          <Blocks {...context} nodes={node.children} depth={depth + 1} />
        </Barred>
      );
    default:
      return <Paragraph tone="muted">{asWritten}</Paragraph>;
  }
}

/** Blocks stand apart only where their author left a blank line. */
function followsBlankLine(node: RootContent, previous: RootContent | undefined): boolean {
  return (node.position?.start.line ?? 0) - (previous?.position?.end.line ?? Infinity) > 1;
}

export function Blocks({ nodes, ...context }: Context & { nodes: readonly RootContent[] }): ReactNode {
  return nodes.map((node, index) => (
    <Box
      key={index}
      flexDirection="column"
      flexShrink={0}
      marginTop={followsBlankLine(node, nodes[index - 1]) ? 1 : 0}
    >
      {block(node, context)}
    </Box>
  ));
}
