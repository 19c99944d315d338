import { excerpt } from '../../platform/words.ts';
import type { Diff } from '../../protocols/code/diff.ts';
import type { Excerpt } from '../../protocols/code/rules/excerpts.ts';
import type { Moment } from '../moments.ts';

// A review is a run of blocks, made one at a time. The page and the Markdown are two ways to write the same run.

export type Verdict = 'good' | 'warning' | 'danger' | 'neutral';

/** Strings are anyone's text, and stay text. */
export type Inline =
  | string
  | { readonly kind: 'link'; readonly text: string; readonly anchor: string }
  | { readonly kind: 'code'; readonly text: string }
  | { readonly kind: 'verdict'; readonly text: string; readonly verdict: Verdict }
  | { readonly kind: 'time'; readonly text: string; readonly at: number };

export type Phrase = Inline | readonly Inline[];

/** One that `isAside` is folded away on the page, and left out of the Markdown. */
export type Block =
  | {
      readonly kind: 'heading';
      readonly level: 1 | 2 | 3 | 4;
      readonly text: Phrase;
      readonly anchor?: string;
    }
  | { readonly kind: 'paragraph'; readonly text: Phrase }
  | { readonly kind: 'facts'; readonly rows: readonly (readonly [label: string, value: Phrase])[] }
  | { readonly kind: 'list'; readonly items: readonly Phrase[] }
  | {
      readonly kind: 'table';
      readonly head: readonly string[];
      readonly rows: readonly (readonly Phrase[])[];
    }
  /** Someone's own words, whole. They may hold Markdown. */
  | { readonly kind: 'quote'; readonly source: Phrase; readonly text: string; readonly isAside?: boolean }
  | { readonly kind: 'output'; readonly title: string; readonly text: string }
  | {
      readonly kind: 'excerpt';
      readonly title: string;
      readonly excerpt: Excerpt;
      readonly isAside?: boolean;
    }
  | { readonly kind: 'diff'; readonly diff: Diff; readonly isFolded?: boolean; readonly anchor?: string }
  /** The page has the player here, and the Markdown a timeline. */
  | { readonly kind: 'replay'; readonly moments: readonly Moment[] };

export function inlinesOf(phrase: Phrase): readonly Inline[] {
  return typeof phrase === 'string' || 'kind' in phrase ? [phrase] : phrase;
}

export const heading = (level: 1 | 2 | 3 | 4, text: Phrase, anchor?: string): Block => ({
  kind: 'heading',
  level,
  text,
  anchor,
});
export const paragraph = (...text: Inline[]): Block => ({ kind: 'paragraph', text });
export const quote = (source: Phrase, text: string): Block => ({ kind: 'quote', source, text });
export const code = (text: string): Inline => ({ kind: 'code', text });
export const verdict = (text: string, value: Verdict): Inline => ({ kind: 'verdict', text, verdict: value });

/** A title or a sentence, in which backticks mark code. */
export function typed(text: string): Inline[] {
  if (text.includes('``')) return [text];
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 0 ? part : code(part)));
}

/** The start of a longer text. A cut leaves no code span open. */
export function gist(text: string, length = 200): Inline[] {
  const start = excerpt(text, length);
  return typed(start.endsWith('…') && start.split('`').length % 2 === 0 ? `${start}\`` : start);
}

/** Where a file of the diff with this anchor is. */
export const fileAnchor = (anchor: string, index: number): string => `${anchor}-${index + 1}`;

/** Leaves out the rows that have no value. */
export function facts(rows: readonly (readonly [label: string, value: Phrase | null])[]): Block {
  return {
    kind: 'facts',
    rows: rows.flatMap(([label, value]) => (value === null ? [] : [[label, value] as const])),
  };
}

export function joined(phrases: readonly Phrase[], separator = ', '): Inline[] {
  return phrases.flatMap((phrase, index) => [...(index > 0 ? [separator] : []), ...inlinesOf(phrase)]);
}
