import { withoutMarks } from './advice-lines.ts';

// Telling a line that means to raise an objection, in no form that can be read, from prose about objections.

/** What agents put before a line: a time, a name and a colon, or anything in brackets. */
const PREFIX =
  /^(?:\d[\d:./TZ -]*\d(?:Z| ?[ap]m| UTC)?|[^\s:()[\]]+(?: [^\s:()[\]]+){0,2}(?: \([^)]*\))?(?=:|>|\]|\)| [—–|→-])|\([^)]*\))[\s:>|—–→\])-]*[[(@]*/i;
const MAX_PREFIXES = 3;
const ID = /^obj[\s_\u2010-\u2013-]+(?:\w+[\u2010-\u2013-])?\w*\d\w*/i;
const WITH_ID = /\bobjection\W{1,4}obj-\w+-\d/i;
const TYPE_FIELD = /(?:^|[{,|] *"?)(?:type|kind|severity|category|level)["']? *[:=] *["']?objection\b/i;
/** How a sentence goes on when the word is its subject. */
const GOES_ON =
  /^(?:['’]s|,|\/| +(?:is|are|was|were|has|had|would|will|can|could|should|must|may|does|did|means|blocks?|and|or|vs|entries|entry|items?|handling|count|format|rules?|types?|ids?)\b)/i;
const IS_EMPTY = /^\W*(?:none|n\/a|nothing|withdrawn|0)\W*$/i;

function startsAnObjection(text: string): boolean {
  const [id] = ID.exec(text) ?? [];
  // In lower case and with one number it is more likely a variable.
  if (id !== undefined) return !/^obj\W\d+$/.test(id) && !GOES_ON.test(text.slice(id.length));
  const [word] =
    /^(?:(?:new|blocking|hard|raising(?: an)?|i raise an|i have an) )?objection(?!\w|-[a-z])/i.exec(text) ??
    [];
  if (word === undefined) return false;
  const rest = text.slice(word.length);
  if (IS_EMPTY.test(rest) || GOES_ON.test(rest)) return false;
  return word.endsWith('OBJECTION') || /^(?:\s*[:(!|\]—–-]|$|\s+\S*\d|\s+(?:from|by|to|on) )/i.test(rest);
}

/** Words that a date, a name or a role does not hold, and a sentence soon does. */
const OF_A_SENTENCE =
  /\b(?:an?|the|no|not|my|your|its|this|that|any|each|is|was|as|if|of|for|and|or|with|than|about|(?:from|to|[a-z]{3,}(?:ed|ing))(?= $))\b/i;
const LONGEST_PREFIX = 80;

/** The word in capitals as a label, behind a prefix of no known form, such as what `date` prints. */
function labelledLate(text: string): string | null {
  const start = text.search(/\bOBJECTION\b/);
  if (start === -1 || start > LONGEST_PREFIX) return null;
  const before = text.slice(0, start);
  const rest = text.slice(start);
  const isSetOff = /^OBJECTION\s*(?:[:(—–]|- )/.test(rest) || /[\d:|>\])—–-]\s*$/.test(before);
  return isSetOff && !OF_A_SENTENCE.test(before) && startsAnObjection(rest) ? rest : null;
}

function objectionInPiece(piece: string): string | null {
  const buried = piece.search(/(?<!\\)##? ?OBJECTION\b/);
  const whole = withoutMarks(piece.slice(Math.max(0, buried)));
  let text = whole;
  if (TYPE_FIELD.test(text)) return text;
  for (let dropped = 0; dropped <= MAX_PREFIXES; dropped += 1) {
    if (startsAnObjection(text)) return text;
    text = text.replace(PREFIX, '');
  }
  const late = piece.search(WITH_ID);
  return late === -1 ? labelledLate(whole) : piece.slice(late, late + 1000);
}

/** What `echo` leaves in place of a line break, when it was given no -e. */
const LITERAL_BREAK = /(?:\\r)?\\n/;

/** The parts of a line that look like an objection, each from where that starts. */
export function objectionsIn(line: string): string[] {
  if (!/obj/i.test(line)) return [];
  return line.split(LITERAL_BREAK).flatMap((piece) => objectionInPiece(piece) ?? []);
}

/** Whether the line is text that our writer has escaped, which it never does in front of an `n`. */
export function isEscaped(line: string): boolean {
  return line.startsWith('\\') && line.search(LITERAL_BREAK) !== 0;
}

export function isTypeField(text: string): boolean {
  return TYPE_FIELD.test(text);
}

/** Whether a heading that is no entry announces an objection, as "A serious OBJECTION" does. */
export function announcesObjection(heading: string, level: number): boolean {
  const rest = /\bOBJECTION\b(.*)/.exec(withoutMarks(heading))?.[1];
  const isAbout = /\b(no|not|why|what|when|how|about|without|the)\b.*\bOBJECTION/i.test(heading);
  return level > 1 && rest !== undefined && !isAbout && !GOES_ON.test(rest);
}

/** Whether the line explains the word, in a list that does so for the other types too. */
export function isLegend(lines: readonly string[], index: number): boolean {
  const around = lines.slice(Math.max(0, index - 3), index + 4).map(withoutMarks);
  const explains = (type: string): boolean =>
    around.some((line) => new RegExp(`^${type}s?\\b(?!\\W*\\w*-?\\w*-?\\d)`, 'i').test(line));
  return ['objection', 'smell', 'steer'].every(explains) && !/\d/.test(lines[index] ?? '');
}

/** Whether `rest`, which follows an objection's ID, makes that the subject of a sentence or mentions it in passing. */
export function isProse(rest: string): boolean {
  return /^\W*$/.test(rest) || GOES_ON.test(` ${rest}`);
}
