import { basename, extname } from 'node:path';
import { common, createLowlight } from 'lowlight';
import { memo } from '../../../platform/memo.ts';
import type { Tone } from '../../terminal/theme.ts';
import type { DiffRow } from './rows.ts';

export interface Token {
  readonly text: string;
  readonly tone?: Tone;
}

const lowlight = createLowlight(common);
type Node = ReturnType<typeof lowlight.highlight>['children'][number];

/** A longer hunk is coloured a line at a time, as its lines come into view. */
const LONGEST_HUNK = 300;

const TONES: Partial<Record<string, Tone>> = {
  'hljs-keyword': 'keyword',
  'hljs-meta': 'keyword',
  'hljs-section': 'keyword',
  'hljs-string': 'string',
  'hljs-regexp': 'string',
  'hljs-subst': 'text',
  'hljs-number': 'number',
  'hljs-literal': 'number',
  'hljs-comment': 'comment',
  'hljs-title': 'name',
  'hljs-name': 'name',
  'hljs-type': 'name',
  'hljs-built_in': 'name',
};

function tokensIn(node: Node, outer?: Tone): Token[] {
  if (node.type === 'text') return [{ text: node.value, tone: outer }];
  if (node.type !== 'element') return [];
  const [name] = node.properties.className as string[];
  return node.children.flatMap((child) => tokensIn(child, TONES[name ?? ''] ?? outer));
}

function colouredLines(rows: readonly DiffRow[]): Token[][] {
  const path = rows[0]?.file?.path ?? '';
  const language = extname(path).slice(1) || basename(path);
  if (!lowlight.registered(language)) return rows.map(({ text }) => [{ text }]);
  const tree = lowlight.highlight(language, rows.map(({ text }) => text).join('\n'));
  const lines: Token[][] = [[]];
  for (const { text, tone } of tree.children.flatMap((node) => tokensIn(node))) {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) lines.push([]);
      lines.at(-1)?.push({ text: piece, tone });
    }
  }
  return lines;
}

/** Each side of a hunk is code, and the two interleaved are not. */
const colouredHunk = memo((hunk: readonly DiffRow[]) => {
  const tokens = new Map<DiffRow, Token[]>();
  for (const side of ['oldLine', 'newLine'] as const) {
    const rows = hunk.filter((row) => row[side] !== undefined);
    const lines = colouredLines(rows);
    rows.forEach((row, index) => tokens.set(row, lines[index] ?? []));
  }
  return tokens;
});

export const tokensOf = memo((row: DiffRow): readonly Token[] => {
  const isShort = row.hunk !== undefined && row.hunk.length <= LONGEST_HUNK;
  return (isShort ? colouredHunk(row.hunk).get(row) : colouredLines([row])[0]) ?? [];
});
