import { Failure } from '../platform/errors.ts';
import { DAY, MINUTE, SECOND } from '../platform/time.ts';
import { excerpt } from '../platform/words.ts';

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: 60 * MINUTE, d: DAY };

/** A length of time such as `1h30m`, or NaN. */
export function parseLength(text: string): number {
  if (!/^(\d+(\.\d+)?[smhd])+$/.test(text)) return NaN;
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?)([smhd])/g)];
  return parts.reduce((length, [, amount, unit = '']) => length + Number(amount) * (UNITS[unit] ?? NaN), 0);
}

/** The last moment at which the clock showed this. */
function lastTimeOfDay(text: string, now: number): number {
  const [hours = 0, minutes = 0, seconds = 0] = text.split(':').map(Number);
  const date = new Date(now);
  date.setHours(hours, minutes, seconds, 0);
  if (date.getTime() > now) date.setDate(date.getDate() - 1);
  return date.getTime();
}

function dated(text: string): number {
  const day = text.slice(0, 10);
  // Date.parse would take the 30th of February for a day in March.
  if (new Date(day).getUTCDate() !== Number(day.slice(8))) return NaN;
  return Date.parse(text === day ? `${day}T00:00` : text.replace(' ', 'T'));
}

function read(text: string, now: number): number {
  if (text === 'now') return now;
  if (parseLength(text) >= 0) return now - parseLength(text);
  if (/^([01]?\d|2[0-3])(:[0-5]\d){1,2}$/.test(text)) return lastTimeOfDay(text, now);
  return /^\d{4}-\d\d-\d\d($|[T ]\d\d:\d\d)/.test(text) ? dated(text) : NaN;
}

/** A moment as a user types it. One with no zone is local, like the times that the feed prints. */
export function parseSince(text: string, now: number): number {
  const at = read(text.trim(), now);
  if (!Number.isNaN(at)) return at;
  throw new Failure(
    `--since ${JSON.stringify(excerpt(text, 40))} is not a time. Give an age such as 90s, 10m or 1h30m, a time of day such as 14:05, a date such as 2026-03-09T14:05:00Z, or now.`,
  );
}
