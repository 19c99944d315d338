import { memo } from '../../../platform/memo.ts';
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

function entriesOf(advice: Advice): EntryOnLine[] {
  const { resolution } = advice;
  return [adviceEntry(advice, advice), ...(resolution ? [adviceEntry(advice, resolution)] : [])];
}

export const adviceHistory = memo(
  (advice: readonly Advice[], drives: readonly Drive[], isUnfinished: boolean): History => {
    const entries = advice
      .flatMap(entriesOf)
      .sort((a, b) => a.line - b.line)
      .map((each) => each.entry);
    return { source: 'advice', entries: inFileOrder(entries, drives), isUnfinished };
  },
);
