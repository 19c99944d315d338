import type { Liveness } from '../board/agents.ts';
import type { ReviewStage } from '../board/review-text.ts';
import { clockTime, duration, SECOND } from '../platform/time.ts';
import { sizeText, type Diff } from '../protocols/code/diff.ts';
import type { Tone } from './terminal/theme.ts';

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

export function timeOfDay(at: number | null): string {
  return at === null ? '--:--' : clockTime(at);
}

export const timeCell = (at: number | null): Sign => ({ text: timeOfDay(at), tone: 'muted' });

/** `+3 −1`, where any code changed. */
export function sizeOf(diff: Diff | null | undefined): string | null {
  return diff && diff.files.length > 0 ? sizeText(diff) : null;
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

export function reviewTone({ checks }: ReviewStage): Tone {
  return checks?.state === 'failed' ? 'danger' : 'focus';
}

const BARS = '▁▂▃▄▅▆▇█';

/** On a fixed, doubling scale, so that two agents' lines can be compared. */
export function sparkline(counts: readonly number[]): string {
  return counts
    .map((amount) => (amount < 1 ? '·' : BARS[Math.min(BARS.length - 1, Math.floor(Math.log2(amount)))]))
    .join('');
}

export function joined(parts: readonly (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(' · ');
}
