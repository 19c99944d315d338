import { memo } from '../../../platform/memo.ts';
import { blocksOf, type Block, type BlocksDoc } from '../../../files/reading/blocks.ts';
import { fencedLines, withFencesMarked } from '../../../files/reading/fences.ts';
import type { Problem } from '../../../platform/validate.ts';
import { excerpt, oneLine } from '../../../platform/words.ts';
import {
  isBoldLine,
  OUTCOMES,
  readAdviceLine,
  readLateObjection,
  withoutMarks,
  type AdviceLine,
  type AdviceType,
} from './advice-lines.ts';
import { finished, RULE, type Draft, type DraftItem, type LedgerItem } from './ledger-item.ts';
import { quotation, SETTLED } from './ledger-text.ts';
import { announcesObjection, isEscaped, isLegend, isProse, isTypeField, objectionsIn } from './suspects.ts';

// The one reading of ADVICE.md, for the screen, the gate and the hooks. When in doubt, an objection stays open.

export interface Ledger {
  readonly items: readonly LedgerItem[];
  readonly problems: readonly Problem[];
  /** Headings that try to resolve open advice with a word that is no outcome. */
  readonly badOutcomes: readonly { readonly id: string; readonly line: number }[];
  /** Lines that look like an objection and cannot be read as one. */
  readonly suspects: readonly Suspect[];
}

export interface Suspect {
  readonly line: number;
  readonly text: string;
  /** The lines around it that seem to belong to it, itself included. */
  readonly passage: string;
}

interface DraftSuspect extends Suspect {
  /** What it says, where it names an ID. */
  readonly said: AdviceLine | null;
}

interface Spot {
  readonly line: number;
  readonly seenAt: number | null;
  readonly isFenced: boolean;
}

const readHeading = memo((block: Block) => readAdviceLine(block.heading));
const SECTION = /^(open|resolved|closed|active|archived?)( (advice|items|objections))?\W*\d*\W*$/i;
const SAYS_UNRESOLVED = /\b(open|not (fixed|resolved)|unresolved|still)\b/i;

function closes({ says }: AdviceLine): boolean {
  return says !== null && says !== 'open';
}

class LedgerReader {
  /** By ID in upper case. */
  readonly #items = new Map<string, DraftItem>();
  readonly #problems: Problem[] = [];
  #suspects: DraftSuspect[] = [];
  /** Resolutions of advice that has not been raised. */
  readonly #early = new Map<string, { said: AdviceLine; draft: Draft; counts: boolean }>();
  /** Where the lines that follow belong. */
  #current: Draft | null = null;
  /** Lines without a heading are entries only until the first entry that has one. */
  #hasHeadings = false;
  #isUnderResolved = false;
  #isUnderObjections = false;

  read(blocks: readonly Block[]): Ledger {
    for (const block of blocks) {
      this.#block(block);
    }
    return this.#finish();
  }

  #item(id: string): DraftItem | undefined {
    return this.#items.get(id.toUpperCase());
  }

  /** The advice that a line is about. An OBJECTION under the ID of lesser advice is about none: it raises one. */
  #itemOf(said: AdviceLine): DraftItem | undefined {
    const item = this.#item(said.id);
    const isAnswer = said.isResolving || (closes(said) && said.asTitle === null);
    return said.named === 'OBJECTION' && item?.type !== 'OBJECTION' && !isAnswer ? undefined : item;
  }

  #block(block: Block): void {
    const isFenced = block.isFenced === true;
    const settles = SETTLED.test(block.heading);
    if (settles) this.#settle(block.body[0] ?? '');
    else if (block.level > 0) this.#heading(block, { line: block.line, seenAt: block.seenAt, isFenced });
    let fenced: Set<number> | undefined;
    block.body.forEach((text, index) => {
      if (settles && index === 0 && text.startsWith('"')) return;
      const mayBeEntry = !this.#hasHeadings || isBoldLine(text);
      const said = mayBeEntry && /\d/.test(text) && !text.startsWith('\\') ? readAdviceLine(text) : null;
      const line = block.line + index + 1;
      if (said && (said.named !== null || said.implied !== null || this.#item(said.id))) {
        fenced ??= fencedLines(block.body);
        if (this.#entry(said, { line, seenAt: block.seenAt, isFenced: isFenced || fenced.has(index) })) {
          return;
        }
      }
      this.#text(block, index);
    });
  }

  #headingSays(block: Block): AdviceLine | null {
    const own = readHeading(block);
    if (own?.named) return own;
    const late = readLateObjection(block.heading);
    // Such a heading may only be about an objection, so it can raise one and never resolve one.
    const raised = late && !this.#itemOf(late) && !closes(late) ? late : null;
    if (own && (own.implied ?? this.#item(own.id))) {
      return raised?.id === own.id && this.#item(own.id) ? raised : own;
    }
    if (own?.says === 'open' && this.#isUnderObjections) return { ...own, named: 'OBJECTION' };
    return raised ?? own;
  }

  #heading(block: Block, spot: Spot): void {
    const said = this.#headingSays(block);
    if (said && this.#entry(said, spot)) {
      this.#hasHeadings ||= !spot.isFenced;
      const [, ...runOn] = block.heading.split('\\n');
      this.#suspect(block, -1, objectionsIn(runOn.join('\\n')));
      return;
    }
    const title = withoutMarks(block.heading);
    if (!spot.isFenced && block.level <= 2) this.#isUnderObjections = /^(open )?objections\b/i.test(title);
    if (!spot.isFenced && block.level <= 3 && SECTION.test(title)) {
      this.#isUnderResolved = !/^(open|active)/i.test(title);
      this.#current = null;
      return;
    }
    const found = objectionsIn(block.heading);
    if (found.length === 0 && announcesObjection(block.heading, block.level)) {
      found.push(block.heading.slice(block.heading.indexOf('OBJECTION')));
    }
    if (found.length > 0 && !spot.isFenced) {
      this.#suspect(block, -1, found);
      this.#current = null;
    } else this.#current?.lines.push(`${'#'.repeat(block.level)} ${block.heading}`);
  }

  #text(block: Block, index: number): void {
    const text = block.body[index] ?? '';
    if (RULE.test(text) && !this.#hasHeadings) {
      this.#current = null;
      return;
    }
    this.#current?.lines.push(text);
    const found = isEscaped(text) ? [] : objectionsIn(text);
    if (found.length === 0 || isLegend(block.body, index)) return;
    if (found.every(isTypeField) && this.#isObjectionAlready(block, index)) return;
    this.#suspect(block, index, found);
  }

  /** Whether a `Type:` line only repeats what its heading says. A second one starts another entry. */
  #isObjectionAlready(block: Block, index: number): boolean {
    const item = this.#item(readHeading(block)?.id ?? '');
    const isKnown = item?.type === 'OBJECTION' || this.#suspects.at(-1)?.line === block.line;
    return isKnown && !block.body.slice(0, index).some((line) => objectionsIn(line).some(isTypeField));
  }

  /** Notes the line at `index` of a block's body, or with -1 its heading. */
  #suspect(block: Block, index: number, found: readonly string[]): void {
    const line = block.line + index + 1;
    const text = block.body[index] ?? block.heading;
    const following = block.body.slice(index + 1, index + 20);
    const passage = [text, ...following.slice(0, [...following, ''].indexOf(''))].join('\n');
    for (const said of found.map(readAdviceLine)) {
      this.#suspects.push({ line, text, passage, said });
      const item = said && this.#item(said.id);
      if (item?.status === 'OPEN' && said && closes(said) && index !== -1) {
        this.#warn(
          { line },
          `${item.id} stays open: a resolution needs a heading, as in "### ${item.id} — FIXED"`,
        );
      }
    }
  }

  #settle(quoted: string): void {
    this.#current = null;
    this.#suspects = this.#suspects.filter(({ text }) => quotation(text) !== quoted);
  }

  /** A line about known advice is only text, unless it raises again, further down, what was resolved. */
  #stillBlocks({ said, line }: DraftSuspect): boolean {
    const item = said && this.#item(said.id);
    if (!said || !item) return true;
    if (!this.#itemOf(said)) return !isProse(said.text);
    const { resolution } = finished(item).item;
    const isAfterAnswer = resolution !== null && line > resolution.line + 1;
    return isAfterAnswer && said.named === 'OBJECTION' && !closes(said) && !isProse(said.text);
  }

  /** Takes the line as advice or as a resolution, or gives false when it is only text. */
  #entry(said: AdviceLine, spot: Spot): boolean {
    const item = this.#itemOf(said);
    const type = said.named ?? said.implied;
    if (
      !item &&
      type === 'OBJECTION' &&
      said.asTitle !== null &&
      !said.isResolving &&
      !this.#isUnderResolved &&
      !spot.isFenced
    ) {
      this.#warn(spot, `${said.id} counts as open: its outcome may only be the start of a title`);
      return this.#entry({ ...said, says: 'open', text: said.asTitle, asTitle: null }, spot);
    }
    if (spot.isFenced) {
      const raisesObjection = !item && type === 'OBJECTION' && !closes(said) && !said.isResolving;
      if (raisesObjection) this.#warn(spot, `${said.id} stands inside a code fence, and counts as open`);
      else if (closes(said) && item?.status === 'OPEN') {
        this.#warn(spot, `${item.id} stays open: its resolution stands inside a code fence`);
      }
      if (!raisesObjection) return false;
    }
    const draft: Draft = {
      lines: said.text === '' ? [] : [said.text],
      author: said.author,
      line: spot.line,
      seenAt: spot.seenAt,
    };
    if (item) this.#revisit(item, said, draft);
    else if (said.isResolving || (closes(said) && said.named === null)) {
      this.#early.set(said.id.toUpperCase(), { said, draft, counts: this.#isUnderResolved });
      this.#current = draft;
    } else if (type !== null) this.#raise(said, type, draft);
    else return false;
    return true;
  }

  #raise(said: AdviceLine, type: AdviceType, draft: Draft): void {
    const key = said.id.toUpperCase();
    const isObjection = type === 'OBJECTION' || said.implied === 'OBJECTION';
    const item: DraftItem = {
      lines: draft.lines,
      author: draft.author,
      line: draft.line,
      seenAt: draft.seenAt,
      id: said.id,
      type: isObjection ? 'OBJECTION' : type,
      readsFields: said.says === null,
      isFiledAsResolved: this.#isUnderResolved,
      status: said.says === null || said.says === 'open' ? 'OPEN' : said.says,
      resolution: null,
      repeats: [],
      badOutcomes: [],
    };
    if (isObjection && type !== 'OBJECTION') {
      this.#warn(draft, `${said.id} is headed ${type} but has an objection's ID, and counts as one`);
    }
    const lesser = this.#items.get(key);
    if (lesser) {
      this.#warn(draft, `${said.id} was raised as ${lesser.type}, and is an objection from here on`);
      item.lines.unshift(`(As ${lesser.type}: ${oneLine(finished(lesser).item.text)})`);
    }
    const early = this.#early.get(key);
    if (early?.counts) this.#resolve(item, early.said, early.draft);
    else if (early) {
      this.#warn(
        early.draft,
        `${said.id} stays open: this resolution comes before the advice, on line ${draft.line}`,
      );
    }
    this.#early.delete(key);
    this.#items.set(key, item);
    this.#current = item;
  }

  #resolve(item: DraftItem, { says }: AdviceLine, draft: Draft): void {
    if (says === null || says === 'open') return;
    item.status = says;
    item.resolution = draft;
  }

  #revisit(item: DraftItem, said: AdviceLine, draft: Draft): void {
    this.#current = draft;
    if (closes(said)) this.#resolve(item, said, draft);
    else if (
      item.resolution &&
      (said.says === 'open' ||
        SAYS_UNRESOLVED.test(said.text) ||
        (said.named !== null && !this.#isUnderResolved))
    ) {
      item.repeats.push({ draft, resolution: item.resolution });
    } else if (item.status === 'OPEN') {
      const word = /^\p{L}*/u.exec(said.text)?.[0] ?? '';
      const triesToResolve =
        said.says === null &&
        (this.#hasHeadings ? said.named === null || word !== '' : word !== '' && word === word.toUpperCase());
      const message = `${item.id} stays open: "${excerpt(said.text, 30)}" is not one of ${OUTCOMES.join(', ')}`;
      if (triesToResolve) item.badOutcomes.push({ line: draft.line, message });
      else {
        item.lines.push('', ...draft.lines);
        this.#current = item;
      }
    }
  }

  #warn({ line }: { line: number }, message: string): void {
    this.#problems.push({ line, message });
  }

  #finish(): Ledger {
    const results = [...this.#items.values()].map(finished);
    const faulty = results.filter(({ problems }) => problems.length > 0);
    const blocking = this.#suspects.filter((suspect) => this.#stillBlocks(suspect));
    const suspects = blocking.filter(({ line }, index) => line !== blocking[index - 1]?.line);
    const problems = [
      ...this.#problems,
      ...faulty.flatMap((each) => each.problems),
      ...[...this.#early.values()].map(({ said, draft }) => ({
        line: draft.line,
        message: `resolves ${said.id}, which was never raised`,
      })),
      ...suspects.map(({ line }) => ({
        line,
        message: 'looks like an objection, and cannot be read as one',
      })),
    ];
    return {
      items: results.map(({ item }) => item),
      problems: problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)),
      badOutcomes: faulty.flatMap(({ item, badOutcomeLines }) =>
        badOutcomeLines.map((line) => ({ id: item.id, line })),
      ),
      suspects: suspects.map(({ line, text, passage }) => ({ line, text, passage })),
    };
  }
}

export const ledgerOf = memo((doc: BlocksDoc): Ledger =>
  new LedgerReader().read(withFencesMarked(blocksOf(doc))),
);

export const EMPTY_LEDGER: Ledger = new LedgerReader().read([]);
