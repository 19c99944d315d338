import { fencedLines } from '../../../files/reading/fences.ts';
import { excerpt, oneLine } from '../../../platform/words.ts';
import { fieldsIn, indentOf, isFieldLine, writeSetIn, type Field } from './fields.ts';
import { ownNumbering, type Entry } from './entries.ts';
import { BOX, isTicked, numberingOf, unbold, withoutDoneMark, type Numbering } from './headings.ts';
import { headingText, lineage, MARKER, openingOf, type Line, type Section } from './outline.ts';

// One task of a plan, read from its lines.

/** Words that say what a task waits for. */
export interface Wait extends Line {
  /** They can mean only tasks, so the lead is told if they name none. */
  readonly isSure: boolean;
  readonly isInTitle?: boolean;
}

export interface Draft {
  readonly line: number;
  readonly numbering: Numbering | null;
  /** The number of its item in a numbered list. */
  readonly position: string | null;
  readonly section: Section;
  readonly title: string;
  readonly description: string;
  readonly doneWhen: string;
  readonly files: readonly string[];
  readonly waits: readonly Wait[];
  readonly isDone: boolean;
}

const MAX_TITLE = 160;
const MAX_LINE = 500;
/** A line of at least this length that ends in mid-sentence was wrapped by an editor. */
const MIN_WRAPPED = 68;
const TAGS = /^(?:\[(?:P\d?|US\d+|[A-Z]{1,3}-?\d+)\]\s*|\(P\)\s*|[🔴🟠🟡🟢🟥🟧🟨🟩⬜🔲]\s*)+/u;
const CRITERIA = /\s*\(ACs?\b[^)]*\)/;
const WAITS =
  /\s*[([](depends(?: on)?|blocked by|after|requires|needs|deps?):? ([^)\]]*\d[^)\]]*)[)\]]|[,;.–—-]? (depends on|blocked by):? (.*\d)\.?$/i;
const ONLY_IDS = /^(?:(?:tasks?|steps?|and)\b|[A-Z]*-?[\d.]+[a-z]?|[\s,&#–-])+$/i;

function dedented(lines: readonly string[]): string {
  const expanded = lines.map((line) => line.replace(/^\t+/, (tabs) => '    '.repeat(tabs.length)));
  const indent = Math.min(...expanded.map(indentOf).filter((width) => width >= 0));
  return expanded
    .map((line) => line.slice(indent).trimEnd())
    .join('\n')
    .replace(/^\n+|\n+$/g, '');
}

/** How many lines an item's first sentence was wrapped over. */
function wrappedLines(lines: readonly Line[]): number {
  const goesOn = ({ text }: Line, next = ''): boolean =>
    text.length >= MIN_WRAPPED &&
    !/[.:!?]\s*$/.test(text) &&
    /^\s*[^\s|>]/.test(next) &&
    !/^\s*(```|[A-Z][a-z]+ )/.test(next) &&
    !MARKER.test(next) &&
    !isFieldLine(next);
  return lines.findIndex((line, index) => !goesOn(line, lines[index + 1]?.text)) + 1;
}

/** A long title ends with its bold start, or else with its first clause. */
function shortened(title: string, opening: string): string {
  const bold = /\*\*([^*]+ [^*]+?)[.:]?\*\*(?:(?<=[.:]\*\*)|[.:]| [-–—]) /.exec(opening)?.[1];
  if (bold !== undefined && title.startsWith(bold) && title.length > MAX_TITLE / 2) return bold;
  if (title.length <= MAX_TITLE) return title;
  const clause =
    /^(.{20,}?)(?:(?<!\b(?:e\.g|i\.e|vs|with|for|\w+ing))[.:;] | [–—] )/.exec(title)?.[1] ?? title;
  const isWhole = clause.split('`').length % 2 === 1 && clause.split('(').length === clause.split(')').length;
  return excerpt(isWhole ? clause : title, MAX_TITLE);
}

function areStepsTicked(body: readonly string[]): boolean {
  const fenced = fencedLines(body.map((text) => text.trimStart()));
  const boxes = body
    .filter((text, index) => !fenced.has(index) && MARKER.test(text))
    .map((text) => BOX.exec(text.replace(MARKER, '')))
    .filter((box) => box !== null);
  return (
    boxes.some(([, mark]) => isTicked(mark)) &&
    boxes.every(([, mark, star]) => isTicked(mark) || star?.endsWith('*'))
  );
}

function isDoneSection({ kind, title, depth }: Section): boolean {
  return kind === 'done' || (depth > 1 && withoutDoneMark(title) !== title);
}

/** What a task's first line says, with the lines that it was wrapped over. */
interface Head {
  readonly length: number;
  readonly numbering: Numbering | null;
  readonly title: string;
  /** What the title leaves out. */
  readonly remarks: readonly string[];
  readonly waits: readonly Wait[];
  /** Null where it has neither a box nor a mark. */
  readonly isDone: boolean | null;
}

function readHead(entry: Entry): Head {
  const { form, lines } = entry;
  const { line = 0, text: first = '' } = lines[0] ?? {};
  const length = form === 'item' ? wrappedLines(lines) : 1;
  const wrapped = lines.slice(1, length).map(({ text }) => text);
  const opening = form === 'item' ? oneLine([openingOf(entry), ...wrapped].join('\n')) : headingText(first);
  const [, mark, star] = BOX.exec(opening) ?? [];
  const marked = unbold(opening.replace(BOX, '').replace(/<!--.*?-->/g, ''));
  const unmarked = unbold(withoutDoneMark(marked));
  const numbering = form === 'item' ? ownNumbering(unmarked) : numberingOf(unmarked);
  const named = unbold((numbering?.rest ?? unmarked).replace(TAGS, ''));
  const plain = withoutDoneMark(named);
  const wait = WAITS.exec(plain);
  const waited = wait?.[2] ?? wait?.[4] ?? '';
  const written = (wait && ONLY_IDS.test(waited) ? plain.replace(wait[0], '') : plain)
    .replace(/(?<![`\w])\[([^\]]+)\]\([^)\s]+\)/g, '$1')
    .replace(CRITERIA, '')
    .replace(/:$/, '')
    .trim();
  // A task that is only a number goes by its first step.
  const step = unbold(
    openingOf({ lines: lines.slice(length).filter(({ text }) => text.trim() !== '') }).replace(BOX, ''),
  );
  const title =
    written === '' && numbering
      ? shortened(`${numbering.id}${step && `: ${step}`}`, '')
      : shortened(written, opening);
  const isCalledDone = unmarked !== marked || plain !== named;
  return {
    length,
    numbering,
    title,
    remarks: [
      title === written ? (CRITERIA.exec(plain)?.[0].trim() ?? '') : plain,
      star?.endsWith('*') && star !== '**' ? 'The plan marks this as optional.' : '',
    ],
    waits: wait ? [{ line, text: waited, isSure: /depends|blocked/i.test(wait[0]), isInTitle: true }] : [],
    isDone: mark === undefined ? isCalledDone || null : isTicked(mark) || marked.startsWith('~~'),
  };
}

/** Null when it has no title, or is called off. What it cannot use of the task is added to `notices`. */
export function readTask(entry: Entry, notices: Line[]): Draft | null {
  const { lines, section } = entry;
  const { line = 0, text: first = '' } = lines[0] ?? {};
  const head = readHead(entry);
  const { title, numbering } = head;
  const rest = lines.slice(head.length);
  const body = rest.map(({ text }) => text);
  const fields = fieldsIn(body);
  const called = (...names: Field['name'][]): Field[] => fields.filter(({ name }) => names.includes(name));
  const lineOf = ({ at }: Field): number => rest[at[0] ?? 0]?.line ?? line;
  const status = called('status')[0]?.values[0] ?? '';
  if (title === '' || /^\W*(deferred|cancell?ed|skipped|won.?t)/i.test(status)) {
    notices.push({
      line,
      text:
        title === ''
          ? 'this item has no title'
          : `"${excerpt(title, 50)}", whose status is ${excerpt(status, 30)}`,
    });
    return null;
  }
  const files = writeSetIn(called('files').flatMap(({ values }) => values));
  const [unclear] = files === null ? called('files') : [];
  if (unclear && head.isDone !== true) {
    notices.push({ line: lineOf(unclear), text: 'not all of Files: is paths, so the task has no write set' });
  }
  // A field that says more than was taken from it stays in the description.
  const isSpent = ({ name, values, at }: Field): boolean =>
    name === 'done' ||
    (name === 'files' && files !== null && at.length === 1 && !/:\d| [-–—] /.test(values.join())) ||
    (name === 'after' && values.every((value) => ONLY_IDS.test(value)));
  const spent = new Set(fields.filter(isSpent).flatMap(({ at }) => at));
  const doneWhen = oneLine(
    called('done')
      .flatMap(({ values }) => values)
      .join('\n'),
  ).replaceAll(' ; ', '; ');
  const description = [
    ...head.remarks,
    dedented(body.filter((_, index) => !spent.has(index))),
    doneWhen.length > MAX_LINE ? `Done when: ${doneWhen}` : '',
  ];
  const isCalledDone = /^\W*(done|completed?|finished)\b|^✅/i.test(status);
  const isInDone = lineage(section).some(isDoneSection) && !body.some((text) => /^\s*[-*+] \[ \]/.test(text));
  return {
    line,
    numbering,
    position: /^\s*(\d+)[.)]/.exec(first)?.[1] ?? null,
    section,
    title,
    description: description.filter(Boolean).join('\n\n'),
    doneWhen: excerpt(doneWhen, MAX_LINE),
    files: files ?? [],
    waits: [
      ...head.waits,
      ...called('after', 'needs').flatMap((field) =>
        field.values.map((text) => ({ line: lineOf(field), text, isSure: field.name === 'after' })),
      ),
      ...rest.flatMap((each) => {
        const text = /^\W*depends on (.*\d.*)/i.exec(each.text)?.[1];
        return text === undefined ? [] : { line: each.line, text, isSure: false };
      }),
    ],
    isDone: head.isDone ?? (isCalledDone || areStepsTicked(body) || isInDone),
  };
}
