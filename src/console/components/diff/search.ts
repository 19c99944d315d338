import type { DiffRow } from './rows.ts';
import type { Token } from './syntax.ts';

/** Plain text, in any letter case unless it holds a capital. Null for an empty search. */
export function patternOf(typed: string): RegExp | null {
  if (typed === '') return null;
  return new RegExp(typed.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), typed === typed.toLowerCase() ? 'gi' : 'g');
}

/** The same line with its matches marked, also where one spans several tokens. */
export function withMatches(tokens: readonly Token[], pattern: RegExp | null): readonly Token[] {
  const line = tokens.map(({ text }) => text).join('');
  if (pattern === null || line.search(pattern) === -1) return tokens;
  const tones = tokens.flatMap(({ text, tone }) => Array.from({ length: text.length }, () => tone));
  for (const match of line.matchAll(pattern)) tones.fill('match', match.index, match.index + match[0].length);
  const starts = tones.flatMap((tone, index) => (index === 0 || tone !== tones[index - 1] ? [index] : []));
  return starts.map((start, index) => ({ text: line.slice(start, starts[index + 1]), tone: tones[start] }));
}

/** The indexes of the rows that match. */
export function matchesOf(rows: readonly DiffRow[], pattern: RegExp | null): number[] {
  return pattern ? rows.flatMap(({ text }, index) => (text.search(pattern) === -1 ? [] : [index])) : [];
}

export function matchCount(matches: readonly number[], cursor: number): string {
  if (matches.length === 0) return 'not found';
  return matches.includes(cursor)
    ? `${matches.indexOf(cursor) + 1} of ${matches.length}`
    : `${matches.length} found`;
}
