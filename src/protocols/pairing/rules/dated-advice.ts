import { memo } from '../../../platform/memo.ts';
import { payloadText, type SessionEvent } from '../formats/events.ts';
import type { LedgerItem } from '../formats/ledger-item.ts';
import type { Ledger } from '../formats/ledger.ts';
import { boardTaskId } from '../task-id.ts';
import { NOT_IN_LEDGER, type Advice, type Dated } from './advice.ts';

// The ledger has no times, and events.jsonl has no answers. This joins the two.

/** An item with its times, from its events or from having seen it arrive. */
function datedItem(item: LedgerItem, raising: SessionEvent | null, resolving: SessionEvent | null): Advice {
  const { id, status, text, author, line, seenAt, resolution } = item;
  // An objection stays one, whatever its heading has been edited to say.
  const type = raising?.payload.type === 'OBJECTION' ? 'OBJECTION' : item.type;
  // Spelled out, because a spread costs several milliseconds for each thousand items.
  return {
    id,
    type,
    status,
    text,
    author,
    line,
    seenAt,
    at: raising?.at ?? seenAt,
    isTimeOnFile: raising !== null,
    event: raising,
    task: boardTaskId(/^[A-Z]{3}-(\w+)-\d+$/.exec(id)?.[1] ?? ''),
    isBlocking: type === 'OBJECTION' && status === 'OPEN',
    resolution: resolution && {
      text: resolution.text,
      author: resolution.author ?? resolving?.by ?? null,
      line: resolution.line,
      seenAt: resolution.seenAt,
      at: resolving?.at ?? resolution.seenAt,
      isTimeOnFile: resolving !== null,
      event: resolving,
    },
  };
}

function lostItem(event: SessionEvent): LedgerItem {
  return {
    id: payloadText(event, 'id'),
    type: 'OBJECTION',
    status: 'OPEN',
    text: payloadText(event, 'text').trim() || '(its text is no longer in ADVICE.md)',
    author: event.agent,
    line: NOT_IN_LEDGER,
    seenAt: null,
    resolution: null,
  };
}

function joined({ items }: Ledger, events: readonly SessionEvent[]): Advice[] {
  const raised = new Map<string, SessionEvent>();
  const resolved = new Map<string, SessionEvent>();
  const unanswered = new Map<string, SessionEvent>();
  for (const event of events) {
    if (event.name !== 'advice' && event.name !== 'resolve') continue;
    const id = payloadText(event, 'id');
    (event.name === 'advice' ? raised : resolved).set(id, event);
    if (event.name === 'advice' && event.payload.type === 'OBJECTION') unanswered.set(id, event);
    else unanswered.delete(id);
  }
  // An objection that our events raised and never answered is open, even if the ledger no longer holds it.
  const held = new Set(items.map(({ id }) => id.toUpperCase()));
  const lost = [...unanswered].filter(([id]) => !held.has(id.toUpperCase()));
  return [
    ...items.map((item) => datedItem(item, raised.get(item.id) ?? null, resolved.get(item.id) ?? null)),
    ...lost.map(([, event]) => datedItem(lostItem(event), event, null)),
  ];
}

/** The ledger's items with their times, as far as the files hold them. Its last entry was written when the file was. */
export const adviceOf = memo(
  (
    ledger: Ledger,
    events: readonly SessionEvent[],
    writtenAt: number | null,
    lastLine: number,
  ): readonly Advice[] => {
    const advice = joined(ledger, events);
    const isUndated = (passage: Dated | null): boolean => passage?.line === lastLine && !passage.isTimeOnFile;
    const dated = <Passage extends Dated>(passage: Passage): Passage =>
      isUndated(passage) ? { ...passage, at: passage.at ?? writtenAt, isTimeOnFile: true } : passage;
    const place = advice.findLastIndex((item) => isUndated(item) || isUndated(item.resolution));
    const item = advice[place];
    if (!item) return advice;
    return advice.with(place, { ...dated(item), resolution: item.resolution && dated(item.resolution) });
  },
);
