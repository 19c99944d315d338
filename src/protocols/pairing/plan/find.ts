import { Refusal } from '../../../platform/errors.ts';
import { groupBy } from '../../../platform/lists.ts';
import { excerpt, listed } from '../../../platform/words.ts';
import { fieldsIn } from './fields.ts';
import { BOX, kindOf, NO_WORK_WORD, numberingOf, STAGE_WORD, TASK_WORD, unbold } from './headings.ts';
import type { Kind, Numbering } from './headings.ts';
import { LABEL_DEPTH, lineage, MARKER, openingOf, sectionsIn, wordsOf } from './outline.ts';
import type { Block, Line, Section } from './outline.ts';

// Finds the work in an outline. The plainest sign wins: numbered steps, then boxes, then a section that names itself.

/** The lines of one task. */
export interface Entry {
  readonly form: 'heading' | 'item';
  readonly lines: readonly Line[];
  /** The section that holds it. */
  readonly section: Section;
}

const startOf = ({ lines }: Pick<Entry, 'lines'>): number => lines[0]?.line ?? 0;
const inOrder = (entries: readonly Entry[]): Entry[] => entries.toSorted((a, b) => startOf(a) - startOf(b));
const isItem = ({ node }: Block): boolean => node.type === 'listItem';

function asEntry(section: Section): Entry {
  return { form: 'heading', lines: section.lines, section: section.parent ?? section };
}

/** The ID that an item gives itself, as `T007`, `1.2` or `Task 3`. "Add 2 tests" has none. */
export function ownNumbering(opening: string): Numbering | null {
  const text = unbold(opening.replace(BOX, ''));
  const numbering = numberingOf(text);
  if (!numbering || numbering.rest === '') return null;
  const { word, id } = numbering;
  const isCode =
    /^[A-Z]+-?\d/.test(id) &&
    (/-|\d{3}/.test(id) || /^[:.\]]/.test(text.slice(text.indexOf(id) + id.length)));
  return word === '' ||
    TASK_WORD.test(word) ||
    STAGE_WORD.test(word) ||
    (isCode && !/^(utf|sha|iso)$/.test(word))
    ? numbering
    : null;
}

export function hasBox({ lines }: Pick<Entry, 'lines'>): boolean {
  return lines.some(({ text }) => MARKER.test(text) && BOX.test(text.replace(MARKER, '')));
}

/** The rows of a table that has a column of tasks, each written as an item. */
function rowsOf({ node }: Block, section: Section): Entry[] {
  if (node.type !== 'table') return [];
  const [head = [], ...rows] = node.children.map((row) => row.children.map(wordsOf));
  const column = (name: RegExp): number => head.findIndex((cell) => name.test(cell));
  const id = column(/^(id|#|no\.?|task id)$/i);
  const isId = (at: number): boolean => rows.every((row) => /^\S*\d\S*$/.test(row[at] ?? ''));
  const named = column(/^(task|step|work item|to-?do)$/i);
  const title = named >= 0 && !isId(named) ? named : column(/^(title|name|description|what)$/i);
  if (title < 0 || (named < 0 && id < 0)) return [];
  const number = id >= 0 ? id : named === title ? -1 : named;
  return rows.map((row, index) => {
    const line = node.children[index + 1]?.position?.start.line ?? 0;
    const box = row.find((cell) => /^(\[.\]|✅)$/.test(cell));
    const opening = [box, number >= 0 && `${row[number]}.`, row[title]].filter(Boolean).join(' ');
    const others = row.flatMap((cell, at) =>
      cell && cell !== box && at !== title && at !== number ? `  ${head[at]}: ${cell}` : [],
    );
    return { form: 'item', section, lines: [`- ${opening}`, ...others].map((text) => ({ line, text })) };
  });
}

class Finder {
  private readonly sections: readonly Section[];
  private readonly title: Section | null;

  constructor(root: Section, title: Section | null) {
    this.title = title;
    this.sections = sectionsIn(root).filter(
      (section) => !lineage(section).some((each) => this.ownKind(each) === 'excluded'),
    );
  }

  /** A title such as "Future of billing" says nothing of what is under it, and nor does "Task 2: Design". */
  private ownKind(section: Section): Kind | null {
    const { kind, title } = section;
    if (section === this.title) return kind === 'tasks' ? kind : null;
    return section.numbering?.word && kindOf(title.replace(/^\W*\S+/, 'x')) !== 'excluded' ? null : kind;
  }

  private kind(section: Section | null): Kind | null {
    const kinds = lineage(section).map((each) => this.ownKind(each));
    return kinds.includes('criteria') && kinds[0] !== 'tasks' ? 'criteria' : (kinds.find(Boolean) ?? null);
  }

  private within(section: Section): Section[] {
    return this.sections.filter((each) => lineage(each).includes(section));
  }

  private items(section: Section): Entry[] {
    const isAside = (block: Block): boolean => {
      const label = /^([^:]+):/.exec(unbold(openingOf(block)))?.[1];
      return label !== undefined && (kindOf(label) === 'excluded' || /^notes?$/i.test(label));
    };
    return section.blocks
      .filter((block) => isItem(block) && !isAside(block))
      .map(({ lines }) => ({ form: 'item', lines, section }));
  }

  /** The items with boxes, and their like in the same list. A subtask such as 1.1 joins task 1. */
  private boxes(sections: readonly Section[]): Entry[] {
    const found: Entry[] = [];
    for (const section of sections) {
      const items = this.items(section);
      const isCriteria = this.kind(section) === 'criteria';
      for (const [index, item] of items.entries()) {
        const numbering = ownNumbering(openingOf(item));
        if (isCriteria && !this.continuesNumbers(found.at(-1), item)) continue;
        const touches = (other: Entry | undefined): boolean =>
          other !== undefined &&
          hasBox(other) &&
          Math.abs(startOf(other) - startOf(item)) === 1 &&
          !ownNumbering(openingOf(other));
        const isFellow =
          !/^[^:]{1,25}:/.test(openingOf(item)) && (touches(items[index - 1]) || touches(items[index + 1]));
        if (!hasBox(item) && !isFellow) continue;
        const last = found.at(-1);
        const parent = last && ownNumbering(openingOf(last));
        if (last && parent && last.section === section && numbering?.number.startsWith(`${parent.number}.`)) {
          found[found.length - 1] = { ...last, lines: [...last.lines, ...item.lines] };
        } else found.push(item);
      }
    }
    return found;
  }

  /** Under "4. Verification", box 4.1 is a task like those before it. */
  private continuesNumbers(last: Entry | undefined, item: Entry): boolean {
    const [before, own] = [last && ownNumbering(openingOf(last)), ownNumbering(openingOf(item))];
    return Boolean(
      before &&
      own?.word === before.word &&
      own.number.localeCompare(before.number, 'en', { numeric: true }) > 0,
    );
  }

  /** The outermost of the sections that pass. */
  private outermost(passes: (section: Section) => boolean, among = this.sections): Section[] {
    const passing = among.filter(
      (section) => section !== this.title && this.kind(section.parent) !== 'criteria' && passes(section),
    );
    return passing.filter((section) => !lineage(section.parent).some((above) => passing.includes(above)));
  }

  private isTask({ numbering, title, parent }: Section): boolean {
    const isStepOfTask =
      numbering?.word === 'step' && parent?.numbering?.word === '' && this.ownKind(parent) === null;
    return BOX.test(title) || (TASK_WORD.test(numbering?.word ?? '') && !isStepOfTask);
  }

  /** "Phase 2", or any word that its neighbours count with, in whatever language. */
  private isStage(section: Section): boolean {
    const word = section.numbering?.word ?? '';
    if (word === '' || NO_WORK_WORD.test(word) || this.isTask(section)) return false;
    const fellows = section.parent?.children.filter(({ numbering }) => numbering?.word === word) ?? [];
    return STAGE_WORD.test(word) || (fellows.length > 1 && this.kind(section.parent) !== 'context');
  }

  private inStage(stage: Section): Entry[] {
    const inner = this.within(stage).slice(1);
    const headed = this.outermost((section) => this.isTask(section), inner);
    if (headed.length > 0) return headed.map(asEntry);
    const numbered = this.outermost(
      (section) => section.numbering?.word === '' || this.isStage(section),
      inner,
    );
    const boxes = this.boxes([stage, ...inner]);
    const areSteps =
      numbered.length > 0 && boxes.every((box) => box.section !== stage && !ownNumbering(openingOf(box)));
    if (areSteps) return numbered.map(asEntry);
    if (boxes.length > 0) return boxes;
    const rows = [stage, ...inner].flatMap((section) =>
      section.blocks.flatMap((block) => rowsOf(block, section)),
    );
    if (rows.length > 0) return rows;
    const items = this.items(stage);
    const isWhole = (item: Entry): boolean =>
      fieldsIn(item.lines.slice(1).map(({ text }) => text)).length > 0;
    return items.length > 1 && items.some(isWhole) ? items : [];
  }

  /** Headings such as "Task 1" and "Phase 2". A phase is a task unless it holds tasks. */
  private byNumberedSteps(boxes: readonly Entry[]): Entry[] {
    const tops = this.outermost((section) => this.isTask(section) || this.isStage(section));
    const parts = tops.map((top) => ({ top, inner: this.isTask(top) ? [asEntry(top)] : this.inStage(top) }));
    const isInside = (box: Entry): boolean => lineage(box.section).some((each) => tops.includes(each));
    const outside = boxes.filter((box) => !isInside(box));
    const hasIds = boxes.some((box) => ownNumbering(openingOf(box)));
    const held = parts.flatMap(({ inner }) => inner);
    const isChecklist =
      outside.length > 1 && outside.some((box) => this.kind(box.section) === 'tasks' || hasIds);
    if (isChecklist && !held.some(hasBox) && !tops.some(({ numbering }) => numbering?.word === 'task'))
      return [];
    // A plan may go through its phases twice, in outline and in full.
    const sameStage = groupBy(parts, ({ top }) => top.numbering?.id.toLowerCase() ?? '');
    const entries = parts.flatMap(({ top, inner }) => {
      if (inner.length > 0) return inner;
      const isOutline = sameStage
        .get(top.numbering?.id.toLowerCase() ?? '')
        ?.some(
          (other) =>
            other.top.parent !== top.parent &&
            (other.inner.length > 0 || other.top.lines.length > top.lines.length),
        );
      const isEmpty =
        held.length > 0 &&
        (hasIds || !held.some((entry) => lineage(entry.section).includes(top.parent ?? top)));
      return isOutline || isEmpty ? [] : [asEntry(top)];
    });
    const areBoxes = held.length > 0 && held.every(({ form }) => form === 'item');
    return areBoxes
      ? [...entries, ...outside.filter((box) => !STAGE_WORD.test(ownNumbering(openingOf(box))?.word ?? ''))]
      : entries;
  }

  /** Headings with bare numbers, unless they are the chapters of a document. */
  private byBareNumbers(among: readonly Section[]): Section[] {
    const isChapter = ({ parent }: Section): boolean =>
      (parent?.children ?? []).filter(
        (each) => each.numbering && ['context', 'excluded', 'tasks'].includes(each.kind ?? ''),
      ).length >
        (parent?.children.length ?? 0) / 3 && !['tasks', 'changes'].includes(this.kind(parent) ?? '');
    return this.outermost(
      (section) =>
        section.numbering?.word === '' && this.kind(section.parent) !== 'context' && !isChapter(section),
      among,
    );
  }

  private byBoxes(boxes: readonly Entry[]): Entry[] {
    if (boxes.length === 0 || boxes.some((box) => ownNumbering(openingOf(box)))) return [...boxes];
    const numbered = this.byBareNumbers(this.sections);
    const isHeld = (box: Entry): boolean => lineage(box.section).some((each) => numbered.includes(each));
    if (numbered.filter(hasBox).length > Math.max(1, numbered.length / 2)) {
      return [...numbered.map(asEntry), ...boxes.filter((box) => !isHeld(box))];
    }
    const unboxed = this.sections.filter(
      (section) => section !== this.title && section.kind === 'tasks' && !hasBox(section),
    );
    if (!boxes.some((box) => this.kind(box.section) === 'tasks') && unboxed.length === 0) {
      const changes = numbered.filter((section) => this.kind(section.parent) === 'changes');
      if (changes.length > 1 && !changes.some(hasBox)) return changes.map(asEntry);
    }
    return [...boxes, ...unboxed.flatMap((section) => this.inSection(section))];
  }

  private inSection(section: Section): Entry[] {
    const inner = this.within(section).slice(1);
    const numbered = this.byBareNumbers(inner);
    if (numbered.length > 0) return numbered.map(asEntry);
    const rows = section.blocks.flatMap((block) => rowsOf(block, section));
    if (rows.length > 0) return rows;
    const parts = section.children.filter(
      (child) => inner.includes(child) && child.depth < LABEL_DEPTH && child.kind !== 'criteria',
    );
    const own = this.items(section);
    const areLists = section.kind === 'tasks' && parts.every(({ blocks }) => blocks.every(isItem));
    if (parts.length > 1 && !areLists && own.length === 0) return parts.map(asEntry);
    const below = inner.filter(
      (each) => !['criteria', 'context'].includes(each.depth === LABEL_DEPTH ? (each.kind ?? '') : ''),
    );
    const lists = areLists || own.length === 0 ? below.filter((each) => this.kind(each) !== 'criteria') : [];
    return [...own, ...lists.flatMap((each) => this.items(each))];
  }

  /** "Tasks" outranks "Changes", which outranks "Approach". */
  private byNamedSection(): Entry[] {
    const named = this.outermost(({ kind, parent }) => kind === 'tasks' && parent !== null);
    const tasks = named.flatMap((section) => this.inSection(section));
    const weaker = this.outermost(({ kind, depth }) => kind === 'changes' && depth < LABEL_DEPTH)
      .map((section) => ({
        isLoose: /approach|solution|next|order/i.test(section.title),
        entries: this.inSection(section),
      }))
      .filter(({ entries }) => entries.length > 0);
    const headed = weaker.find(({ entries }) => entries[0]?.form === 'heading');
    if (tasks.length > 0 && !(headed && named.every(({ depth }) => depth === LABEL_DEPTH))) return tasks;
    return (headed ?? weaker.find(({ isLoose }) => !isLoose) ?? weaker[0])?.entries ?? [];
  }

  /** With no sign at all, only a document that is little but lists is taken for a list of tasks. */
  private byPlainLists(name: string): Entry[] {
    const numbered = this.byBareNumbers(this.sections).filter((section) => section.kind !== 'criteria');
    const isOneSeries = new Set(numbered.map(({ numbering }) => numbering?.number)).size === numbered.length;
    if (numbered.length > 1 && isOneSeries) return numbered.map(asEntry);
    const open = this.sections.filter(
      (section) => !['criteria', 'context'].includes(this.kind(section) ?? ''),
    );
    const rows = open.flatMap((section) => section.blocks.flatMap((block) => rowsOf(block, section)));
    if (rows.length > 0) return rows;
    const lists = open.filter((section) => this.items(section).length > 0);
    const items = lists.flatMap((section) => this.items(section));
    const prose = open
      .flatMap(({ blocks }) => blocks)
      .filter((block) => !isItem(block) && startOf(block) > startOf(items[0] ?? block));
    const isDesign = this.sections.filter((section) => this.ownKind(section) === 'context').length > 2;
    const isAlone = lists.length === 1 && (lists[0] === this.title || lists[0]?.depth === 0);
    if (isAlone ? !isDesign : !isDesign && prose.flatMap(({ lines }) => lines).length <= items.length / 2)
      return items;
    const all = this.sections.filter((section) => section.depth > 0 && this.items(section).length > 0);
    if (all.length === 0) return [];
    const named = all
      .slice(0, 4)
      .map((section) => `"${excerpt(section.title, 40)}" (line ${startOf(section)})`);
    throw new Refusal(
      `${name} has lists under ${listed(all.length > 4 ? [...named, `${all.length - 4} more`] : named)}, and nothing says which are tasks. Put the tasks under a heading "Tasks", or give each a box: - [ ]`,
    );
  }

  find(name: string): Entry[] {
    const boxes = this.boxes(this.sections);
    const ways = [() => this.byNumberedSteps(boxes), () => this.byBoxes(boxes), () => this.byNamedSection()];
    for (const way of ways) {
      const entries = way();
      if (entries.length > 0) return inOrder(entries);
    }
    return inOrder(this.byPlainLists(name));
  }
}

/** Throws when there are lists, and no telling which of them are work. */
export function findTasks(root: Section, title: Section | null, name: string): Entry[] {
  return new Finder(root, title).find(name);
}
