import type { Line } from './outline.ts';

// A placeholder stands where something was to be written. The same word, quoted or denied, is only talked about.

// In capitals, or before a colon, because a spec may well be about a todo list, or replace something.
const MARKER = /(?<![A-Za-z\d])(?:TODO|[Tt]odo(?=:)|TBD|[Tt]bd|REPLACE)(?![A-Za-z\d])/g;

const QUOTED = /`[^`]*`|"[^"]*"|“[^”]*”|‘[^’]*’|(?<!\w)'[^']*'(?!\w)/g;
/** All that stands before a value: marks of a list or a table, and perhaps a label. */
const LEADS_TO_VALUE = /^[\s*+>#\d.-]*$|[:|=][\s*]*$/;
const DENIED =
  /\b(?:no|without|zero|any|free of|never (?:writes?|uses?|says?|leaves?))\s+(?:[\w-]+\s+){0,2}[*_]*$/i;
const NAMED = /\b(?:words?|markers?|placeholders?|strings?|labels?|such as|like|INSERT OR|CREATE OR)\s+$/i;
const NAMES_A_THING =
  /^(?:\.\w|\(\)| INTO\b|[*_]*[ -](?:comments?|markers?|placeholders?|lists?|items?|apps?|tags?|notes|entries|states?|status|columns?)\b)/;
const CONTINUES_LIST = /^[\s,/*_`"“”]*(?:(?:n?or|and)\s)?[\s*_`"“”]*$/;

function isQuoted(text: string, at: number): boolean {
  const span = [...text.matchAll(QUOTED)].find(
    ({ index, 0: quote }) => index < at && at < index + quote.length,
  );
  if (!span) return false;
  // `Timeout: "TBD"` leaves the timeout as open as it would be without the quotes.
  const isWholeValue =
    /^.\w+.$/.test(span[0]) &&
    LEADS_TO_VALUE.test(text.slice(0, span.index)) &&
    /^[\s*.]*(?:$|\|)/.test(text.slice(span.index + span[0].length));
  return !isWholeValue;
}

/** The first marker on the line that is used, and not just mentioned. */
export function markerOn({ text }: Line): string | null {
  let lastMention: number | null = null;
  for (const { index, 0: word } of text.matchAll(MARKER)) {
    const before = text.slice(Math.max(0, index - 80), index);
    const isMention =
      isQuoted(text, index) ||
      DENIED.test(before) ||
      NAMED.test(before) ||
      NAMES_A_THING.test(text.slice(index + word.length)) ||
      (lastMention !== null && CONTINUES_LIST.test(text.slice(lastMention, index)));
    if (!isMention) return word;
    lastMention = index + word.length;
  }
  return null;
}

/** What templates leave to fill in. Brackets that make a link, a checkbox or an index do not count. */
const BLANKS = [
  /(?<![\w\]\\])\[(?:NEEDS CLARIFICATION[^\]]*|(?:[A-Z]+ )*(?:NAME|DATE|TITLE|DESCRIPTION))\](?![([:])/,
  /(?<![\w\]\\])\[(?:describe|explain|list|insert|add|enter|fill|your|brief|what)\b[^\]]*\](?![([:])/i,
  /\{\{ ?[A-Z_]+ ?\}\}|\bFIXME\b|\?\?\?/,
  /\b(?:lorem ipsum|to be (?:determined|decided|written|filled in))\b/i,
];

export function blankOn({ text, kind }: Line): string | null {
  if (kind === 'code' || kind === 'comment') return null;
  for (const pattern of BLANKS) {
    const match = pattern.exec(text);
    if (match && !isQuoted(text, match.index) && !DENIED.test(text.slice(0, match.index))) return match[0];
  }
  return null;
}
