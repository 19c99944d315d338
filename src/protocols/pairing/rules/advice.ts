import { memoLast } from '../../../platform/memo.ts';
import { ID_PREFIXES, type AdviceType } from '../formats/advice-lines.ts';
import { payloadText, type SessionEvent } from '../formats/events.ts';
import type { Ledger, LedgerItem, Passage } from '../formats/ledger.ts';
import { boardTaskId } from '../task-id.ts';

export interface Dated extends Passage {
  readonly at: number | null;
  readonly event: SessionEvent | null;
}

export interface Advice extends Omit<LedgerItem, 'resolution'>, Dated {
  /** The task that its ID names. An open objection blocks every task, whichever that is. */
  readonly task: string | null;
  readonly isBlocking: boolean;
  readonly resolution: Dated | null;
}

/** Objections that were raised and never answered by our events, and that the ledger no longer holds. */
function lostObjections(ledger: Ledger, eventFor: ReadonlyMap<string, SessionEvent>): LedgerItem[] {
  const unanswered = [...eventFor.values()].filter((event) => {
    if (event.name !== 'advice' || event.payload.type !== 'OBJECTION') return false;
    return (eventFor.get(`resolve ${payloadText(event, 'id')}`)?.order ?? -1) < event.order;
  });
  const kept = new Set(unanswered.length > 0 ? ledger.items.map(({ id }) => id.toUpperCase()) : []);
  return unanswered
    .filter((event) => !kept.has(payloadText(event, 'id').toUpperCase()))
    .map((event) => ({
      id: payloadText(event, 'id'),
      type: 'OBJECTION',
      status: 'OPEN',
      text: payloadText(event, 'text').trim() || '(its text is no longer in ADVICE.md)',
      author: event.agent,
      line: NOT_IN_LEDGER,
      seenAt: null,
      resolution: null,
    }));
}

const NOT_IN_LEDGER = Infinity;

/** Whether only events.jsonl knows of it, as after a stale copy was saved over the ledger. */
export function isLost({ line }: Advice): boolean {
  return line === NOT_IN_LEDGER;
}

/** The ledger's items with their times: from events, from having seen them arrive, or for the last from the file's own. */
export const adviceOf = memoLast(
  (
    ledger: Ledger,
    events: readonly SessionEvent[],
    writtenAt: number | null,
    lastLine: number,
  ): readonly Advice[] => {
    const eventFor = new Map<string, SessionEvent>();
    for (const event of events) {
      if (event.name === 'advice' || event.name === 'resolve') {
        eventFor.set(`${event.name} ${payloadText(event, 'id')}`, event);
      }
    }
    const dated = ({ text, author, line, seenAt }: Passage, key: string): Dated => {
      const event = eventFor.get(key) ?? null;
      const at = event?.at ?? seenAt ?? (line === lastLine ? writtenAt : null);
      return {
        text,
        author: author ?? (key.startsWith('resolve') ? (event?.by ?? null) : null),
        line,
        seenAt,
        at,
        event,
      };
    };
    return [...ledger.items, ...lostObjections(ledger, eventFor)].map((item) => {
      const { id, type, status, resolution } = item;
      const { text, author, line, seenAt, at, event } = dated(item, `advice ${id}`);
      const task = boardTaskId(/^[A-Z]{3}-(\w+)-\d+$/.exec(id)?.[1] ?? '');
      const isBlocking = type === 'OBJECTION' && status === 'OPEN';
      const resolved = resolution && dated(resolution, `resolve ${id}`);
      // Spelled out, because a spread costs several milliseconds for each thousand items.
      return {
        id,
        type,
        status,
        text,
        author,
        line,
        seenAt,
        at,
        event,
        task,
        isBlocking,
        resolution: resolved,
      };
    });
  },
);

export function openAdvice(advice: readonly Advice[]): Advice[] {
  return advice.filter(({ status }) => status === 'OPEN');
}

/** The gate: while any of these is open, no task can be completed. */
export function blockingAdvice(advice: readonly Advice[]): Advice[] {
  return advice.filter(({ isBlocking }) => isBlocking);
}

/** The next unused ID of `type` for a task, as in `OBJ-2-03`. */
export function nextAdviceId(
  advice: readonly Pick<Advice, 'id'>[],
  type: AdviceType,
  taskPart: string,
): string {
  const start = `${ID_PREFIXES[type]}-${taskPart}-`;
  const highest = advice
    .filter(({ id }) => id.toUpperCase().startsWith(start.toUpperCase()))
    .reduce((most, { id }) => Math.max(most, Number(id.slice(start.length)) || 0), 0);
  return start + String(highest + 1).padStart(2, '0');
}

/** A task's ID as it stands inside an advice ID: `T2` gives `2`. */
export function adviceTaskPart(task: string | null): string {
  return task?.slice(1).replace(/\W/g, '_') || '0';
}

/** What stands under a resolution that was given no text. */
export const NO_DETAIL = '(no detail)';

const SAYS_NOTHING =
  /\b(no detail|n\/a|none|no|nope|ok(ay)?|done|fixed|rejected|incorporated|noted|resolved|ack(nowledged)?|disagree|agreed?|won'?t ?fix|why|it|is|obj-\w+-\d+)\b|[\s!-@[-`{-~—–…]/gi;

/** Whether an answer says anything beyond its outcome. */
export function givesReason(detail: string): boolean {
  return detail.length > 200 || detail.replace(SAYS_NOTHING, '') !== '';
}

/** Every word of `text` that could be an advice ID, in capitals. */
export function adviceIdsIn(text: string): Set<string> {
  return new Set(text.toUpperCase().match(/\w+(?:-\w+)*/g));
}
