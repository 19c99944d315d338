import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { MB } from '../../../platform/limits.ts';
import { linesOf } from '../../../platform/words.ts';

// A document as the gates read it: lines that know what they are part of, grouped under their headings.

export interface Line {
  /** Counted from 1. */
  readonly number: number;
  readonly text: string;
  kind: 'prose' | 'heading' | 'code' | 'comment' | 'quote';
}

export interface Section {
  readonly title: string;
  /** How deep its heading is. A label in bold or before a colon is the deepest. */
  readonly depth: number;
  readonly lines: Line[];
}

export interface Outline {
  readonly lines: readonly Line[];
  /** The first holds what comes before any heading. */
  readonly sections: readonly Section[];
}

export const LABEL_DEPTH = 7;
const LONGEST_LINE = 4000;
/** Beyond this, a document is read as plain prose. */
const MAX_PARSED = MB;

function* nodesOf(root: Nodes): Generator<Nodes> {
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    yield node;
    if ('children' in node) for (const child of node.children.toReversed()) waiting.push(child);
  }
}

function kindOf(node: Nodes): Line['kind'] | null {
  if (node.type === 'heading' || node.type === 'code') return node.type;
  if (node.type === 'html' && node.value.startsWith('<!--') && node.position?.start.column === 1) {
    return 'comment';
  }
  return node.type === 'blockquote' ? 'quote' : null;
}

/** `**Files**` and `Verification: npm test` each head what follows them. */
function labelOn(line: Line): Section | null {
  const { text } = line;
  const [, title, rest = ''] =
    /^\*\*([^*]{1,80})\*\*:?(.*)/.exec(text) ?? /^(\w[\w ]{0,40}):(.*)/.exec(text) ?? [];
  return title === undefined ? null : { title, depth: LABEL_DEPTH, lines: [{ ...line, text: rest }] };
}

export function outlineOf(document: string): Outline {
  const texts = linesOf(document.replace(/[\u00a0\u202f]/g, ' '));
  const lines = texts.map((text, index): Line => ({
    number: index + 1,
    text: text.slice(0, LONGEST_LINE),
    kind: 'prose',
  }));
  const depths = new Map<number, number>();
  for (const node of nodesOf(
    fromMarkdown(
      lines
        .map(({ text }) => text)
        .join('\n')
        .slice(0, MAX_PARSED),
    ),
  )) {
    const kind = kindOf(node);
    if (kind === null || !node.position) continue;
    const { start, end } = node.position;
    for (const line of lines.slice(start.line - 1, end.line)) line.kind = kind;
    if (node.type === 'heading') depths.set(start.line, node.depth);
  }

  const sections: Section[] = [{ title: '', depth: 0, lines: [] }];
  for (const line of lines) {
    const depth = depths.get(line.number);
    const label = line.kind === 'prose' ? labelOn(line) : null;
    if (depth !== undefined) sections.push({ title: line.text.replace(/^[\s#]+/, ''), depth, lines: [] });
    else if (label) sections.push(label);
    else if (line.kind !== 'heading' && line.kind !== 'comment') sections.at(-1)?.lines.push(line);
  }
  return { lines, sections };
}

/** Each section whose title fits, with the sections below it. The document's own title heads no section. */
export function sectionsTitled({ sections }: Outline, title: RegExp): Section[] {
  const [first, ...others] = sections.filter(({ depth }) => depth === 1);
  const documentTitle = others.length === 0 && first === sections[1] ? first : null;
  let open: Section | null = null;
  return sections.filter((section) => {
    if (open && section.depth <= open.depth) open = null;
    if (section !== documentTitle && title.test(section.title)) open ??= section;
    return open !== null;
  });
}

/** The lines of some sections that have a word on them. */
export function wordedLines(sections: readonly Section[]): Line[] {
  return sections.flatMap(({ lines }) => lines).filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
}
