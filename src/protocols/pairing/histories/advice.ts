import { compareText } from '../../../platform/lists.ts';
import { memoLast } from '../../../platform/memo.ts';
import { changedPlaces, haveSameFields, memoMapped } from '../../../platform/memo-growing.ts';
import { entry, type Entry, type History } from '../../report.ts';
import type { Advice, Dated } from '../rules/advice.ts';
import type { Drive } from '../rules/rotation.ts';
import { inFileOrder, isOwnDoing } from './placing.ts';

interface EntryOnLine {
  readonly line: number;
  readonly entry: Entry;
}

/** The raising of a piece of advice, or its resolution. */
function adviceEntry(advice: Advice, passage: Dated): EntryOnLine {
  const { id, type, task, status } = advice;
  const { at, author: agent, event, line } = passage;
  const isRaised = passage === advice;
  const kind = isRaised ? 'advice' : 'resolution';
  const label = isRaised ? type.toLowerCase() : 'resolved';
  const text = `${id} ${isRaised ? '' : `${status} `}${passage.text}`;
  const isOwn = passage.isTimeOnFile && isOwnDoing(event, agent);
  return {
    line,
    entry: entry({ at, order: event?.order, kind, label, agent, task, text, isOwn, key: kind, advice: id }),
  };
}

function entriesOf(advice: Advice | undefined): EntryOnLine[] {
  if (!advice) return [];
  const { resolution } = advice;
  return [adviceEntry(advice, advice), ...(resolution ? [adviceEntry(advice, resolution)] : [])];
}

const isSameEntry = (a: EntryOnLine, b: EntryOnLine): boolean =>
  a.line === b.line && haveSameFields(a.entry, b.entry);

let earlier: { advice: readonly Advice[]; inOrder: readonly EntryOnLine[] } = { advice: [], inOrder: [] };

/** An answer to old advice only adds an entry at the end, so all that is derived from the past can stay. */
function adviceInOrder(advice: readonly Advice[]): readonly EntryOnLine[] {
  const gone: EntryOnLine[] = [];
  const come: EntryOnLine[] = [];
  for (const place of changedPlaces(earlier.advice, advice)) {
    const before = entriesOf(earlier.advice[place]);
    const after = entriesOf(advice[place]);
    gone.push(...before.filter((old) => !after.some((each) => isSameEntry(each, old))));
    come.push(...after.filter((each) => !before.some((old) => isSameEntry(each, old))));
  }
  const keyOf = ({ entry: { kind, advice: id }, line }: EntryOnLine): string => `${kind} ${id ?? ''} ${line}`;
  const goneKeys = new Set(gone.map(keyOf));
  const from = gone.concat(come).reduce((first, { line }) => Math.min(first, line), Infinity);
  const kept = earlier.inOrder.findLastIndex(({ line }) => line < from) + 1;
  const rest = earlier.inOrder.slice(kept).filter((each) => !goneKeys.has(keyOf(each)));
  // Advice that is resolved in place has both entries on one line, and "advice" sorts before "resolution".
  const sorted = rest.concat(come).sort((a, b) => a.line - b.line || compareText(a.entry.kind, b.entry.kind));
  earlier = { advice, inOrder: earlier.inOrder.slice(0, kept).concat(sorted) };
  return earlier.inOrder;
}

const withoutLines = memoMapped((each: EntryOnLine) => each.entry);

export const adviceHistory = memoLast(
  (advice: readonly Advice[], drives: readonly Drive[], unfinished: boolean): History => ({
    source: 'advice',
    entries: inFileOrder(drives)(withoutLines(adviceInOrder(advice))),
    isUnfinished: unfinished,
  }),
);
