import { Refusal } from '../../platform/errors.ts';
import { unique } from '../../platform/lists.ts';
import { excerpt, oneLine } from '../../platform/words.ts';
import { fencedLines } from '../../files/reading/fences.ts';

// One task of a plan: its title, its description and its `Done when:`, `Files:` and `After:` lines.

export interface Line {
  readonly line: number;
  readonly text: string;
}

/** Something in a plan that was left out, and why. */
export type Unplaced = Line;

export interface PlanTask {
  readonly line: number;
  readonly title: string;
  readonly description: string;
  readonly doneWhen: string;
  readonly files: readonly string[];
  /** Tasks of this plan by their index in it, and tasks of the team by their ID. */
  readonly after: readonly (number | string)[];
  /** Its box is ticked. */
  readonly isDone: boolean;
}

interface Draft extends Omit<PlanTask, 'after'> {
  /** The number that stands in front of it. */
  readonly number: number | null;
  readonly after: readonly Line[];
}

const LONGEST_LINE = 500;
const START = /^\s*(?:#+\s+\W*task\s+(\d+)\W*|(\d+)[.)]|[-*+])\s*(?:\[([ xX])\](?:\s+|$))?/i;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/;
const FIELD = /^[*_]*(done[ -]when|files?|after|depends on|blocked by)[*_]*\s*:(?:[*_]+(?=\s|$))?\s*(.*)/i;

function fieldIn(text: string): { name: 'done' | 'files' | 'after'; value: string } | null {
  const [, label, value = ''] = FIELD.exec(text.replace(BULLET, '').trim()) ?? [];
  if (label === undefined) return null;
  if (/^done/i.test(label)) return { name: 'done', value };
  return { name: /^file/i.test(label) ? 'files' : 'after', value };
}

export function isFieldLine(text: string): boolean {
  return fieldIn(text) !== null;
}

const indentOf = (text: string): number => text.replaceAll('\t', '    ').search(/\S/);

/** Whether a line carries on the field that starts on `field`: wrapped text, or a list under it. */
function carriesOn(field: string, text: string): boolean {
  if (text.trim() === '') return false;
  return indentOf(text) > indentOf(field) || (fieldIn(field)?.value === '' && !BULLET.test(field));
}

function dedented(lines: readonly string[]): string {
  const expanded = lines.map((line) => line.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length)));
  const indent = Math.min(...expanded.map(indentOf).filter((width) => width >= 0));
  return expanded
    .map((line) => line.slice(indent).trimEnd())
    .join('\n')
    .replace(/^\n+|\n+$/g, '');
}

function pathsIn(value: string): string[] {
  const quoted = /(?<=^|[\s,;])`([^`]+)`/g;
  const words = value.replace(quoted, ' ').replace(/\s\(.*?\)(?=[\s,;.]|$)/g, ' ');
  return [
    ...[...value.matchAll(quoted)].map(([, path = '']) => path),
    ...words.split(/[\s,;]+/).map((word) => word.replace(/(?<=\w)\.$/, '')),
  ].filter((path) => !/^(|and|none|-|\.|\w+:)$/i.test(path));
}

/** Reads a task from its lines. Null when it has no title. */
export function readTask([first, ...body]: readonly Line[], unplaced: Unplaced[]): Draft | null {
  if (!first) return null;
  const [start = '', headingNumber, itemNumber, box] = START.exec(first.text) ?? [];
  const written = first.text
    .slice(start.length)
    .trim()
    .replace(/^(\*\*|__)(.+?)\1/, '$2')
    .replace(/(?<= )\*\*([^*\s/](?:[^*]*[^*\s/])?)\*\*/g, '$1');
  if (written === '') {
    unplaced.push({ line: first.line, text: 'this item has no title' });
    return null;
  }

  const fields = { done: [] as Line[], files: [] as Line[], after: [] as Line[] };
  const description: string[] = [];
  const fenced = fencedLines(body.map(({ text }) => text.trimStart()));
  let open: { text: string; values: Line[] } | null = null;
  for (const [index, { line, text }] of body.entries()) {
    const field = fenced.has(index) ? null : fieldIn(text);
    if (field) {
      open = { text, values: fields[field.name] };
      open.values.push({ line, text: field.value });
    } else if (open && carriesOn(open.text, text)) {
      const isItem = BULLET.test(text) && open.values === fields.done && open.values.at(-1)?.text !== '';
      open.values.push({ line, text: `${isItem ? '; ' : ''}${text.replace(BULLET, '')}` });
    } else {
      open = null;
      description.push(text);
    }
  }

  const doneWhen = oneLine(fields.done.map(({ text }) => text).join('\n')).replaceAll(' ; ', '; ');
  const number = headingNumber ?? itemNumber;
  // What is too long for its one line is kept whole in the description.
  const whole = [
    written.length > LONGEST_LINE ? written : '',
    dedented(description),
    doneWhen.length > LONGEST_LINE ? `Done when: ${doneWhen}` : '',
  ];
  return {
    line: first.line,
    number: number === undefined ? null : Number(number),
    title: excerpt(written, LONGEST_LINE),
    description: whole.filter(Boolean).join('\n\n'),
    doneWhen: excerpt(doneWhen, LONGEST_LINE),
    files: unique(fields.files.flatMap(({ text }) => pathsIn(text))),
    after: fields.after,
    isDone: box?.toLowerCase() === 'x',
  };
}

export function titleKey(title: string): string {
  return title
    .normalize()
    .toLowerCase()
    .replace(/[`*_"“”]|\.$/g, '')
    .trim();
}

function checkNoCircle(tasks: readonly PlanTask[], name: string): void {
  const cleared = new Set<PlanTask>();
  const visit = (task: PlanTask, waiting: readonly PlanTask[]): void => {
    if (cleared.has(task)) return;
    if (waiting.includes(task)) {
      throw new Refusal(`${name}:${task.line}: "${excerpt(task.title, 60)}" would wait for itself.`);
    }
    for (const index of task.after) {
      const earlier = typeof index === 'number' ? tasks[index] : undefined;
      if (earlier) visit(earlier, [...waiting, task]);
    }
    cleared.add(task);
  };
  for (const task of tasks) visit(task, []);
}

/** Works out what each `After:` means: a number or a title of this plan, or a task ID such as T2. */
export function linkTasks(drafts: readonly Draft[], name: string, unplaced: Unplaced[]): PlanTask[] {
  const byTitle = new Map(drafts.map(({ title }, index) => [titleKey(title), index]));
  // Markdown lets every item be numbered 1, and then only the order counts.
  const isNumbered = new Set(drafts.map(({ number }) => number ?? drafts[0]?.number)).size === drafts.length;
  const byNumber = new Map(
    drafts.map(({ number }, index) => [(isNumbered ? number : null) ?? index + 1, index]),
  );
  const find = (word: string): number | string | undefined => {
    if (/^t\d+$/i.test(word)) return word.toUpperCase();
    const number = /^(?:(?:task|step)s? *)?#?(\d+)\.?$/i.exec(word)?.[1];
    return number === undefined ? byTitle.get(titleKey(word)) : byNumber.get(Number(number));
  };
  const linksIn = ({ line, text }: Line): (number | string)[] => {
    const words = byTitle.has(titleKey(text)) ? [text] : text.split(/[,;&]|\band\b|(?<=\d) (?=[#Tt]?\d)/);
    return words
      .map((word) => word.trim())
      .filter((word) => !/^(|-|none|nothing)$/i.test(word))
      .flatMap((word) => {
        const found = find(word);
        if (found === undefined) unplaced.push({ line, text: `After: "${excerpt(word, 60)}" names no task` });
        return found ?? [];
      });
  };
  const tasks = drafts.map((draft) => ({ ...draft, after: unique(draft.after.flatMap(linksIn)) }));
  checkNoCircle(tasks, name);
  return tasks;
}
