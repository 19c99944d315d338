import type { Liveness } from '../board/agents.ts';
import type { MessageState } from '../board/messages.ts';
import { clockTime, duration, SECOND } from '../platform/time.ts';
import type { Tone } from './terminal/theme.ts';
import { widthOf } from './terminal/width.ts';

// Words and signs that several panes share. State always has a word or a shape, never colour alone.

export const AGE_STEP = 5 * SECOND;

/** `?` where the files hold no time. */
export function age(now: number, at: number | null | undefined): string {
  if (typeof at !== 'number') return '?';
  return now - at < AGE_STEP ? 'now' : duration(now - at);
}

export function ago(now: number, at: number | null | undefined): string {
  const text = age(now, at);
  return text === '?' ? 'at an unknown time' : text === 'now' ? 'just now' : `${text} ago`;
}

/** An agent's last sign of life. `cursor` is a released JSON value that tells a reader nothing. */
export function lastHeard(sign: { readonly what: string } | null): string {
  if (sign === null) return 'never heard from';
  return `last: ${sign.what === 'cursor' ? 'read the chat' : sign.what}`;
}

export function timeOfDay(at: number | null): string {
  return at === null ? '--:--' : clockTime(at);
}

export interface Sign {
  readonly text: string;
  readonly tone: Tone;
}

export const LIVENESS: Record<Liveness, Sign> = {
  failed: { text: '✗', tone: 'danger' },
  exited: { text: '✗', tone: 'danger' },
  active: { text: '●', tone: 'good' },
  waiting: { text: '◐', tone: 'text' },
  idle: { text: '○', tone: 'warning' },
  stale: { text: '✗', tone: 'danger' },
  prompting: { text: '◆', tone: 'danger' },
  off: { text: '·', tone: 'muted' },
};

export const MESSAGE_TONES: Record<MessageState, Tone> = {
  queued: 'warning',
  delivered: 'text',
  answered: 'good',
};

const BARS = '▁▂▃▄▅▆▇█';

/** On a fixed, doubling scale, so that two agents' lines can be compared. */
export function sparkline(counts: readonly number[]): string {
  return counts
    .map((amount) => (amount < 1 ? '·' : BARS[Math.min(BARS.length - 1, Math.floor(Math.log2(amount)))]))
    .join('');
}

/** The width of a column that holds these texts. */
export function widest(texts: readonly string[], most: number): number {
  return Math.min(
    most,
    texts.reduce((width, text) => Math.max(width, widthOf(text.slice(0, most * 4))), 1),
  );
}

export function joined(parts: readonly (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(' · ');
}
