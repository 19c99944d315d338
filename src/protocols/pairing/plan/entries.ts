import { BOX, kindOf, numberingOf, SET_ASIDE, STAGE_WORD, TASK_WORD, unbold } from './headings.ts';
import type { Kind, Numbering } from './headings.ts';
import { lineage, MARKER, openingOf, sectionsIn, wordsOf } from './outline.ts';
import type { Block, Line, Section } from './outline.ts';

// What a section holds that may be a task: an item, a box, a row of a table, or the section itself.

/** The lines of one task. */
export interface Entry {
  readonly form: 'heading' | 'item';
  readonly lines: readonly Line[];
  /** The section that holds it. */
  readonly section: Section;
}

export const startOf = ({ lines }: Pick<Entry, 'lines'>): number => lines[0]?.line ?? 0;
export const isItem = ({ node }: Block): boolean => node.type === 'listItem';
export const isUnder = ({ section }: Entry, among: readonly Section[]): boolean =>
  lineage(section).some((each) => among.includes(each));

export function asEntry(section: Section): Entry {
  return { form: 'heading', lines: section.lines, section: section.parent ?? section };
}

/** The ID that an item gives itself, as `T007`, `1.2` or `Task 3`. "Add 2 tests" has none. */
export function ownNumbering(opening: string): Numbering | null {
  const text = unbold(opening.replace(BOX, ''));
  const numbering = numberingOf(text);
  if (!numbering) return null;
  const { word, id, rest } = numbering;
  if (TASK_WORD.test(word)) return numbering;
  const isSetOff = /-|\d{3}/.test(id) || /^[:.\]]/.test(text.slice(text.indexOf(id) + id.length));
  const isCode = /^[A-Z]+-?\d/.test(id) && isSetOff && !/^(utf|sha|iso)$/.test(word);
  return rest !== '' && (word === '' || STAGE_WORD.test(word) || isCode) ? numbering : null;
}

export const idOf = (entry: Entry | undefined): Numbering | null =>
  entry ? ownNumbering(openingOf(entry)) : null;

/** The words before an item's colon. */
export const labelOf = (item: Pick<Entry, 'lines'>): string =>
  /^([^:]{1,40}):/.exec(unbold(openingOf(item)))?.[1] ?? '';

export function hasBox({ lines }: Pick<Entry, 'lines'>): boolean {
  return lines.some(({ text }) => MARKER.test(text) && BOX.test(text.replace(MARKER, '')));
}

/** The nearest heading that says anything counts, but what stands under criteria stays criteria. */
export function kindAt(section: Section | null): Kind | null {
  const kinds = lineage(section).map(({ kind }) => kind);
  return kinds.includes('criteria') && kinds[0] !== 'tasks' ? 'criteria' : (kinds.find(Boolean) ?? null);
}

/** The section and all within it, but for what is out of scope. */
export function inScope(section: Section): Section[] {
  return sectionsIn(section).filter((each) => !lineage(each).some(({ kind }) => kind === 'excluded'));
}

export function itemsOf(section: Section): Entry[] {
  const isAside = (block: Block): boolean =>
    kindOf(labelOf(block)) === 'excluded' ||
    /^notes?$/i.test(labelOf(block)) ||
    SET_ASIDE.test(openingOf(block));
  return section.blocks
    .filter((block) => isItem(block) && !isAside(block))
    .map(({ lines }) => ({ form: 'item', lines, section }));
}

/** Under "4. Verification", box 4.1 is a task like those before it. */
function countsOn(last: Entry | undefined, item: Entry): boolean {
  const [before, own] = [idOf(last), idOf(item)];
  return (
    before !== null &&
    own?.word === before.word &&
    own.number.localeCompare(before.number, 'en', { numeric: true }) > 0
  );
}

/** People forget a box in the middle of a list. */
function standsAmongBoxes(item: Entry, neighbours: readonly (Entry | undefined)[]): boolean {
  const touches = (other: Entry): boolean => Math.abs(startOf(other) - startOf(item)) === 1;
  return (
    labelOf(item) === '' &&
    neighbours.some((other) => other && touches(other) && hasBox(other) && !idOf(other))
  );
}

/** The items with boxes. A subtask such as 1.1 joins task 1, even at the margin. */
export function boxesIn(sections: readonly Section[]): Entry[] {
  const found: Entry[] = [];
  for (const section of sections) {
    const items = itemsOf(section);
    for (const [index, item] of items.entries()) {
      const last = found.at(-1);
      if (kindAt(section) === 'criteria' && !countsOn(last, item)) continue;
      if (!hasBox(item) && !standsAmongBoxes(item, [items[index - 1], items[index + 1]])) continue;
      const isSubtask = last?.section === section && idOf(item)?.number.startsWith(`${idOf(last)?.number}.`);
      if (isSubtask) found[found.length - 1] = { ...last, lines: [...last.lines, ...item.lines] };
      else found.push(item);
    }
  }
  return found;
}

function rowsOfTable({ node }: Block, section: Section): Entry[] {
  if (node.type !== 'table') return [];
  const [head = [], ...rows] = node.children.map((row) => row.children.map(wordsOf));
  const column = (name: RegExp): number => head.findIndex((cell) => name.test(cell));
  const isWork = /^(task|step|work item|to-?do)$/i;
  const named = column(isWork);
  const holdsIds = named >= 0 && rows.every((row) => /^\S*\d\S*$/.test(row[named] ?? ''));
  const id = holdsIds ? named : column(/^(id|#|no\.?|task id)$/i);
  const worded = head.findIndex((cell, at) => at !== id && isWork.test(cell));
  const title = worded >= 0 ? worded : column(/^(title|name|description|what)$/i);
  if (title < 0 || (named < 0 && id < 0)) return [];
  return rows.map((row, index) => {
    const line = node.children[index + 1]?.position?.start.line ?? 0;
    const box = row.find((cell) => /^(\[.\]|✅)$/.test(cell));
    const opening = [box, id >= 0 && `${row[id]}.`, row[title]].filter(Boolean).join(' ');
    const others = row.flatMap((cell, at) =>
      cell && cell !== box && at !== title && at !== id ? `  ${head[at]}: ${cell}` : [],
    );
    return { form: 'item', section, lines: [`- ${opening}`, ...others].map((text) => ({ line, text })) };
  });
}

/** The rows of the tables that have a column of tasks, each written as an item. */
export function rowsIn(sections: readonly Section[]): Entry[] {
  return sections.flatMap((section) => section.blocks.flatMap((block) => rowsOfTable(block, section)));
}
