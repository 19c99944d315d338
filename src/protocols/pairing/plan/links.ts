import { Refusal } from '../../../platform/errors.ts';
import { unique } from '../../../platform/lists.ts';
import { excerpt } from '../../../platform/words.ts';
import { waitsForItself } from '../rules/tasks.ts';
import { titleKey } from '../task-id.ts';
import { lineage, type Line } from './outline.ts';
import type { Draft, Wait } from './task.ts';

// Works out which tasks wait for which.

/** A task of this plan by its index, or a task of the team by its ID. */
export type Link = number | string;

/** One spelling for an ID: `T007` is `t7`, and `Task 2`, `Step 2` and `#2` are `2`. */
function idKey(id: string): string {
  return id
    .toLowerCase()
    .replace(/^(task|step)s?|[\s#-]/g, '')
    .replace(/(?<![\d.])0+(?=\d)/, '');
}

const ID = String.raw`(?:(?:[Tt]asks?|[Ss]teps?|[Pp]hase) *#?|[A-Z]+-?|t|#)?\d+(?:\.\d+)*[a-z]?\b`;
const SPAN = String.raw`(?<![\w.])(${ID})(?: *(?:[-–—]|\.\.|through|to) *(${ID}))?`;

class Index {
  private readonly drafts: readonly Draft[];
  private readonly byTitle: Map<string, number>;
  private readonly ids: readonly string[];

  constructor(drafts: readonly Draft[]) {
    this.drafts = drafts;
    this.byTitle = new Map(drafts.map(({ title }, index) => [titleKey(title), index]));
    const hasIds = drafts.some(({ numbering }) => numbering);
    // Markdown lets every item be numbered 1, and then only the order counts.
    const isNumbered = new Set(drafts.map(({ position }) => position)).size === drafts.length;
    this.ids = drafts.map(({ numbering, position }, index) =>
      idKey(numbering?.id ?? (isNumbered ? position : null) ?? (hasIds ? '' : String(index + 1))),
    );
  }

  /** Where numbers start again in each section, the nearest one before the task `from` is meant. */
  private withId(id: string, from: number): number[] {
    const key = idKey(id);
    const where = (passes: (draft: Draft, own: string) => boolean): number[] =>
      this.drafts.flatMap((draft, index) => (passes(draft, this.ids[index] ?? '') ? index : []));
    const exact = where((_, own) => own === key);
    const same = exact.length > 0 ? exact : where(({ numbering }) => idKey(numbering?.number ?? '') === key);
    if (same.length > 0) return [same.findLast((index) => index < from) ?? same[0] ?? 0];
    return where(
      ({ section }, own) =>
        key.startsWith(`${own}.`) ||
        lineage(section).some(({ numbering }) => numbering && idKey(numbering.id) === key),
    );
  }

  /** The tasks that an ID, or a range such as T003-T006, stands for. */
  span([, first = '', last]: RegExpMatchArray, from: number): number[] {
    const start = this.withId(first, from);
    const [low, high] = [start[0], last === undefined ? undefined : this.withId(last, from).at(-1)];
    if (low === undefined || high === undefined || high < low) return start;
    return Array.from({ length: high - low + 1 }, (_, step) => low + step);
  }

  linksIn({ line, text, isSure, isInTitle }: Wait, from: number, notices: Line[]): Link[] {
    const whole = this.byTitle.get(titleKey(text));
    if (whole !== undefined) return [whole];
    if (/^\W*(none|nothing|n\/a|$)/i.test(text)) return [];
    const hasOwnTs = this.ids.some((id) => /^t\d/.test(id));
    const words = text.replace(/\s*\([^)]*\)|[`*[\]]/g, '').split(/[,;&+]|\band\b|(?<=\d) (?=[#Tt]?\d)/);
    return words
      .map((word) => word.trim())
      .filter(Boolean)
      .flatMap((word): Link[] => {
        const titled = this.byTitle.get(titleKey(word));
        if (titled !== undefined) return [titled];
        if (/^t\d+$/i.test(word) && !hasOwnTs && isSure) return [word.toUpperCase()];
        // A bare number is an ID only where it stands alone: "3 retries" names no task.
        const span = new RegExp(`^${SPAN}${/^\d/.test(word) ? '\\.?$' : ''}`).exec(word);
        // In a list without numbers, a title's "depends on #2" is about an issue.
        const isForeign =
          isInTitle && this.drafts.every(({ numbering, position }) => !numbering && position === null);
        const found = span && !isForeign ? this.span(span, from) : [];
        if (found.length === 0 && isSure) {
          notices.push({ line, text: `After: "${excerpt(word, 60)}" names no task` });
        }
        return found.filter((index) => index !== from || this.ids[from] === idKey(word));
      });
  }
}

/** Sentences outside the tasks, such as "T004 depends on T002" and "T001 blocks T003", as [waiting, awaited]. */
function statedLinks(index: Index, background: readonly Line[]): [number, number][] {
  const named = (words = ''): number[] =>
    [...words.matchAll(new RegExp(SPAN, 'g'))]
      .filter(([id]) => /^(?!phase)[a-z]/i.test(id))
      .flatMap((span) => index.span(span, 0));
  return background
    .flatMap(({ text }) => text.split(/[.;] /))
    .filter((sentence) => !/\b(not|no|parallel|independent\w*)\b|n't/i.test(sentence))
    .flatMap((sentence) => {
      const parts = sentence.split(/\b(depends? on|requires?|blocked by|after|blocks?|before)\b|(?:→|->)()/i);
      const links: [number, number][] = [];
      for (let at = 0; at + 3 < parts.length; at += 3) {
        const [left, right] = [named(parts[at]), named(parts[at + 3])];
        const [waiting, awaited] = /^(dep|req|blocked|after)/i.test(parts[at + 1] ?? '')
          ? [left, right]
          : [right, left];
        links.push(...waiting.flatMap((task) => awaited.map((other): [number, number] => [task, other])));
      }
      return links;
    });
}

/** What each task waits for. Throws when tasks wait for each other. */
export function linkTasks(
  drafts: readonly Draft[],
  background: readonly Line[],
  name: string,
  notices: Line[],
): Link[][] {
  const index = new Index(drafts);
  const links = drafts.map(({ waits }, from) =>
    unique(waits.flatMap((wait) => index.linksIn(wait, from, notices))),
  );
  // Prose is trusted only where it agrees with the plan's order.
  for (const [task, other] of statedLinks(index, background)) {
    if (other < task && !links[task]?.includes(other)) links[task]?.push(other);
  }
  const afterOf = (link: Link): Link[] => (typeof link === 'number' ? (links[link] ?? []) : []);
  const looksAhead = (from: number): boolean =>
    afterOf(from).some((link) => typeof link === 'number' && link >= from);
  const circular = drafts.find((_, from) => looksAhead(from) && waitsForItself<Link>(from, afterOf));
  if (circular) {
    throw new Refusal(`${name}:${circular.line}: "${excerpt(circular.title, 60)}" would wait for itself.`);
  }
  return links;
}
