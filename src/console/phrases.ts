import type { Agent, Liveness } from '../board/agents.ts';
import type { MessageState } from '../board/messages.ts';
import { clockTime, duration, MINUTE, SECOND } from '../platform/time.ts';
import { cell, muted, paragraph, type Line, type Styled } from './terminal/line.ts';
import type { Tone } from './terminal/theme.ts';
import { widthOf } from './terminal/width.ts';

// Words and signs that several panes share. State always has a word or a shape, never colour alone.

export const AGE_STEP = 5 * SECOND;

/** `?` where the files hold no time. */
export function age(now: number, at: number | null | undefined): string {
  if (typeof at !== 'number') return '?';
  return now - at < AGE_STEP ? 'now' : duration(now - at);
}

/** The width of a column of ages: `59m`, or `23h59m`. */
export function ageColumn(now: number, times: readonly (number | null | undefined)[]): number {
  return times.some((at) => now - (at ?? now) >= 60 * MINUTE) ? 6 : 3;
}

export function ago(now: number, at: number | null | undefined): string {
  const text = age(now, at);
  return text === '?' ? 'at an unknown time' : text === 'now' ? 'just now' : `${text} ago`;
}

export function timeOfDay(at: number | null): string {
  return at === null ? '--:--' : clockTime(at);
}

export const LIVENESS: Record<Liveness | 'failed' | 'exited', Styled> = {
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

export function livenessLine({ liveness, lastSign }: Agent, now: number): Line {
  const { text, tone } = LIVENESS[liveness];
  return [
    { text: `${text} ${liveness}`, tone },
    lastSign && liveness !== 'off' && ` ${age(now, lastSign.at)}`,
  ];
}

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

const LABEL_WIDTH = 10;

/** A label with its value wrapped beside it. Nothing for an empty value. */
export function labelled(
  label: string,
  value: string | null | undefined,
  width: number,
  tone: Tone = 'text',
): Line[] {
  if (!value) return [];
  return paragraph(value, width - LABEL_WIDTH - 1, tone).map((line, index) => [
    cell(index === 0 ? label : '', LABEL_WIDTH, 'muted'),
    ...line,
  ]);
}

export function heading(text: string): Line[] {
  return [[], [{ text, tone: 'strong' }]];
}

export function joined(parts: readonly (string | null | undefined | false)[]): Styled {
  return muted(parts.filter(Boolean).join(' · '));
}
