import { unescapeLines } from '../../../files/reading/escaping.ts';
import type { Problem } from '../../../platform/validate.ts';
import type { AdviceType, Closed } from './advice-lines.ts';
import { isLedgerStructure } from './ledger-text.ts';
import { verdictOfFields, type Fielded } from './status-fields.ts';

// One piece of advice: as the ledger's reader collects it, and as it stands when all is read.

export interface Passage {
  readonly text: string;
  readonly author: string | null;
  readonly line: number;
  readonly seenAt: number | null;
}

export interface LedgerItem extends Passage {
  readonly id: string;
  readonly type: AdviceType;
  readonly status: 'OPEN' | Closed;
  readonly resolution: Passage | null;
}

export interface Draft extends Omit<Passage, 'text'> {
  readonly lines: string[];
}

export interface DraftItem extends Draft, Omit<Fielded, 'lines'> {
  readonly id: string;
  readonly type: AdviceType;
  status: 'OPEN' | Closed;
  resolution: Draft | null;
  /** Entries that may raise it anew, each with the resolution that it came after. */
  readonly repeats: { readonly draft: Draft; readonly resolution: Draft }[];
  /** Entries that try to resolve it with a word that is no outcome. */
  readonly badOutcomes: { readonly line: number; readonly message: string }[];
}

export interface FinishedItem {
  readonly item: LedgerItem;
  readonly problems: readonly Problem[];
  readonly badOutcomeLines: readonly number[];
}

export const RULE = /^\s*(-{3,}|={3,})$/;

function textOf(lines: readonly string[]): string {
  return unescapeLines(lines, isLedgerStructure);
}

export function finished(draft: DraftItem): FinishedItem {
  const { id, type, author, line, seenAt } = draft;
  let { status, resolution, lines } = draft;
  const problems: Problem[] = [];

  const verdict = status === 'OPEN' ? verdictOfFields(draft) : null;
  if (verdict && 'outcome' in verdict) {
    status = verdict.outcome;
    resolution = { lines: [verdict.text], author: null, line, seenAt };
  } else if (verdict && type === 'OBJECTION') {
    problems.push({ line, message: `${id} stays open: ${verdict.doubt}` });
  }

  const repeat = draft.repeats.find(
    (each) => each.resolution === resolution && textOf(each.draft.lines) !== textOf(draft.lines),
  );
  if (repeat) {
    status = 'OPEN';
    resolution = null;
    lines = [...lines, '', ...repeat.draft.lines];
    problems.push({
      line: repeat.draft.line,
      message: `${id} is open again: it was raised anew after its resolution`,
    });
  }

  const badOutcomes = status === 'OPEN' ? draft.badOutcomes : [];
  const text = textOf(lines.slice(0, lines.findLastIndex((each) => each !== '' && !RULE.test(each)) + 1));
  const answer = resolution && {
    text: textOf(resolution.lines),
    author: resolution.author,
    line: resolution.line,
    seenAt: resolution.seenAt,
  };
  return {
    item: { id, type, status, text, author, line, seenAt, resolution: answer },
    problems: problems.concat(badOutcomes),
    badOutcomeLines: badOutcomes.map((bad) => bad.line),
  };
}
