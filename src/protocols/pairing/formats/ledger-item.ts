import { unescapeLines } from '../../../files/reading/escaping.ts';
import type { Problem } from '../../../platform/validate.ts';
import { excerpt } from '../../../platform/words.ts';
import {
  BULLET,
  outcomeAtStart,
  readField,
  withoutMarks,
  type AdviceType,
  type Closed,
} from './advice-lines.ts';
import { isLedgerStructure } from './ledger-text.ts';

// Advice that is resolved by editing the `- Status:` and `- Resolution:` bullets under it.

interface Fielded {
  readonly lines: readonly string[];
  /** Its heading says neither open nor an outcome, so bullets under it may. */
  readonly readsFields: boolean;
  readonly isFiledAsResolved: boolean;
}

type Verdict = { readonly outcome: Closed; readonly text: string } | { readonly doubt: string } | null;

/** How the bullets close the advice, or why they leave a doubt. Null when it is plainly open. */
function verdictOfFields({ lines, readsFields, isFiledAsResolved }: Fielded): Verdict {
  // Under a heading that says open, only a bullet looks like an edit in place.
  const isField = (line: string): boolean => (readsFields ? !line.startsWith('\\') : BULLET.test(line));
  // Bullets under a later heading that could not be read are another entry's.
  const end = lines.findIndex((line) => /^#{1,3} (?!\W*resolution)/i.test(line));
  const fields = (end === -1 ? lines : lines.slice(0, end)).filter(isField).map(readField);
  const [status, resolution] = (['status', 'resolution'] as const).map(
    (name) => fields.findLast((field) => field?.name === name)?.value,
  );
  const stated = outcomeAtStart(withoutMarks(status ?? ''));
  if (!readsFields) return stated && { doubt: 'its heading says open, and its Status line does not' };

  const resolved = outcomeAtStart(withoutMarks(resolution ?? ''));
  const closing = status === undefined || stated?.outcome === 'RESOLVED' ? (resolved ?? stated) : stated;
  if (closing) return { outcome: closing.outcome, text: resolved?.text ?? resolution ?? closing.text };
  if (status === undefined) {
    return isFiledAsResolved ? { doubt: 'it is filed as resolved, with no outcome' } : null;
  }
  return /^\W*open/i.test(status) ? null : { doubt: `the status "${excerpt(status, 30)}" is not known` };
}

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
