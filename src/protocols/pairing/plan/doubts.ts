import { count, excerpt, listed } from '../../../platform/words.ts';
import { hasBox, idOf, inScope, isItem, kindAt, startOf, type Entry } from './entries.ts';
import { isLoose, isStage, isTask, isTop } from './find.ts';
import { BOX, isTicked, RECAP, STAGE_WORD, TASK_WORD } from './headings.ts';
import { lineage, openingOf, type Line, type Section } from './outline.ts';

// A reading is weak where nothing marks what it took, or nothing explains what it left.

const headingOf = ({ section, lines }: Entry): Section | undefined =>
  section.children.find((child) => child.lines === lines);

/** Whether only its place makes this a task: it has no box, no ID, and no heading that names it as work. */
export function isGuess(entry: Entry): boolean {
  const { form, section } = entry;
  const own = headingOf(entry);
  const isNamed = lineage(section).some(
    (each) =>
      each.kind === 'tasks' ||
      each.kind === 'done' ||
      (each.kind === 'changes' && !isLoose(each) && own !== undefined) ||
      isStage(each),
  );
  const isPlain =
    form === 'item' ? isTop(section) || idOf(entry) !== null : Boolean(own && own.numbering?.word);
  return !isNamed && !isPlain && !hasBox(entry);
}

/** Open boxes and numbered steps look like work, so the lead is told of those that were not taken for it. */
function markedLeft(section: Section, taken: ReadonlySet<number>): Line[] {
  const { blocks, children, lines, numbering, title } = section;
  const name = `"${excerpt(title, 50)}"`;
  const isStep = TASK_WORD.test(numbering?.word ?? '') || STAGE_WORD.test(numbering?.word ?? '');
  if (isStep && RECAP.test(section.parent?.title ?? '')) return [];
  if (isStep && !lines.some(({ line }) => taken.has(line))) {
    return [{ line: startOf(section), text: `${name}, taken for background` }];
  }
  const left = blocks.filter(
    (block) =>
      isItem(block) &&
      hasBox(block) &&
      !isTicked(BOX.exec(openingOf(block))?.[1]) &&
      !taken.has(startOf(block)),
  );
  const text = `${count(left.length, 'box', 'boxes')}${title && ` under ${name}`}, taken for background`;
  return [
    ...(left[0] ? [{ line: startOf(left[0]), text }] : []),
    ...children.flatMap((child) => markedLeft(child, taken)),
  ];
}

/** Who counts the tasks, as "Task 2" or T007, or boxes them under "Tasks", has marked them all. */
function isCounted(entry: Entry): boolean {
  const own = headingOf(entry);
  return own ? isTask(own) : idOf(entry) !== null || (hasBox(entry) && entry.section.kind === 'tasks');
}

/** The sections that stand beside the tasks and gave none, though no heading calls them background. */
function rivalsOf(root: Section, entries: readonly Entry[], taken: ReadonlySet<number>): Section[] {
  if (entries.every(isCounted)) return [];
  const gaveTasks = ({ lines }: Section): boolean => lines.some(({ line }) => taken.has(line));
  const mayBeWork = (section: Section): boolean =>
    [null, 'tasks', 'changes'].includes(kindAt(section)) && !RECAP.test(section.title);
  const holdsList = (section: Section): boolean =>
    inScope(section).some((each) => mayBeWork(each) && each.blocks.some(isItem));
  // Prose before the first task introduces it.
  const followsTask = (section: Section): boolean =>
    entries.some(
      (entry) =>
        startOf(entry) < startOf(section) &&
        (section.kind !== null || (entry.form === 'heading' && entry.section === section.parent)),
    );
  return inScope(root)
    .filter((section) => section.parent && gaveTasks(section.parent) && !gaveTasks(section))
    .filter((section) => mayBeWork(section) && (holdsList(section) || followsTask(section)));
}

/** What may be work, and was not taken for it. `taken` holds the lines of the entries. */
export function workLeft(root: Section, entries: readonly Entry[], taken: ReadonlySet<number>): Line[] {
  const marked = markedLeft(root, taken);
  const rivals = rivalsOf(root, entries, taken).filter(
    ({ lines }) => !lines.some(({ line }) => marked.some((named) => named.line === line)),
  );
  const names = listed(rivals.map(({ title }) => `"${excerpt(title.replace(/:$/, ''), 40)}"`));
  const text = `${names}, which may hold work, taken for background as a guess`;
  return rivals[0] ? [...marked, { line: startOf(rivals[0]), text }] : marked;
}
