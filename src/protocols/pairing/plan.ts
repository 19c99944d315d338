import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { checkIsText, decodeWhole } from '../../platform/encoding.ts';
import { causeOf, Refusal } from '../../platform/errors.ts';
import { checkMessageSize } from '../../platform/limits.ts';
import { groupBy, unique } from '../../platform/lists.ts';
import { excerpt } from '../../platform/words.ts';
import { isGuess, workLeft } from './plan/doubts.ts';
import { findTasks } from './plan/find.ts';
import { unbold } from './plan/headings.ts';
import { linkTasks, type Link } from './plan/links.ts';
import { LABEL_DEPTH, lineage, outlineOf, sectionsIn, type Line, type Section } from './plan/outline.ts';
import { readTask, type Draft } from './plan/task.ts';

// A plan in Markdown, as people and their tools write it.

export interface PlanTask extends Pick<
  Draft,
  'line' | 'title' | 'description' | 'doneWhen' | 'files' | 'isDone'
> {
  /** What the plan calls it, as T007 or 2.1. */
  readonly id: string | null;
  /** The heading that it stands under. */
  readonly section: string | null;
  readonly after: readonly Link[];
}

export interface Plan {
  /** The file's real path, by which a team knows the plan again. */
  readonly file: string;
  /** Empty when the plan has no title. */
  readonly goal: string;
  /** All that is not a task. */
  readonly background: string;
  readonly tasks: readonly PlanTask[];
  /** The headings of the lists that were taken as background. */
  readonly asides: readonly string[];
  /** The headings under which tasks were found with no sure sign. */
  readonly guesses: readonly string[];
  /** A command that the plan names to check the work. It is only offered. */
  readonly check: string | null;
  readonly isBySection: boolean;
  /** How many tasks would wait if it were read by section. */
  readonly openSections: number;
  /** What the lead may have meant otherwise. */
  readonly unplaced: readonly Line[];
}

export interface PlanOptions {
  readonly bySection?: boolean;
}

function goalOf(root: Section, file: string): { goal: string; lines: readonly Line[] } {
  const title = root.children.find(({ isTitle }) => isTitle);
  const opening = root.blocks[0]?.node.type === 'paragraph' ? root.blocks[0].lines : [];
  const lines = title ? title.lines.slice(0, /^(=+|-+)$/.test(title.lines[1]?.text ?? '') ? 2 : 1) : opening;
  const written = title?.title ?? unbold(opening.map(({ text }) => text).join(' '));
  const goal = excerpt(
    written.replace(/^(goal|tasks|(implementation )?plan): +| (?:[-–—] )?implementation plan$/gi, ''),
    300,
  );
  const isGeneric =
    /^\W*(implementation plan|(implementation )?tasks?( list)?|to-?dos?|steps|checklist|tl;?dr)?\W*$/i.test(
      goal,
    );
  if (!isGeneric) return { goal, lines: title || lines.length === 1 ? lines : [] };
  // Tools that write a tasks.md name its folder after the feature.
  return { goal: basename(file) === 'tasks.md' ? basename(dirname(file)) : '', lines };
}

/** The plan without its tasks, and without the headings that held nothing else. */
function backgroundOf(root: Section, taken: ReadonlySet<number>): Line[] {
  const isEmptied = ({ lines, children, blocks }: Section): boolean =>
    lines.some(({ line }) => taken.has(line)) &&
    blocks.every((block) => block.lines.some(({ line }) => taken.has(line))) &&
    children.every(isEmptied);
  const emptied = new Set(
    sectionsIn(root)
      .filter(isEmptied)
      .flatMap(({ lines }) => lines),
  );
  return root.lines.filter((line) => !taken.has(line.line) && !emptied.has(line));
}

const CHECK =
  /^(?!cd |curl |git )[\w./-]+ .*\b(test|tests|lint|check|typecheck|build|vet|clippy|verify|validate)\b|^(pytest|tsc|rspec|tox)\b/;

function checkOf(sections: readonly Section[]): string | null {
  const commands = sections
    .filter(({ title }) =>
      /^[\W\d]*(validation|verification|verify|checks?|test(ing)? commands?)\b/i.test(title),
    )
    .flatMap(({ blocks }) => blocks)
    .flatMap(({ node, lines }) =>
      node.type === 'code'
        ? node.value.split('\n')
        : lines.map(({ text }) => /`([^`]+)`/.exec(text)?.[1] ?? ''),
    )
    .map((command) => command.replace(/^\$ |\s+#.*/g, '').trim())
    .filter((command) => CHECK.test(command) && !command.endsWith('\\'));
  return unique(commands).join(' && ') || null;
}

/** The section that a task is grouped under: its phase, or else the nearest heading. */
function groupOf({ section }: Draft): Section | null {
  const above = lineage(section).filter(
    (each) => !each.isTitle && each.depth > 0 && each.depth < LABEL_DEPTH,
  );
  const group = above.find(({ numbering }) => numbering) ?? above[0];
  return group && group.kind !== 'tasks' ? group : null;
}

function asStep({ id, title, description, doneWhen, isDone }: PlanTask): string {
  const below = [description, doneWhen && `Done when: ${doneWhen}`].filter(Boolean).join('\n');
  return `- [${isDone ? 'x' : ' '}] ${id ? `${id} ` : ''}${title}${below && `\n${below.replace(/^(?=.)/gm, '  ')}`}`;
}

/** One task for each section. A task that stands under no heading stays as it is. */
function bySection(tasks: readonly PlanTask[], sections: readonly (Section | null)[]): PlanTask[] {
  const groups = [...groupBy([...tasks.entries()], ([index]) => sections[index] ?? index).values()];
  const groupAt = new Map(groups.flatMap((group, at) => group.map(([index]) => [index, at])));
  return groups.map((group, at) => {
    const members = group.map(([, task]) => task);
    const [index = 0] = group[0] ?? [];
    const section = sections[index];
    const links = members
      .flatMap((task) => task.after)
      .map((link) => (typeof link === 'number' ? (groupAt.get(link) ?? at) : link));
    const after = unique(links).filter((link) => link !== at);
    if (!section && members[0]) return { ...members[0], after };
    return {
      line: section?.lines[0]?.line ?? 0,
      id: section?.numbering?.id ?? null,
      section: null,
      title: excerpt(section?.numbering?.rest || (section?.title ?? ''), 160),
      description: members.map(asStep).join('\n'),
      doneWhen: '',
      files: members.every(({ files }) => files.length > 0)
        ? unique(members.flatMap(({ files }) => files))
        : [],
      after,
      isDone: members.every(({ isDone }) => isDone),
    };
  });
}

function refuseEmpty(text: string, name: string, left: readonly Line[]): never {
  if (/^\s*(\{|\[\s*[{"])/.test(text)) {
    throw new Refusal(`${name} is JSON. A plan is Markdown, with a list item or a heading for each task.`);
  }
  const but = left[0] ? ` (line ${left[0].line}: ${left[0].text})` : '';
  throw new Refusal(`${name} holds no task${but}. Write each as a list item, such as "- Parse fractions".`);
}

/** Throws when it is unclear what the tasks are, or they wait for each other. */
export function readPlan(text: string, name: string, options: PlanOptions = {}): Plan {
  checkMessageSize(text);
  const root = outlineOf(text);
  const sections = sectionsIn(root);
  const entries = findTasks(root, name);
  const taken = new Set(entries.flatMap(({ lines }) => lines.map(({ line }) => line)));
  const unplaced = workLeft(root, entries, taken);
  const drafts = entries.flatMap((entry) => readTask(entry, unplaced) ?? []);
  if (drafts.length === 0) refuseEmpty(text, name, unplaced);

  const { goal, lines } = goalOf(root, resolve(name));
  const background = backgroundOf(root, taken).filter((line) => !lines.includes(line));
  const links = linkTasks(drafts, background, name, unplaced);
  const groups = drafts.map(groupOf);
  const tasks = drafts.map(
    ({ line, title: words, description, doneWhen, files, isDone, numbering }, index) => ({
      ...{ line, title: words, description, doneWhen, files, isDone },
      id: numbering?.id ?? null,
      section: groups[index]?.title ?? null,
      after: links[index] ?? [],
    }),
  );
  const grouped = bySection(tasks, groups);
  const hasListLeft = ({ blocks }: Section): boolean =>
    blocks.some((block) => block.node.type === 'listItem' && !taken.has(block.lines[0]?.line ?? 0));
  const nameOf = ({ title }: Section): string => title.replace(/:$/, '') || 'the top';
  return {
    file: resolve(name),
    goal,
    background: background
      .map((line) => line.text)
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
    tasks: options.bySection ? grouped : tasks,
    asides: unique(sections.filter(hasListLeft).map(nameOf)),
    guesses: unique(entries.filter(isGuess).map(({ section }) => nameOf(section))),
    check: checkOf(sections.filter((section) => !taken.has(section.lines[0]?.line ?? 0))),
    isBySection: options.bySection === true,
    openSections: grouped.filter(({ isDone }) => !isDone).length,
    unplaced: unplaced.sort((a, b) => a.line - b.line),
  };
}

/** Reads the plan in a file, which may lie anywhere. It writes nothing. */
export function loadPlan(path: string, options: PlanOptions = {}): Plan {
  let text: string;
  try {
    text = checkIsText(decodeWhole(readFileSync(path)));
  } catch (error) {
    throw new Refusal(`Cannot read ${path}: ${causeOf(error)}.`);
  }
  const plan = readPlan(text, path, options);
  // A pipe has no real path.
  return path.startsWith('/dev/') ? plan : { ...plan, file: realpathSync(path) };
}
