import type { ListItem, Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { stripVTControlCharacters } from 'node:util';
import { linesOf } from '../../../platform/words.ts';
import { isFieldLine } from './fields.ts';
import {
  BOX,
  kindOf,
  numberingOf,
  SET_ASIDE,
  STAGE_WORD,
  TASK_WORD,
  unbold,
  withoutDoneMark,
  type Kind,
  type Numbering,
} from './headings.ts';

// A plan as a tree of sections. The parser finds the structure, and the words are taken from the source.

export interface Line {
  readonly line: number;
  readonly text: string;
}

/** A paragraph, a table, a block of code, or an item of a list with all that is indented below it. */
export interface Block {
  readonly node: RootContent | ListItem;
  readonly lines: Line[];
}

export interface Section {
  readonly title: string;
  readonly depth: number;
  kind: Kind | null;
  numbering: Numbering | null;
  /** Its heading is the title of the whole plan. */
  isTitle: boolean;
  readonly parent: Section | null;
  /** From its heading to the end of its last subsection. */
  readonly lines: Line[];
  /** Its own, without those of its subsections. */
  readonly blocks: Block[];
  readonly children: Section[];
}

// Lines that act as headings rank below the real ones: `**Step 1: Parse**`, and then `Out of scope:`.
const STEP_DEPTH = 7;
export const LABEL_DEPTH = 8;

export const MARKER = /^\s*(?:[-*+]|\d+[.)])(?:\s+|$)/;

export function wordsOf(node: Nodes): string {
  if ('value' in node) return node.value;
  return 'children' in node ? node.children.map(wordsOf).join('') : '';
}

function plainStart(line: string): string {
  return line
    .replace(/^[\s•◦]*(?:(?:[-*+]|\d+[.)])\s+)?/, (start) =>
      start.replace(/[•◦]\s*/, '- ').replace(/[^\S\t]/g, ' '),
    )
    .replace(/^(\s*)(?:[-*] )?([☐☑☒])\ufe0f?/, (_, indent, box) => `${indent}- [${box === '☐' ? ' ' : 'x'}]`)
    .replace(/^(\s*)[-*]?(?=\[[ xX]\] )/, '$1- ');
}

/** Blanks front matter, and writes pasted bullets, boxes and spaces as Markdown does. Every line keeps its number. */
function normalised(text: string): Line[] {
  return linesOf(stripVTControlCharacters(text).replace(/[\u00a0\u202f]/g, ' '))
    .map(plainStart)
    .join('\n')
    .replace(/^---\n[\w-]+:[^]*?\n---$/m, (matter, at) => (at === 0 ? matter.replace(/[^\n]/g, '') : matter))
    .split('\n')
    .map((line, index) => ({ line: index + 1, text: line }));
}

export function headingText(line: string): string {
  return unbold(line.replace(/^\s*#+\s+|\s+#+\s*$/g, ''));
}

function labelDepth(text: string): number | null {
  if (!/^(\*\*|\p{L})/u.test(text) || isFieldLine(text)) return null;
  const isBold = /^\*\*[^*]+\*\*\W*$/.test(text);
  const words = unbold(text);
  const { word, id = '' } = numberingOf(words) ?? {};
  if (word === '' && (isBold || /^\*\*\w+[.)] [^*]+\*\*/.test(text))) return STEP_DEPTH;
  const isStep = word !== undefined && word !== 't' && (TASK_WORD.test(word) || STAGE_WORD.test(word));
  if (isStep && (isBold || /^(:| [-–—]) /.test(words.slice(id.length)))) return STEP_DEPTH;
  const isLabel = isBold || /^(\S+ ){0,5}\S+:$/.test(words);
  return isLabel && kindOf(words) !== null ? LABEL_DEPTH : null;
}

const styleOf = (line: string): string =>
  BOX.test(line.replace(MARKER, '')) ? 'box' : /^\s*\d/.test(line) ? 'number' : 'bullet';

/** People indent less than Markdown wants, and write a task's fields at the margin. */
function continues(item: Block, opening: string): boolean {
  const column = item.node.position?.start.column ?? 1;
  const isField = isFieldLine(opening) && !BOX.test(opening.replace(MARKER, ''));
  // One space is a slip between items of one style, and an indent between those of two.
  const isOtherStyle = MARKER.test(opening) && styleOf(opening) !== styleOf(item.lines[0]?.text ?? '');
  return item.node.type === 'listItem' && (opening.search(/\S/) > column - (isOtherStyle ? 1 : 0) || isField);
}

function newSection(title: string, depth: number, parent: Section | null): Section {
  const unmarked = withoutDoneMark(title.replace(BOX, ''));
  const numbering = numberingOf(unmarked);
  // In "Task 2: Design" the words are the task's, and say nothing of what kind of section it is.
  const kind = numbering?.word && !SET_ASIDE.test(title) ? null : kindOf(unmarked);
  const section = {
    title,
    depth,
    kind,
    numbering,
    isTitle: false,
    parent,
    lines: [],
    blocks: [],
    children: [],
  };
  parent?.children.push(section);
  return section;
}

/** The section and those that hold it, nearest first. */
export function lineage(section: Section | null): Section[] {
  return section ? [section, ...lineage(section.parent)] : [];
}

/** The section and all within it, in the plan's order. */
export function sectionsIn(section: Section): Section[] {
  return [section, ...section.children.flatMap(sectionsIn)];
}

/** The first heading is the title, unless it is one section among its like. */
function markTitle({ children: [first, ...others], blocks }: Section): void {
  if (!first || first.depth >= STEP_DEPTH || blocks.some(({ node }) => node.type === 'listItem')) return;
  const isSection = ({ numbering, kind }: Section): boolean => numbering !== null || kind !== null;
  const isAbove = first.children.length > 0;
  first.isTitle =
    others.length === 0
      ? first.depth === 1 || isAbove || !isSection(first)
      : first.depth === 1 && !isSection(first) && (isAbove || others.every(isSection));
  if (!first.isTitle) return;
  // "Future of billing" says nothing of what is under it, and "Phase 3" is then no step.
  first.kind = null;
  first.numbering = null;
}

export function outlineOf(text: string): Section {
  const lines = normalised(text);
  const isUnderlined = (index: number): boolean => /^(=+|-+)\s*$/.test(lines[index + 1]?.text ?? '');
  // Plain text has its sections at the margin, and their lists indented.
  const isAboveList = ({ text: words }: Line, index: number): boolean =>
    /^\p{L}.{0,40}$/u.test(words) &&
    !isFieldLine(words) &&
    /^ {2,4}[-*+] /.test(lines[index + 1]?.text ?? '');
  const plainDepth = lines.filter(isAboveList).length > 1 && !/^#/m.test(text) ? STEP_DEPTH : null;
  const depths = lines.map((line, index) =>
    isUnderlined(index) ? null : (labelDepth(line.text) ?? (isAboveList(line, index) ? plainDepth : null)),
  );
  const parsed = fromMarkdown(
    lines.map((line, index) => (depths[index] ? '###### x' : line.text)).join('\n'),
    { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] },
  );
  const root = newSection('', 0, null);
  let section = root;
  for (const node of parsed.children.flatMap((top): Block['node'][] =>
    top.type === 'list' ? top.children : [top],
  )) {
    if (node.type === 'thematicBreak' || (node.type === 'html' && node.value.startsWith('<!--'))) continue;
    const start = (node.position?.start.line ?? 1) - 1;
    const end = node.position?.end.line;
    const opening = lines[start]?.text ?? '';
    const last = section.blocks.at(-1);
    if (node.type === 'heading') {
      const depth = depths[start] ?? node.depth;
      const parent = lineage(section).find((open) => open.depth < depth) ?? root;
      section = newSection(headingText(opening), depth, parent);
    } else if (last && continues(last, opening)) {
      last.lines.push(...lines.slice(last.lines.at(-1)?.line, end));
    } else {
      // A label covers one list, or one paragraph.
      const hasEnded = last && (node.type !== 'listItem' || isBoxAfterBullets(last, opening));
      if (section.depth === LABEL_DEPTH && hasEnded) section = section.parent ?? root;
      section.blocks.push({ node, lines: lines.slice(start, end) });
    }
    for (const open of lineage(section)) {
      open.lines.push(...lines.slice(open.lines.at(-1)?.line ?? start, end));
    }
  }
  markTitle(root);
  return root;
}

/** What an item says on its first line, after its bullet or number. */
export function openingOf({ lines }: { readonly lines: readonly Line[] }): string {
  return (lines[0]?.text ?? '').replace(MARKER, '');
}

function isBoxAfterBullets(last: Block, opening: string): boolean {
  return BOX.test(opening.replace(MARKER, '')) && !BOX.test(openingOf(last));
}
