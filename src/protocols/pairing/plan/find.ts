import { Refusal } from '../../../platform/errors.ts';
import { excerpt, listed } from '../../../platform/words.ts';
import {
  asEntry,
  boxesIn,
  hasBox,
  idOf,
  inScope,
  isItem,
  isUnder,
  itemsOf,
  kindAt,
  labelOf,
  rowsIn,
  startOf,
  type Entry,
} from './entries.ts';
import { fieldsIn } from './fields.ts';
import {
  BOX,
  EXTRA_STAGE,
  kindOf,
  LISTS_FILES,
  NO_WORK_WORD,
  RECAP,
  STAGE_WORD,
  TASK_WORD,
} from './headings.ts';
import { LABEL_DEPTH, lineage, type Section } from './outline.ts';

// Finds the work in an outline. The plainest sign wins: numbered steps, then boxes, then a section that names itself.

type Sections = readonly Section[];

function outermost(among: Sections, passes: (section: Section) => boolean): Section[] {
  const passing = among.filter((section) => kindAt(section.parent) !== 'criteria' && passes(section));
  return passing.filter((section) => !lineage(section.parent).some((above) => passing.includes(above)));
}

const below = (section: Section): Section[] => inScope(section).slice(1);
export const isTop = ({ isTitle, depth }: Section): boolean => isTitle || depth === 0;
const hasBareNumber = ({ numbering }: Section): boolean => numbering?.word === '';

export function isTask({ numbering, title, parent }: Section): boolean {
  const isStepOfTask =
    numbering?.word === 'step' && parent !== null && hasBareNumber(parent) && parent.kind === null;
  return BOX.test(title) || (TASK_WORD.test(numbering?.word ?? '') && !isStepOfTask);
}

/** "Phase 2", or any word that its neighbours count with, in whatever language. */
export function isStage(section: Section): boolean {
  const word = section.numbering?.word ?? '';
  const neighbours = (section.parent?.children ?? []).map(({ numbering }) => numbering?.word ?? '');
  if (!section.numbering && EXTRA_STAGE.test(section.title)) {
    return neighbours.some((other) => STAGE_WORD.test(other) || TASK_WORD.test(other));
  }
  if (word === '' || NO_WORK_WORD.test(word) || isTask(section)) return false;
  return (
    STAGE_WORD.test(word) ||
    (neighbours.filter((other) => other === word).length > 1 && kindAt(section.parent) !== 'context')
  );
}

/** The tasks that a phase holds. With none, it is one itself. */
function inStage(stage: Section): Entry[] {
  const headed = outermost(below(stage), isTask);
  if (headed.length > 0) return headed.map(asEntry);
  const numbered = outermost(below(stage), (section) => hasBareNumber(section) || isStage(section));
  const boxes = boxesIn(inScope(stage));
  if (numbered.length > 0 && boxes.every((box) => box.section !== stage && !idOf(box))) {
    return numbered.map(asEntry);
  }
  if (boxes.length > 0) return boxes;
  const items = itemsOf(stage);
  const isWhole = (item: Entry): boolean =>
    idOf(item) !== null || fieldsIn(item.lines.slice(1).map(({ text }) => text)).length > 0;
  return items.length > 1 && items.some(isWhole) ? items : rowsIn(inScope(stage));
}

/** Headings such as "Task 1" and "Phase 2". */
function byNumberedSteps(sections: Sections, boxes: readonly Entry[]): Entry[] {
  const tops = outermost(sections, (section) => isTask(section) || isStage(section));
  const parts = tops.map((top) => ({ top, inner: isTask(top) ? [asEntry(top)] : inStage(top) }));
  const held = parts.flatMap(({ inner }) => inner);
  const outside = boxes.filter((box) => !isUnder(box, tops));
  const hasIds = boxes.some(idOf);
  const isChecklist =
    outside.length > 1 && (hasIds || outside.some((box) => kindAt(box.section) === 'tasks'));
  if (isChecklist && !held.some(hasBox) && !tops.some(({ numbering }) => numbering?.word === 'task')) {
    return [];
  }

  // A plan may go through its phases twice, in outline and in full.
  const isOutline = ({ numbering, parent, lines }: Section): boolean =>
    parts.some(
      ({ top, inner }) =>
        top.numbering?.id === numbering?.id &&
        top.parent !== parent &&
        (inner.length > 0 || top.lines.length > lines.length),
    );
  const isEmpty = ({ parent }: Section): boolean =>
    held.length > 0 && (hasIds || !held.some((entry) => parent !== null && isUnder(entry, [parent])));
  const entries = parts.flatMap(({ top, inner }) =>
    inner.length > 0 || isOutline(top) || isEmpty(top) ? inner : asEntry(top),
  );
  const areBoxes = held.length > 0 && held.every(({ form }) => form === 'item');
  return areBoxes
    ? [...entries, ...outside.filter((box) => !STAGE_WORD.test(idOf(box)?.word ?? ''))]
    : entries;
}

function areChapters(parent: Section | null): boolean {
  const numbered = parent?.children.filter(hasBareNumber) ?? [];
  const named = numbered.filter(({ kind }) => kind === 'context' || kind === 'excluded' || kind === 'tasks');
  const isDocument = named.length > numbered.length / 3 || (named.length > 0 && named[0] === numbered[0]);
  return isDocument && kindAt(parent) !== 'tasks' && kindAt(parent) !== 'changes';
}

/** Headings with bare numbers, unless they are the chapters of a document. */
function withBareNumbers(among: Sections): Section[] {
  return outermost(
    among,
    (section) =>
      hasBareNumber(section) && kindAt(section.parent) !== 'context' && !areChapters(section.parent),
  );
}

/** A list after "Add a function that:" describes a thing, and is no list of things to do. */
function describesAThing({ blocks }: Section): boolean {
  const leadIn = blocks[blocks.findIndex(isItem) - 1]?.lines.at(-1)?.text ?? '';
  return /\b(that|which|with|where|including|has|have|contains?|shows?|are|is|will|should)\W*:\W*$/i.test(
    leadIn,
  );
}

export const isLoose = ({ title }: Section): boolean => /approach|solution|next|order/i.test(title);

/** The tasks of a section that is known to hold the work. */
function inSection(section: Section): Entry[] {
  const inner = below(section);
  const numbered = withBareNumbers(inner);
  if (numbered.length > 0) return numbered.map(asEntry);
  const rows = rowsIn([section]);
  if (rows.length > 0) return rows;
  const parts = inner.filter(
    ({ parent, depth, kind }) => parent === section && depth < LABEL_DEPTH && kind !== 'criteria',
  );
  const own = itemsOf(section);
  const areLists = section.kind === 'tasks' && parts.every(({ blocks }) => blocks.every(isItem));
  if (parts.length > 1 && !areLists && own.length === 0) return parts.map(asEntry);
  const isAside = (each: Section): boolean =>
    kindAt(each) === 'criteria' || (each.depth === LABEL_DEPTH && each.kind === 'context');
  return [
    ...own,
    ...(areLists || own.length === 0 ? inner.filter((each) => !isAside(each)).flatMap(itemsOf) : []),
  ];
}

function byBoxes(sections: Sections, boxes: readonly Entry[]): Entry[] {
  if (boxes.length === 0 || boxes.some(idOf)) return [...boxes];
  const numbered = withBareNumbers(sections);
  if (numbered.filter(hasBox).length > Math.max(1, numbered.length / 2)) {
    const work = numbered.filter((section) => hasBox(section) || kindAt(section.parent) !== null);
    return [...work.map(asEntry), ...boxes.filter((box) => !isUnder(box, numbered))];
  }
  const unboxed = outermost(sections, (section) => section.kind === 'tasks' && !hasBox(section));
  const changes = numbered.filter(({ parent }) => kindAt(parent) === 'changes');
  const isNamed = unboxed.length > 0 || boxes.some((box) => kindAt(box.section) === 'tasks');
  const isPast = boxes.every((box) => kindAt(box.section) === 'done');
  if (isPast) return [...boxes, ...byNamedSection(sections)];
  if (!isNamed && changes.length > 1 && !changes.some(hasBox)) return changes.map(asEntry);
  return [...boxes, ...unboxed.flatMap(inSection)];
}

/** A heading for each file. Beside those, a bare list of files, as of those to delete, is one task. */
function byFiles(sections: Sections): Entry[] {
  const lists = outermost(sections, ({ title }) => LISTS_FILES.test(title));
  const filesIn = ({ children }: Section): Section[] =>
    children.filter(({ depth, kind }) => depth < LABEL_DEPTH && kind !== 'excluded');
  if (lists.flatMap(filesIn).length === 0) return [];
  return lists.flatMap((list) => (filesIn(list).length > 0 ? filesIn(list) : list)).map(asEntry);
}

/** "Tasks" outranks "Changes", which outranks "Approach", and last comes a heading for each file to change. */
function byNamedSection(sections: Sections): Entry[] {
  const named = outermost(sections, ({ kind }) => kind === 'tasks');
  const tasks = named.flatMap(inSection);
  const weaker = outermost(sections, ({ kind, depth }) => kind === 'changes' && depth < LABEL_DEPTH)
    .filter((section) => !isLoose(section) || !describesAThing(section))
    .map((section) => ({ section, entries: inSection(section) }))
    .filter(({ entries }) => entries.length > 0);
  const headed = weaker.find(({ entries }) => entries[0]?.form === 'heading');
  if (tasks.length > 0 && !(headed && named.every(({ depth }) => depth === LABEL_DEPTH))) return tasks;
  return (
    (headed ?? weaker.find(({ section }) => !isLoose(section)) ?? weaker[0])?.entries ?? byFiles(sections)
  );
}

const isNumberedList = (items: readonly Entry[]): boolean =>
  items.every(({ lines }) => /^\s*\d/.test(lines[0]?.text ?? ''));

/** With no other sign, only a document that is little but lists is taken for a list of tasks. */
function byPlainLists(sections: Sections): Entry[] {
  const numbered = withBareNumbers(sections).filter(({ kind }) => kind !== 'criteria');
  const isOneSeries = new Set(numbered.map(({ numbering }) => numbering?.number)).size === numbered.length;
  if (numbered.length > 1 && isOneSeries) return numbered.map(asEntry);
  const open = sections.filter((section) => kindAt(section) !== 'criteria' && kindAt(section) !== 'context');
  const rows = rowsIn(open);
  if (rows.length > 0) return rows;
  const lists = open
    .filter((section) => isTop(section) || !describesAThing(section))
    .map(itemsOf)
    .filter((list) => list.length > 0);
  // Numbered steps that are followed only by bullets are the work, and the bullets its details.
  const items = lists.findLastIndex(isNumberedList) === 0 ? (lists[0] ?? []) : lists.flat();
  const [first] = items;
  const prose = open
    .flatMap(({ blocks }) => blocks)
    .filter((block) => !isItem(block) && startOf(block) > startOf(first ?? block));
  const isAlone = items.every(({ section }) => section === first?.section && isTop(section));
  const isDesign =
    sections.filter(({ kind }) => kind === 'context').length > 2 ||
    items.filter((item) => kindOf(labelOf(item)) === 'context' || kindOf(labelOf(item)) === 'criteria')
      .length > Math.max(1, items.length / 3);
  return !isDesign && (isAlone || prose.flatMap(({ lines }) => lines).length <= items.length / 2)
    ? items
    : [];
}

function refuseUnclear(lists: Sections, name: string): never {
  const named = lists
    .slice(0, 4)
    .map((section) => `"${excerpt(section.title, 40) || 'its start'}" (line ${startOf(section)})`);
  throw new Refusal(
    `${name} has lists under ${listed(lists.length > 4 ? [...named, `${lists.length - 4} more`] : named)}, and nothing says which are tasks. Put the tasks under a heading "Tasks", or give each a box: - [ ]`,
  );
}

/** Throws when there are lists, and no telling which of them are work. */
export function findTasks(root: Section, name: string): Entry[] {
  const sections = inScope(root);
  const boxes = boxesIn(sections);
  // Boxes under "Completed" alone say nothing of where the open work is.
  if (boxes.length > 0 && boxes.every((box) => kindAt(box.section) === 'done')) {
    const isNamed = byNumberedSteps(sections, boxes).length + byNamedSection(sections).length > 0;
    const unnamed = sections.filter((section) => kindAt(section) === null && itemsOf(section).length > 0);
    if (!isNamed && unnamed.length > 0) refuseUnclear(unnamed, name);
  }
  for (const way of [byNumberedSteps, byBoxes, byNamedSection, byPlainLists]) {
    const entries = way(sections, boxes).sort((a, b) => startOf(a) - startOf(b));
    // A summary only repeats the tasks, where there are others.
    const fresh = entries.filter(({ form, section }) => form === 'heading' || !RECAP.test(section.title));
    if (entries.length > 0) return fresh.length > 0 ? fresh : entries;
  }
  const lists = sections.filter((section) => itemsOf(section).length > 0);
  return lists.length > 0 ? refuseUnclear(lists, name) : [];
}
