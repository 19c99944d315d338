import type { Emphasis, PhrasingContent, Strong } from 'mdast';
import type { ReactNode } from 'react';
import { Text } from '../Text.tsx';

/** The marks as they were typed when they are part of a word, as in `a*b*c` and `__init__.py`; else null. */
function literalMarks(node: Emphasis | Strong, source: string): string | null {
  const start = node.position?.start.offset ?? 0;
  const written = source.slice(start, node.position?.end.offset);
  const isInWord = /[\p{L}\p{N}/.)\]]/u.test(source[start - 1] ?? '') || /^__\w+__$/.test(written);
  return isInWord ? written : null;
}

export function inline(nodes: readonly PhrasingContent[], source: string): ReactNode[] {
  return nodes.map((node, index) => {
    switch (node.type) {
      case 'emphasis':
      case 'strong':
        return (
          literalMarks(node, source) ?? (
            <Text key={index} bold={node.type === 'strong'} italic={node.type === 'emphasis'}>
              {inline(node.children, source)}
            </Text>
          )
        );
      case 'delete':
        return (
          <Text key={index} strikethrough>
            {inline(node.children, source)}
          </Text>
        );
      case 'inlineCode':
        return (
          <Text key={index} tone="code">
            {node.value}
          </Text>
        );
      case 'break':
        return '\n';
      case 'link':
        return inline(node.children, source);
      default:
        return 'value' in node ? node.value : null;
    }
  });
}
