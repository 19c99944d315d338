import { isOneOf } from '../../../platform/lists.ts';
import { plainHeading } from '../../../files/reading/sections.ts';
import { unescapeLines } from '../../../files/reading/escaping.ts';
import { agentName } from '../../names.ts';

// One line of ADVICE.md, in the canonical form or as agents type it.

export const ADVICE_TYPES = ['OBJECTION', 'SMELL', 'STEER', 'FYI'] as const;
export type AdviceType = (typeof ADVICE_TYPES)[number];

export const OUTCOMES = ['FIXED', 'REJECTED', 'INCORPORATED', 'NOTED'] as const;
export type Outcome = (typeof OUTCOMES)[number];
/** `RESOLVED` is read in hand-written ledgers, and never written. */
export type Closed = Outcome | 'RESOLVED';

export const ID_PREFIXES: Record<AdviceType, string> = {
  OBJECTION: 'OBJ',
  SMELL: 'SML',
  STEER: 'STR',
  FYI: 'FYI',
};

export interface AdviceLine {
  readonly id: string;
  /** The type that the line names, if it names one. */
  readonly named: AdviceType | null;
  /** The type that the ID's prefix implies. */
  readonly implied: AdviceType | null;
  /** It starts with a word such as `RESOLVE`, so it cannot raise advice. */
  readonly isResolving: boolean;
  readonly says: 'open' | Closed | null;
  readonly author: string | null;
  /** What else the line holds. */
  readonly text: string;
  /** Its words, where the outcome runs on into a sentence that could be a title: "Rejected by the server". */
  readonly asTitle: string | null;
}

const DASHES = '\\-\u2010-\u2015\u2212';
const LEADING_MARKS = new RegExp(
  `^(?:\\d{1,3}[.)]\\s|\\[[ xX]\\]|[^\\w\u00c0-\u024f\u0370-\u1fff\u3040-\ud7af\\\\])+`,
);
const SEPARATOR = new RegExp(`^[\\s:|,=>→·\\]\ufffd${DASHES}]+`);
const START =
  /^(?:(resolve[ds]?|resolution(?: (?:of|for))?|re)\b[\s:]+)?(?:(objection|smell|steer|fyi)(?![\w-])[\s:#[\]—–]*(?:- )?)?([a-z]\w*(?:[-.]\w+)*)/i;
const TYPE_AFTER_ID = /^[([]?(objection|smell|steer|fyi)(?:[)\]]|(?!\s*\w))/i;
const CANONICAL =
  /^(?:(OBJECTION|SMELL|STEER|FYI) )?((?:OBJ|SML|STR|FYI)-\w+-\d+) — (open|FIXED|REJECTED|INCORPORATED|NOTED)(?: \(by (.*)\))?$/;

const TYPE_BY_PREFIX = new Map(ADVICE_TYPES.map((type) => [`${ID_PREFIXES[type]}-`, type]));

function impliedType(id: string): AdviceType | null {
  return TYPE_BY_PREFIX.get(id.slice(0, 4)) ?? null;
}

/** The outcome with which `text` starts. A title that merely begins with such a word, as in "Fixed point overflows", is none. */
export function outcomeAtStart(text: string): { outcome: Closed; text: string } | null {
  const match =
    /^(?:(?:outcome|status|resolution)\b[\s:=]*)?(?:resolved\b[\s:,(—–-]*(?=fixed|rejected|incorporated|noted))?([a-z]+)(?![\w?]|-\w)/i.exec(
      text,
    );
  const word = match?.[1] ?? '';
  const outcome = word.toUpperCase();
  if (!match || !(isOneOf(OUTCOMES, outcome) || outcome === 'RESOLVED')) return null;
  const rest = text.slice(match[0].length);
  const endsThere = !/^\s*\w/.test(rest) || /^\s+(by|in|at|with)\b/i.test(rest);
  return word === outcome || endsThere
    ? { outcome, text: rest.replace(/^[).]+/, '').replace(SEPARATOR, '') }
    : null;
}

function authorIn(text: string): { author: string | null; text: string } {
  const match =
    /\((?:by|from):? (.*)\)/i.exec(text) ??
    /\b(?:by|from) @([^\s,:)]+)(?: to @[^\s,:)]+)?/i.exec(text) ??
    /^by (\S+)$/i.exec(text);
  return match
    ? {
        author: agentName(match[1] ?? '') || null,
        text: text.replace(match[0], '').replace(SEPARATOR, '').trim(),
      }
    : { author: null, text };
}

/** A heading exactly as `session` writes one. */
export function readCanonical(line: string): AdviceLine | null {
  const [, named, id, says, author] = CANONICAL.exec(line) ?? [];
  if (id === undefined) return null;
  return {
    id,
    named: (named as AdviceType | undefined) ?? null,
    implied: impliedType(id),
    isResolving: false,
    says: says as 'open' | Outcome,
    author: (author && agentName(unescapeLines([author]))) || null,
    text: '',
    asTitle: null,
  };
}

export function withoutMarks(line: string): string {
  return plainHeading(line)
    .replace(/[^\S ]/g, ' ')
    .replace(LEADING_MARKS, '');
}

/** Reads a heading, or a line that stands for one. Null when it does not start with an ID. */
export function readAdviceLine(line: string): AdviceLine | null {
  const canonical = readCanonical(line);
  if (canonical) return canonical;

  // Editors turn the hyphens inside an ID into dashes too.
  const plain = withoutMarks(line).replace(
    /(?<=\b(?:obj|sml|str|fyi)(?:\W\w+)?)[\u2010-\u2013\u2212](?=\w*\d)/gi,
    '-',
  );
  const [start, resolving, type, typedId] = START.exec(plain) ?? [];
  if (start === undefined || typedId === undefined || !/\d/.test(typedId)) return null;
  const [, bareId = typedId, joined = ''] =
    /^(.*\d)-(open|fixed|rejected|incorporated|noted|resolved)$/i.exec(typedId) ?? [];
  const id = bareId.replace(/^(obj|sml|str|fyi)(?=-)/i, (prefix) => prefix.toUpperCase());
  const afterId = (joined + plain.slice(start.length)).replace(SEPARATOR, '');
  const [typeAfter = '', lateType] = (type === undefined && TYPE_AFTER_ID.exec(afterId)) || [];
  const rest = afterId.slice(typeAfter.length).replace(SEPARATOR, '');
  const verdict = rest.replace(/^[([]/, '');
  const closed = outcomeAtStart(withoutMarks(verdict));
  const open = /^(?:status\W*)?(?:re-?)?open(?:ed)?\b(?!\s+(?!by\b|from\b)\w)[)\]]?/i.exec(verdict);
  return {
    id,
    named: ((type ?? lateType)?.toUpperCase() as AdviceType | undefined) ?? null,
    implied: impliedType(id),
    isResolving: resolving !== undefined,
    says: closed?.outcome ?? (open ? 'open' : null),
    asTitle:
      closed && /^[a-z]+ +(?!by \S+$|(fixed|rejected|incorporated|noted)\b)\w/i.test(authorIn(rest).text)
        ? authorIn(rest).text
        : null,
    ...authorIn(closed?.text ?? (open ? verdict.slice(open[0].length).replace(SEPARATOR, '') : rest)),
  };
}

/** Reads a heading in which something else, such as a date or a name, stands before an objection. */
export function readLateObjection(heading: string): AdviceLine | null {
  const start = heading.search(/\b(objection\W+\S*\d|obj-\w+-\d)/i);
  return start > 0 ? readAdviceLine(heading.slice(start)) : null;
}

export const BULLET = /^\s*[-*+]/;

/** A `- Status:` or `- Resolution:` line. */
export function readField(line: string): { name: 'status' | 'resolution'; value: string } | null {
  const match = /status|resolution/i.test(line.slice(0, 24))
    ? /^(status|resolution)\s*:\s*(.*)/i.exec(withoutMarks(line))
    : null;
  return match ? { name: match[1]?.toLowerCase() as 'status' | 'resolution', value: match[2] ?? '' } : null;
}

/** A whole line in bold, which people use in place of a heading. */
export function isBoldLine(line: string): boolean {
  return /^\s*(\*\*|__)/.test(line) && /(\*\*|__|\))$/.test(line);
}
