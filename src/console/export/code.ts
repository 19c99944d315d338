import { basename, extname } from 'node:path';
import { common, createLowlight } from 'lowlight';
import { count } from '../../platform/words.ts';
import { linesChanged, type FileDiff } from '../../protocols/code/diff.ts';
import type { Excerpt } from '../../protocols/code/rules/excerpts.ts';
import {
  hunksOf,
  OMISSION_TEXTS,
  printableCode,
  type DiffLine,
  type Hunk,
} from '../../protocols/code/unified.ts';
import { escapeHtml, lineHtml } from './escape.ts';

const lowlight = createLowlight(common);
type SyntaxNode = ReturnType<typeof lowlight.highlight>['children'][number];

const LONGEST_COLOURED = 40_000;
const MAX_OPEN_LINES = 300;
const MAX_LINES = 5000;

function tokensIn(node: SyntaxNode, outer: string): { text: string; name: string }[] {
  if (node.type === 'text') return [{ text: node.value, name: outer }];
  if (node.type !== 'element') return [];
  const [name = outer] = node.properties.className as string[];
  return node.children.flatMap((child) => tokensIn(child, name));
}

/** HTML for each of some consecutive lines of a file. */
function coloured(path: string, lines: readonly string[]): string[] {
  const source = lines.map((line) => printableCode(line.replace(/\r?\n$/, ''))).join('\n');
  const language = extname(path).slice(1) || basename(path);
  if (source.length > LONGEST_COLOURED || !lowlight.registered(language)) {
    return escapeHtml(source).split('\n');
  }
  const tokens = lowlight.highlight(language, source).children.flatMap((node) => tokensIn(node, ''));
  const span = (name: string, text: string): string =>
    name === '' || text === ''
      ? escapeHtml(text)
      : `<span class="${escapeHtml(name)}">${escapeHtml(text)}</span>`;
  return tokens
    .map(({ name, text }) =>
      text
        .split('\n')
        .map((piece) => span(name, piece))
        .join('\n'),
    )
    .join('')
    .split('\n');
}

function row(look: string, numbers: readonly (number | null)[], sign: string, html: string): string {
  const gutter = numbers.map((number) => `<i>${number ?? ''}</i>`).join('');
  return `<div class="line ${look}">${gutter}<b>${sign}</b><code>${html}</code></div>`;
}

const LOOKS = { ' ': '', '+': 'added', '-': 'removed' } as const;

/** Each side of a hunk is code, and the two interleaved are not. */
function hunkRows(path: string, { lines }: Hunk): string[] {
  const html = new Map<DiffLine, string | undefined>();
  for (const otherSide of ['+', '-']) {
    const side = lines.filter(({ sign }) => sign !== otherSide);
    const texts = coloured(
      path,
      side.map(({ text }) => text),
    );
    for (const [index, line] of side.entries()) html.set(line, texts[index]);
  }
  return lines.map((line) =>
    row(LOOKS[line.sign], [line.oldNumber, line.newNumber], line.sign, html.get(line) ?? ''),
  );
}

function fileNote({ from, before, after }: FileDiff): string {
  if (from !== undefined) return `was ${from}`;
  if (before === null) return 'new';
  if (after === null) return 'deleted';
  return before.mode === after.mode ? '' : `mode ${before.mode} to ${after.mode}`;
}

export function fileDiffHtml(file: FileDiff, isFolded: boolean, id = ''): string {
  const { path, added, removed, omitted } = file;
  const rows = hunksOf(file).flatMap((hunk, index) => [
    ...(index > 0 ? [row('gap', [null, null], '', '⋯')] : []),
    ...hunkRows(path, hunk),
  ]);
  const notes = [
    ...(omitted === null ? [] : [`Not shown: ${OMISSION_TEXTS[omitted]}.`]),
    ...(rows.length > MAX_LINES
      ? [`${count(rows.length - MAX_LINES, 'more line')}: popcorn diff prints them all.`]
      : []),
  ];
  const size = omitted === null ? `<ins>+${added}</ins> <del>−${removed}</del>` : '';
  const isOpen = !isFolded && linesChanged(file) <= MAX_OPEN_LINES;
  return [
    `<details class="code"${id}${isOpen ? ' open' : ''}>`,
    `<summary><span>${lineHtml(path)}</span> <small>${lineHtml(fileNote(file))} ${size}</small></summary>`,
    ...rows.slice(0, MAX_LINES),
    ...notes.map((note) => `<p>${note}</p>`),
    '</details>',
  ].join('');
}

export function excerptHtml(title: string, { path, lines }: Excerpt, isFolded: boolean): string {
  const texts = coloured(
    path,
    lines.map(({ text }) => text),
  );
  const rows = lines.map(({ number, isNamed }, index) =>
    row(isNamed ? 'named' : '', [number], isNamed ? '▸' : '', texts[index] ?? ''),
  );
  return `<details class="code"${isFolded ? '' : ' open'}><summary><span>${lineHtml(title)}</span></summary>${rows.join('')}</details>`;
}
