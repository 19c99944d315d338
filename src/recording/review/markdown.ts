import { groupBy } from '../../platform/lists.ts';
import { printable, printableLine } from '../../platform/sanitize.ts';
import { stopwatch } from '../../platform/time.ts';
import { excerpt } from '../../platform/words.ts';
import type { Excerpt } from '../../protocols/code/rules/excerpts.ts';
import { printableCode, unifiedFile } from '../../protocols/code/unified.ts';
import type { Moment } from '../moments.ts';
import { inlinesOf, type Block, type Inline, type Phrase } from './blocks.ts';

/** What could start markup. The file is read raw too, so `a_b`, `a * b`, `a < b` and `a && b` are left alone. */
const MARKUP = [
  /[\\`[\]|~$]/,
  /(?<! )\*|\*(?! )/,
  /(?<![a-z\d])_|_(?![a-z\d])/,
  /&(?=#?\w+;)/,
  /:(?=\/\/)|(?<=www)\./,
];
const ANY_MARKUP = new RegExp(MARKUP.map(({ source }) => source).join('|'), 'gi');

/** Anyone's text as Markdown that renders as that text: no HTML, links, images, emphasis or table breaks. */
function plain(text: string): string {
  return printableLine(text)
    .replace(ANY_MARKUP, '\\$&')
    .replace(/<(?!=? )/g, '&lt;');
}

/** The same for a whole line, whose start could make it a heading, a rule or a list. */
function asLine(escaped: string): string {
  return escaped
    .trimStart()
    .replace(/^[#=+*>-]/, '\\$&')
    .replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2');
}

function backticksAround(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

function fenced(text: string, language = ''): string {
  const safe = printableCode(text).replaceAll('\r\n', '\n');
  const fence = backticksAround(safe, 3);
  return `${fence}${language}\n${safe.replace(/\n$/, '')}\n${fence}`;
}

function codeSpan(text: string): string {
  const ticks = backticksAround(text, 1);
  const padding = text.includes('`') ? ' ' : '';
  return ticks + padding + printableLine(text) + padding + ticks;
}

function inline(part: Inline): string {
  if (typeof part === 'string') return plain(part);
  if (part.kind === 'code') return codeSpan(part.text);
  return part.kind === 'verdict' ? `**${plain(part.text)}**` : plain(part.text);
}

const phrase = (text: Phrase): string => inlinesOf(text).map(inline).join('').trim();

/** Our own markup may start a line, and nobody's text may. */
function phraseLine(text: Phrase): string {
  const [first] = inlinesOf(text);
  return typeof first === 'object' && first.kind === 'verdict' ? phrase(text) : asLine(phrase(text));
}

/** A line of someone's words keeps its bullet and its code spans. All else is escaped. */
function proseLine(line: string): string {
  const [, bullet = '', rest = ''] = /^(\s{0,8}[-*] )?(.*)$/s.exec(line) ?? [];
  const parts = rest.split(/`([^`]+)`/).map((part, index) => (index % 2 === 0 ? plain(part) : `\`${part}\``));
  // Two spans that touch would read as one run of backticks.
  return bullet + asLine(rest.includes('``') ? plain(rest) : parts.join(''));
}

function quoted(text: string): string {
  const lines: string[] = [];
  let code: string[] | null = null;
  const closeCode = (held: readonly string[]): void => void lines.push('', fenced(held.join('\n')), '');
  for (const line of printable(text).trim().split('\n')) {
    const isFence = /^\s*(```|~~~)[\w+-]*\s*$/.test(line);
    if (isFence && code) closeCode(code);
    if (isFence) code = code ? null : [];
    else if (code) code.push(line);
    else lines.push(line.trim() === '' ? '' : `${proseLine(line)}  `);
  }
  if (code) closeCode(code);
  return lines.join('\n').trim().replace(/^/gm, '> ').replace(/^> $/gm, '>');
}

function excerptText({ lines }: Excerpt): string {
  const width = String(lines.at(-1)?.number ?? 0).length;
  return lines
    .map(({ number, text, isNamed }) => `${isNamed ? '>' : ' '} ${String(number).padStart(width)}  ${text}`)
    .join('\n');
}

/** Mermaid has its own syntax, and only letters, digits and mild punctuation are sure to stay text in it. */
function mermaidText(text: string): string {
  return excerpt(text, 70)
    .replace(/[^\p{L}\p{N} ,._/'-]+/gu, ' ')
    .replace(/ +/g, ' ')
    .trim();
}

function timeline(moments: readonly Moment[]): string {
  const periods = groupBy(moments.slice(0, 200), ({ t }) =>
    stopwatch(t)
      .replace(/^(\d+):(?=\d+:)/, '$1h')
      .replace(':', 'm'),
  );
  const rows = [...periods].map(
    ([time, each]) =>
      `    ${time}s : ${each.map(({ kind, text }) => mermaidText(`${kind} ${text}`)).join(' : ')}`,
  );
  return `## Timeline\n\n${fenced(['timeline', '    start : recording begins', ...rows].join('\n'), 'mermaid')}`;
}

function table(head: readonly string[], rows: readonly (readonly Phrase[])[]): string {
  const cells = [head, head.map(() => '---'), ...rows.map((row) => row.map((cell) => phrase(cell) || '–'))];
  return cells.map((row) => `| ${row.join(' | ')} |`).join('\n');
}

function textOf(block: Exclude<Block, { kind: 'diff' }>): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level)} ${phrase(block.text)}`;
    case 'paragraph':
      return phraseLine(block.text);
    case 'facts':
      return block.rows.map(([label, value]) => `- **${label}:** ${phrase(value)}`).join('\n');
    case 'list':
      return block.items.map((item) => `- ${phraseLine(item)}`).join('\n');
    case 'table':
      return table(block.head, block.rows);
    case 'quote':
      return `${phraseLine(block.source)}:\n\n${quoted(block.text)}`;
    case 'output':
      return `${plain(block.title)}:\n\n${fenced(printable(block.text))}`;
    case 'excerpt':
      return `${asLine(plain(block.title))}:\n\n${fenced(excerptText(block.excerpt))}`;
    case 'replay':
      return timeline(block.moments);
  }
}

/** A diff comes file by file, so that it is never in memory whole. */
function* paragraphsOf(block: Block): Generator<string> {
  if ('isAside' in block && block.isAside) return;
  if (block.kind !== 'diff') yield textOf(block);
  else for (const file of block.diff.files) yield fenced(unifiedFile(file), 'diff');
}

export function* markdownPieces(blocks: Iterable<Block>): Generator<string> {
  let gap = '';
  for (const block of blocks) {
    for (const text of paragraphsOf(block)) {
      yield `${gap}${text}\n`;
      gap = '\n';
    }
  }
}
