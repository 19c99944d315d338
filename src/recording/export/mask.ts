import { attempt, messageOf, Refusal } from '../../platform/errors.ts';
import { SEQUENCE } from '../../platform/sanitize.ts';
import { hide } from '../../platform/secrets.ts';

// Secrets are masked in the files, before anything is drawn: on the screen one could be cut in two,
// and no longer match. A mask is as long as what it hides, so every offset stays right.

export function parsePatterns(sources: readonly string[]): RegExp[] {
  return sources.map((source) => {
    try {
      return new RegExp(source, 'gm');
    } catch (error) {
      throw new Refusal(`--redact ${source} is not a regular expression: ${messageOf(error)}`);
    }
  });
}

/** What a file holds and a screen leaves out: escape sequences, and our own backslash between two `#`. */
const UNSEEN = new RegExp(`${SEQUENCE.source}|(?<=#)\\\\(?=\\\\*#)`, 'g');
/** Masked, these would put events at the wrong time. */
const TIMES = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z/g;

export const shownText = (text: string): string => text.replace(UNSEEN, '');

/** Each pattern sees the text unmasked, both as it is stored and as it is shown. */
export function maskText(text: string, patterns: readonly RegExp[]): string {
  const shown = shownText(text);
  const isSecret = new Uint8Array(text.length);
  const mark = (reading: string, placeOf: (index: number) => number): void => {
    for (const { index, 0: match } of patterns.flatMap((pattern) => [...reading.matchAll(pattern)])) {
      if (match !== '') isSecret.fill(1, placeOf(index), placeOf(index + match.length - 1) + 1);
    }
  };
  mark(text, (index) => index);
  if (shown !== text) {
    const isUnseen = new Uint8Array(text.length);
    for (const { index, 0: match } of text.matchAll(UNSEEN)) isUnseen.fill(1, index, index + match.length);
    const places = [...isUnseen.keys()].filter((index) => !isUnseen[index]);
    mark(shown, (index) => places[index] ?? 0);
  }
  if (!isSecret.includes(1)) return text;
  for (const { index, 0: time } of text.matchAll(TIMES)) isSecret.fill(0, index, index + time.length);
  return text.replace(/[^\r\n]/g, (char, index: number) => (isSecret[index] ? '•' : char));
}

/** With its colon, if it is a key. */
export const JSON_STRING = /"((?:[^"\\\n]|\\.)*)"(\s*:)?/g;

/** Masks inside string values only, so that the JSON still parses. */
export function maskJson(text: string, patterns: readonly RegExp[]): string {
  return text.replace(JSON_STRING, (literal, inner: string, colon?: string) => {
    const value = attempt(() => JSON.parse(`"${inner}"`) as string) ?? inner;
    const masked = maskText(value, patterns);
    if (colon !== undefined || masked === value) return literal;
    const encoded = JSON.stringify(masked);
    return encoded.length <= literal.length ? encoded.padEnd(literal.length) : `"${hide(inner)}"`;
  });
}
