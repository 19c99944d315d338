import { memoLast } from '../../../platform/memo.ts';
import { changedPlaces, memoMapped, sharedLength } from '../../../platform/memo-growing.ts';
import { payloadText, type SessionEvent } from '../formats/events.ts';
import type { LedgerItem } from '../formats/ledger-item.ts';
import type { Ledger } from '../formats/ledger.ts';
import { boardTaskId } from '../task-id.ts';
import { NOT_IN_LEDGER, type Advice, type Dated } from './advice.ts';

// The ledger has no times, and events.jsonl has no answers. This joins the two.

/** An item with its times, from its events or from having seen it arrive. */
function datedItem(item: LedgerItem, raising: SessionEvent | null, resolving: SessionEvent | null): Advice {
  const { id, type, status, text, author, line, seenAt, resolution } = item;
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

/** Follows one session's advice. An item stays the same value until it, or one of its events, changes. */
class AdviceJoin {
  events: readonly SessionEvent[] = [];
  #items: readonly LedgerItem[] = [];
  #advice: readonly Advice[] = [];
  readonly #raised = new Map<string, SessionEvent>();
  readonly #resolved = new Map<string, SessionEvent>();
  readonly #unanswered = new Map<string, SessionEvent>();

  #note(event: SessionEvent): string {
    const id = payloadText(event, 'id');
    (event.name === 'advice' ? this.#raised : this.#resolved).set(id, event);
    if (event.name === 'advice' && event.payload.type === 'OBJECTION') this.#unanswered.set(id, event);
    else this.#unanswered.delete(id);
    return id;
  }

  /** `events` must start with those that it was given before. */
  update(ledger: Ledger, events: readonly SessionEvent[]): readonly Advice[] {
    const { items } = ledger;
    const named = events
      .slice(this.events.length)
      .flatMap((event) => ledger.placeOf(this.#note(event)) ?? []);
    const advice = this.#advice.slice(0, items.length);
    for (const place of new Set(changedPlaces(this.#items, items).concat(named))) {
      const item = items[place];
      if (item) {
        advice[place] = datedItem(
          item,
          this.#raised.get(item.id) ?? null,
          this.#resolved.get(item.id) ?? null,
        );
      }
    }
    this.events = events;
    this.#items = items;
    this.#advice = advice;
    // An objection that our events raised and never answered is open, even if the ledger no longer holds it.
    const lost = [...this.#unanswered].filter(([id]) => ledger.placeOf(id) === undefined);
    return advice.concat(lost.map(([, event]) => datedItem(lostItem(event), event, null)));
  }
}

const adviceEvents = memoMapped((event: SessionEvent) =>
  event.name === 'advice' || event.name === 'resolve' ? event : null,
);

let join = new AdviceJoin();

const joined = memoLast((ledger: Ledger, events: readonly SessionEvent[]) => {
  if (sharedLength(join.events, events) < join.events.length) join = new AdviceJoin();
  return join.update(ledger, events);
});

/** The ledger's last entry was written when the file was. */
const withLastDated = memoLast((advice: readonly Advice[], writtenAt: number | null, lastLine: number) => {
  const isUndated = (passage: Dated | null): boolean => passage?.line === lastLine && !passage.isTimeOnFile;
  const dated = <Passage extends Dated>(passage: Passage): Passage =>
    isUndated(passage) ? { ...passage, at: passage.at ?? writtenAt, isTimeOnFile: true } : passage;
  const place = advice.findLastIndex((item) => isUndated(item) || isUndated(item.resolution));
  const item = advice[place];
  if (!item) return advice;
  return advice.with(place, { ...dated(item), resolution: item.resolution && dated(item.resolution) });
});

/** The ledger's items with their times, as far as the files hold them. */
export function adviceOf(
  ledger: Ledger,
  events: readonly SessionEvent[],
  writtenAt: number | null,
  lastLine: number,
): readonly Advice[] {
  return withLastDated(joined(ledger, adviceEvents(events)), writtenAt, lastLine);
}
