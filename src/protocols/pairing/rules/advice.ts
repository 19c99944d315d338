import { memo } from '../../../platform/memo.ts';
import { ID_PREFIXES, type AdviceType } from '../formats/advice-lines.ts';
import type { SessionEvent } from '../formats/events.ts';
import type { LedgerItem, Passage } from '../formats/ledger-item.ts';

export interface Dated extends Passage {
  readonly at: number | null;
  /** The files hold that time, so a fresh look sees it too. */
  readonly isTimeOnFile: boolean;
  readonly event: SessionEvent | null;
}

export interface Advice extends Omit<LedgerItem, 'resolution'>, Dated {
  /** The task that its ID names. An open objection blocks every task, whichever that is. */
  readonly task: string | null;
  readonly isBlocking: boolean;
  readonly resolution: Dated | null;
}

export const NOT_IN_LEDGER = Infinity;

/** Whether only events.jsonl knows of it, as after a stale copy was saved over the ledger. */
export function isLost({ line }: Advice): boolean {
  return line === NOT_IN_LEDGER;
}

const openIn = memo((advice: readonly Advice[]) => advice.filter(({ status }) => status === 'OPEN'));
const blockingIn = memo((advice: readonly Advice[]) => openIn(advice).filter(({ isBlocking }) => isBlocking));

export function openAdvice(advice: readonly Advice[]): Advice[] {
  return openIn(advice).slice();
}

/** The gate: while any of these is open, no task can be completed. */
export function blockingAdvice(advice: readonly Advice[]): Advice[] {
  return blockingIn(advice).slice();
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
