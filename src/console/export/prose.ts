import type { Nodes } from 'mdast';
import { printable } from '../../platform/sanitize.ts';
import { parseMarkdown } from '../components/markdown/parse.ts';
import { escapeHtml } from './escape.ts';

/** Parsing takes time that can grow faster than the text, so a longer one is shown as it was typed. */
const LONGEST_PARSED = 16_000;
const DEEPEST = 20;

/** Nothing here can link to or load anything. Headings become bold, so that they stay out of the page's own outline. */
const TAGS: Partial<Record<Nodes['type'], string>> = {
  paragraph: 'p',
  emphasis: 'em',
  strong: 'strong',
  delete: 'del',
  blockquote: 'blockquote',
  table: 'table',
  tableRow: 'tr',
  tableCell: 'td',
};

/** `__init__` and `a*b*c` are code far more often than they are emphasis. */
function isCodeLikeEmphasis({ type, position }: Nodes, source: string): boolean {
  if (type !== 'strong' && type !== 'emphasis') return false;
  const start = position?.start.offset ?? 0;
  return source[start] === '_' || /\w/.test(source[start - 1] ?? '');
}

function nodeHtml(node: Nodes, source: string, depth: number): string {
  const typed = (): string =>
    escapeHtml(source.slice(node.position?.start.offset, node.position?.end.offset));
  if (depth > DEEPEST || isCodeLikeEmphasis(node, source)) return typed();
  const inner =
    'children' in node ? node.children.map((child) => nodeHtml(child, source, depth + 1)).join('') : '';
  switch (node.type) {
    case 'text':
      return escapeHtml(node.value);
    case 'inlineCode':
      return `<code>${escapeHtml(node.value)}</code>`;
    case 'code':
      return `<pre>${escapeHtml(node.value)}</pre>`;
    case 'break':
      return '\n';
    case 'thematicBreak':
      return '<hr>';
    case 'heading':
      return `<p><strong>${inner}</strong></p>`;
    case 'list':
      return node.ordered ? `<ol>${inner}</ol>` : `<ul>${inner}</ul>`;
    case 'listItem': {
      // A browser would count on from the first number, whatever the agent wrote.
      const number = /^\d+/.exec(typed())?.[0];
      return number === undefined ? `<li>${inner}</li>` : `<li value="${number}">${inner}</li>`;
    }
    default: {
      const tag = TAGS[node.type];
      return tag === undefined ? inner : `<${tag}>${inner}</${tag}>`;
    }
  }
}

/** An agent's Markdown as HTML in which its text stays text. */
export function proseHtml(text: string): string {
  const source = printable(text).trim();
  const isPlain = source.length > LONGEST_PARSED || !/[\n`*]/.test(source);
  return isPlain ? `<p>${escapeHtml(source)}</p>` : nodeHtml(parseMarkdown(source), source, 0);
}
