import { EXPORT_MARK } from '../../protocols/code/paths.ts';
import { printable } from '../../platform/sanitize.ts';
import { SECOND } from '../../platform/time.ts';
import {
  fileAnchor,
  inlinesOf,
  type Block,
  type Inline,
  type Phrase,
} from '../../recording/review/blocks.ts';
import type { CastRequest } from './cast.ts';
import { excerptHtml, fileDiffHtml } from './code.ts';
import { escapeHtml, lineHtml } from './escape.ts';
import { playerScripts, playerSection } from './player.ts';
import { proseHtml } from './prose.ts';
import { STYLE } from './style.ts';

export interface PageRequest {
  readonly title: string;
  readonly blocks: Iterable<Block>;
  /** The links at the top. */
  readonly contents: readonly { readonly text: string; readonly anchor: string }[];
  /** The recording at several sizes, of which the page plays the one that fits the window. Empty without a recording. */
  readonly casts: readonly CastRequest[];
}

/** The page can reach nothing, and without a player it runs nothing either. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";
const PLAYER_POLICY = `${POLICY}; script-src 'unsafe-inline' 'wasm-unsafe-eval'; img-src data:; font-src data:`;

/** Files hold whole seconds, and the recorder sees a change a little later. */
const SEEK_LEAD = 1.5 * SECOND;

const anchorHtml = (anchor: string): string => escapeHtml(anchor.replace(/[^\p{L}\p{N}_.-]/gu, '_'));

const idHtml = (anchor?: string): string => (anchor ? ` id="${anchorHtml(anchor)}"` : '');

function inlineHtml(part: Inline, cast: CastRequest | null): string {
  if (typeof part === 'string') return lineHtml(part);
  const text = lineHtml(part.text);
  switch (part.kind) {
    case 'code':
      return `<code>${text}</code>`;
    case 'link':
      return `<a href="#${anchorHtml(part.anchor)}">${text}</a>`;
    case 'verdict':
      return `<span class="verdict ${part.verdict}">${text}</span>`;
    case 'time': {
      const t = cast?.recording.clock.momentsReading(part.at)[0] ?? Infinity;
      if (!cast || t > cast.recording.duration) return `<time>${text}</time>`;
      return `<a href="#replay" data-t="${t + SEEK_LEAD}"><time>${text}</time></a>`;
    }
  }
}

/** Each cell carries its column's name, which a phone shows in place of the head. */
function tableHtml(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const labels = head.map((label) => `<th>${label}</th>`).join('');
  const cellHtml = (html: string, column: number): string =>
    `<td data-label="${head[column] ?? ''}">${html}</td>`;
  const body = rows.map((row) => `<tr>${row.map(cellHtml).join('')}</tr>\n`).join('');
  return `<table><thead><tr>${labels}</tr></thead><tbody>\n${body}</tbody></table>`;
}

function blockHtml(block: Exclude<Block, { kind: 'diff' }>, cast: CastRequest | null): string {
  const phrase = (text: Phrase): string =>
    inlinesOf(text)
      .map((part) => inlineHtml(part, cast))
      .join('');
  switch (block.kind) {
    case 'heading':
      return `<h${block.level}${idHtml(block.anchor)}>${phrase(block.text)}</h${block.level}>`;
    case 'paragraph':
      return `<p>${phrase(block.text)}</p>`;
    case 'facts':
      return `<dl>${block.rows.map(([label, value]) => `<dt>${label}</dt><dd>${phrase(value)}</dd>`).join('')}</dl>`;
    case 'list':
      return `<ul>${block.items.map((item) => `<li>${phrase(item)}</li>`).join('')}</ul>`;
    case 'table':
      return tableHtml(
        block.head,
        block.rows.map((row) => row.map(phrase)),
      );
    case 'quote': {
      const words = `<blockquote>${proseHtml(block.text)}</blockquote>`;
      return block.isAside
        ? `<details class="quote"><summary>${phrase(block.source)}</summary>${words}</details>`
        : `<figure><figcaption>${phrase(block.source)}</figcaption>${words}</figure>`;
    }
    case 'output':
      return `<p>${lineHtml(block.title)}:</p><pre>${escapeHtml(printable(block.text))}</pre>`;
    case 'excerpt':
      return excerptHtml(block.title, block.excerpt, block.isAside ?? false);
    case 'replay':
      return cast ? playerSection(cast) : '';
  }
}

/** A review as one page that needs no network. */
export function* pagePieces({ title, blocks, contents, casts }: PageRequest): Generator<string> {
  const [cast = null] = casts;
  const links = contents.map(({ text, anchor }) => `<a href="#${anchorHtml(anchor)}">${lineHtml(text)}</a>`);
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="${EXPORT_MARK}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${cast ? PLAYER_POLICY : POLICY}">
<title>${lineHtml(title)}</title>
<style>${STYLE}</style>
${links.length > 0 ? `<nav id="contents"><div>${links.join('')}</div></nav>` : ''}
<main>
`;
  for (const block of blocks) {
    if (block.kind !== 'diff') yield `${blockHtml(block, cast)}\n`;
    else {
      for (const [index, file] of block.diff.files.entries()) {
        const id = idHtml(block.anchor && fileAnchor(block.anchor, index));
        yield `${fileDiffHtml(file, block.isFolded ?? false, id)}\n`;
      }
    }
  }
  yield '</main>\n';
  if (cast) yield* playerScripts(casts);
  yield '</html>\n';
}
