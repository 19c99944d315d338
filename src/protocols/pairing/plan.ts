import type { ListItem, Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { checkIsText, decodeWhole } from '../../platform/encoding.ts';
import { causeOf, Refusal } from '../../platform/errors.ts';
import { checkMessageSize } from '../../platform/limits.ts';
import { excerpt, linesOf } from '../../platform/words.ts';
import { isFieldLine, linkTasks, readTask, type Line, type PlanTask, type Unplaced } from './plan-tasks.ts';

// A plan in Markdown. The parser finds its structure; the words are taken from the source, as they were written.

export interface Plan {
  /** Empty when the plan has no title. */
  readonly goal: string;
  /** What else stands above the tasks. */
  readonly background: string;
  readonly tasks: readonly PlanTask[];
  readonly unplaced: readonly Unplaced[];
}

type Part = RootContent | ListItem;

const TASKS_HEADING = /^(the )?(tasks?( list)?|steps|to-?dos?|work( items)?|checklist)\W*$/i;
const TASK_HEADING = /^task \d+\b/i;

const firstLine = (node: Nodes): number => node.position?.start.line ?? 1;
const column = (node: Nodes): number => node.position?.start.column ?? 1;

function wordsOf(node: Nodes): string {
  if ('value' in node) return node.value;
  return 'children' in node ? node.children.map(wordsOf).join('') : '';
}

/** Blanks front matter, and writes pasted bullets and spaces as Markdown does. Every line keeps its number. */
function normalised(text: string): string {
  return linesOf(stripVTControlCharacters(text).replace(/[\u00a0\u202f]/g, ' '))
    .map((line) => line.replace(/^[\s•◦]*(?:(?:[-*+]|\d+[.)])\s+)?/, plainIndent))
    .join('\n')
    .replace(/^---\n\w+:[^]*?\n---$/m, (matter, at) => (at === 0 ? matter.replace(/[^\n]/g, '') : matter));
}

function plainIndent(start: string): string {
  return start.replace(/[•◦]\s*/, '- ').replace(/[^\S\t]/g, ' ');
}

/** The list items that are tasks: those under a heading such as "Tasks" if there is one, else all. */
function taskItems(parts: readonly Part[]): Part[] {
  const underTasks: Part[] = [];
  let tasksDepth: number | null = null;
  for (const part of parts) {
    if (part.type === 'listItem' && tasksDepth !== null) underTasks.push(part);
    if (part.type !== 'heading' || part.depth > (tasksDepth ?? 6)) continue;
    tasksDepth = TASKS_HEADING.test(wordsOf(part)) ? part.depth : null;
  }
  return underTasks.length > 0 ? underTasks : parts.filter(({ type }) => type === 'listItem');
}

/** Whether `part` goes on with the task that `start` began. People indent less than Markdown wants. */
function continues(start: Part, part: Part, opening: string): boolean {
  if (start.type === 'heading') return part.type !== 'heading' || part.depth > start.depth;
  return opening.search(/\S/) > column(start) || isFieldLine(opening);
}

/** Throws when the text holds no task, or its tasks wait for each other. */
export function readPlan(text: string, name: string): Plan {
  checkMessageSize(text);
  const source = normalised(text);
  const lines = source.split('\n').map((line, index): Line => ({ line: index + 1, text: line }));
  const linesIn = (from: Part, to = from): Line[] => lines.slice(firstLine(from) - 1, to.position?.end.line);
  const parts = fromMarkdown(source)
    .children.flatMap((node): Part[] => (node.type === 'list' ? node.children : [node]))
    .filter(
      (part) => part.type !== 'thematicBreak' && !(part.type === 'html' && part.value.startsWith('<!--')),
    );

  const headed = parts.filter(
    (part) => part.type === 'heading' && part.depth > 1 && TASK_HEADING.test(wordsOf(part)),
  );
  const starts = new Set(headed.length > 0 ? headed : taskItems(parts));
  const above: Part[] = [];
  const below: Part[] = [];
  const spans: { start: Part; end: Part }[] = [];
  let open: (typeof spans)[number] | null = null;
  for (const part of parts) {
    if (open && !headed.includes(part) && continues(open.start, part, linesIn(part)[0]?.text ?? '')) {
      open.end = part;
    } else if (starts.has(part)) {
      open = { start: part, end: part };
      spans.push(open);
    } else {
      open = null;
      (spans.length === 0 ? above : below).push(part);
    }
  }

  const unplaced: Unplaced[] = below.map((part) => ({
    line: firstLine(part),
    text: `"${excerpt(linesIn(part)[0]?.text ?? '', 60)}" belongs to no task`,
  }));
  const drafts = spans.flatMap(({ start, end }) => readTask(linesIn(start, end), unplaced) ?? []);
  if (drafts.length === 0) {
    throw new Refusal(`${name} holds no task. Write each as a list item, such as "- Parse fractions".`);
  }
  const tasks = linkTasks(drafts, name, unplaced);

  const told = above.filter((part) => !TASKS_HEADING.test(wordsOf(part)));
  const title = told.find(({ type }) => type === 'heading') ?? told.find(({ type }) => type === 'paragraph');
  const first = above[0];
  const last = told.at(-1);
  const isHeading = title?.type === 'heading';
  const titleLines = title && (isHeading || linesIn(title).length === 1) ? linesIn(title) : [];
  const background = first && last ? linesIn(first, last).filter((line) => !titleLines.includes(line)) : [];
  return {
    goal: title ? excerpt(wordsOf(title), 300).replace(/^goal: */i, '') : '',
    background: background
      .map((line) => line.text)
      .join('\n')
      .trim(),
    tasks,
    unplaced: unplaced.sort((a, b) => a.line - b.line),
  };
}

/** Reads the plan in a file, which may lie anywhere. It writes nothing. */
export function loadPlan(path: string): Plan {
  let text: string;
  try {
    text = checkIsText(decodeWhole(readFileSync(path)));
  } catch (error) {
    throw new Refusal(`Cannot read ${path}: ${causeOf(error)}.`);
  }
  return readPlan(text, path);
}
