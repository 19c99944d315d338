import { DAY, MINUTE } from '../platform/time.ts';

// Clients say why a turn failed only in words, which are much alike between them.

export type Failure =
  /** `resetsAt` is null where the client does not say. */
  | { readonly kind: 'limit'; readonly resetsAt: number | null }
  /** `lasting` is one that no retry will cure, such as a key that has expired. */
  | { readonly kind: 'lasting' | 'context' | 'passing' };

const CONTEXT = /prompt is too long|context (window|length)/i;
const LASTING =
  /authenticat|unauthori[sz]ed|\b40[123]\b|api key|\/login|(log|sign) in again|billing|credit balance|quota exceeded|spend (limit|cap)|model.{0,60}not (found|exist|supported)/i;
const LIMIT = /(usage|rate)[ _]limit|(hit|reached) your .*limit|\b429\b/i;

/** As in "resets 3pm (Europe/Berlin)", "resets Jan 12, 10:59am" and "try again at Jan 1st, 2027 1:51 PM". */
const RESET =
  /(?:resets?|try again)(?: at)? (?:([a-z]{3} \d{1,2})[a-z]{0,2}(?:,| at) (?:\d{4},? (?:at )?)?)?(\d{1,2})(?::(\d\d))?\s?([ap])m/i;

/** The clients give local time. A time that is only a little past is that of a reset which is late. */
function resetIn(reason: string, now: number): number | null {
  const [, day, hour, minute = '0', half] = RESET.exec(reason) ?? [];
  if (hour === undefined) return null;
  const date = new Date(day === undefined ? now : `${day} ${new Date(now).getFullYear()}`);
  date.setHours((Number(hour) % 12) + (half?.toLowerCase() === 'p' ? 12 : 0), Number(minute), 0, 0);
  const past = now - date.getTime();
  if (day === undefined && past > 60 * MINUTE) date.setDate(date.getDate() + 1);
  if (day !== undefined && past > 30 * DAY) date.setFullYear(date.getFullYear() + 1);
  // They leave out the seconds.
  const at = date.getTime() + MINUTE;
  return at > now ? at : null;
}

export function readFailure(reason: string, now: number): Failure {
  const resetsAt = resetIn(reason, now);
  if (resetsAt !== null) return { kind: 'limit', resetsAt };
  if (CONTEXT.test(reason)) return { kind: 'context' };
  if (LASTING.test(reason)) return { kind: 'lasting' };
  return LIMIT.test(reason) ? { kind: 'limit', resetsAt: null } : { kind: 'passing' };
}
