import { duration, MINUTE, pad2, SECOND } from './time.ts';

/** A stretch of time. A list of them is in order, and none overlaps the next. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The times that are in both lists. */
export function intersect(a: readonly Span[], b: readonly Span[]): Span[] {
  const shared: Span[] = [];
  let inA = 0;
  let inB = 0;
  for (;;) {
    const first = a[inA];
    const second = b[inB];
    if (!first || !second) return shared;
    const span = { start: Math.max(first.start, second.start), end: Math.min(first.end, second.end) };
    if (span.start < span.end) shared.push(span);
    if (first.end < second.end) inA += 1;
    else inB += 1;
  }
}

/** The times that none of `spans` covers, where those are at least `shortest` long. `spans` may overlap, and are in order of their starts. */
export function gapsBetween(spans: Iterable<Span>, shortest: number): Span[] {
  const gaps: Span[] = [];
  let covered = -Infinity;
  for (const { start, end } of spans) {
    if (start - covered >= shortest) gaps.push({ start: covered, end: start });
    covered = Math.max(covered, end);
  }
  return covered === Infinity ? gaps : [...gaps, { start: covered, end: Infinity }];
}

/** Like `duration`, but to the second below an hour: `2m37s`. */
export function exactDuration(length: number): string {
  if (length < MINUTE || length >= 60 * MINUTE) return duration(length);
  return `${duration(length)}${pad2(Math.floor((length % MINUTE) / SECOND))}s`;
}
