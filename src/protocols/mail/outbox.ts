import { virtualWrite } from '../../files/reading/change.ts';
import { groupBy, isOneOf } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { blocksFormat, blocksOf, type Block, type BlocksDoc } from '../../files/reading/blocks.ts';
import { sectionsOf, type Section } from '../../files/reading/sections.ts';
import { escapeText, unescapeLines } from '../../files/reading/escaping.ts';
import { fencedBlocks } from '../../files/reading/fences.ts';
import { pad2 } from '../../platform/time.ts';
import type { Problem } from '../../platform/validate.ts';
import { excerpt } from '../../platform/words.ts';
import { LEAD } from '../names.ts';
import { normalScope } from '../holds/scope.ts';

export const POST_TYPES = [
  'STATUS',
  'ACTION-REQUESTED',
  'QUESTION',
  'ANSWER',
  'GRILL',
  'EVIDENCE',
  'CLAIM',
  'RELEASE',
  'ACK',
] as const;
export type PostType = (typeof POST_TYPES)[number];

export const DEFAULT_MAILBOX = '.agents/comms';

/** One entry of an outbox, as it is written. */
export interface OutboxEntry {
  /** `2026-07-03 14:05`, in its writer's zone. */
  readonly stamp: string;
  readonly type: PostType;
  readonly subject: string;
  readonly re: string | null;
  readonly to: readonly string[];
  readonly files: readonly string[];
  /** The lead wrote it, under a handle that does not say so. */
  readonly isFromLead: boolean;
  readonly body: string;
  readonly line: number;
  readonly seenAt: number | null;
}

export function postType(word: string): PostType | null {
  const type = word
    .trim()
    .toUpperCase()
    .replace(/[\s_\u2010-\u2014]+/g, '-');
  return isOneOf(POST_TYPES, type) ? type : null;
}

export const STAMP = /(\d{4})-(\d\d?)-(\d\d?)[\sT]+(\d\d?):(\d\d)(?::\d\d)?(?:\s?(?:Z|UTC)\b)?/i;

export function stampFrom([, year = '', ...rest]: RegExpExecArray): string {
  const [month, day, hour, minute] = rest.map((part) => part.padStart(2, '0'));
  return `${year}-${month ?? ''}-${day ?? ''} ${hour ?? ''}:${minute ?? ''}`;
}

/** Read in this machine's zone. 0 for a date that does not exist. */
export function timeOf(stamp: string): number {
  return new Date(stamp.replace(' ', 'T')).getTime() || 0;
}

export function stampOf(at: number): string {
  const date = new Date(at);
  return `${date.getFullYear()}-${pad2(date.getMonth() + 1)}-${pad2(date.getDate())} ${pad2(date.getHours())}:${pad2(date.getMinutes())}`;
}

interface Head {
  readonly stamp: string;
  /** What stands in the type's place, and the type that it means. */
  readonly word: string;
  readonly type: PostType | null;
  readonly subject: string;
}

const readHead = memo(({ heading }: Block): Head | null => {
  const stamp = STAMP.exec(heading.slice(0, 40));
  if (!stamp || !/^[\s*[]*$/.test(heading.slice(0, stamp.index))) return null;
  const rest = heading.slice(stamp.index + stamp[0].length, 2000);
  const [, word = '', subject = ''] =
    /^[\s*\]—–-]*(action[\s_\u2010-\u2014-]requested|[a-z]+)\**\s*(?:[:—–-]\**\s*)?(.*)/i.exec(rest) ?? [];
  return {
    stamp: stampFrom(stamp),
    word,
    type: postType(word),
    subject: unescapeLines([heading.startsWith('**') ? subject.replace(/\*\*$/, '') : subject]),
  };
});

const FIELD = /^[\s*_-]*(re|to|from(?=: lead$)|files?|paths?|surfaces?)[*_]*\s*:(?:\*\*)?(.*)/i;
const isField = (line: string): boolean => FIELD.test(line);

/** Paths in a `Files:` line. Backticks keep one that holds a comma or a space whole. */
function pathsIn(field: string): string[] {
  const parts = field.match(/`[^`]+`|[^,`]+/g) ?? [];
  return parts
    .flatMap((part) => (part.startsWith('`') ? [part.slice(1, -1)] : part.trim().split(/\s+/)))
    .filter((path) => !/^[—–-]?$/.test(path))
    .map(normalScope);
}

function readFields(
  lines: readonly string[],
): Pick<OutboxEntry, 're' | 'to' | 'isFromLead' | 'files' | 'body'> {
  const fields = new Map<string, string>();
  let start = 0;
  for (const [index, line] of lines.entries()) {
    const [, name, value = ''] = FIELD.exec(line.slice(0, 100_000)) ?? [];
    if (name === undefined && line !== '') break;
    if (name === undefined) continue;
    fields.set(/^(re|to|from)$/i.test(name) ? name.toLowerCase() : 'files', unescapeLines([value.trim()]));
    start = index + 1;
  }
  const re = fields.get('re') ?? '';
  return {
    re: /^([—–-]*|none|n\/a)$/i.test(re) ? null : re,
    to: (fields.get('to') ?? '')
      .split(/[,;]|\sand\s/)
      .map((name) => name.replace(/[@*`]/g, '').trim())
      .filter((name) => !/^([—–-]*|all|everyone)$/i.test(name))
      .map((name) => (/^the\s+(lead|human)$/i.test(name) ? LEAD : name)),
    isFromLead: fields.has('from'),
    files: pathsIn(fields.get('files') ?? ''),
    body: unescapeLines(lines.slice(start), isField),
  };
}

function entryOf({ head, block, lines }: Section<Head>): OutboxEntry {
  const { stamp, type, subject } = head;
  const { line, seenAt } = block;
  const { re, to, isFromLead, files, body } = readFields(lines);
  return { stamp, type: type ?? 'STATUS', subject, re, to, isFromLead, files, body, line, seenAt };
}

export const readOutbox = memo((doc: BlocksDoc): { entries: OutboxEntry[]; problems: Problem[] } => {
  const blocks = blocksOf(doc);
  const fenced = fencedBlocks(blocks);
  const sections = sectionsOf(blocks, (block) => (fenced.has(block) ? null : readHead(block)));
  const problems = sections
    .filter(({ head }) => head.type === null)
    .map(({ head, block }) => ({
      line: block.line,
      message: `"${excerpt(head.word, 30)}" is not one of the nine types, and is read as STATUS`,
    }));
  return { entries: sections.map(entryOf), problems };
});

/** The files beside the outboxes that hold the mailbox's rules. */
export function isRulesName(name: string): boolean {
  return /^(readme|protocol(_template)?)$/i.test(name);
}

export function entriesIn(text: string): OutboxEntry[] {
  return readOutbox(blocksFormat.read(null, virtualWrite('', text))).entries;
}

/** What an entry says, apart from blank lines and line ends, which editors and git change. */
const contentOf = memo((entry: OutboxEntry): string => {
  const body = entry.body.replace(/\n+(-{3,}$)?/g, '\n').trim();
  return JSON.stringify([headerOf(entry), entry.re, entry.to, entry.files, body]);
});

/** Those of `entries` that `other` does not have. */
export function missingFrom(other: readonly OutboxEntry[], entries: readonly OutboxEntry[]): OutboxEntry[] {
  if (entries.length === 0) return [];
  const copies = groupBy(other, contentOf);
  return entries.filter((entry) => copies.get(contentOf(entry))?.pop() === undefined);
}

export function headerOf({ stamp, type, subject }: Pick<OutboxEntry, 'stamp' | 'type' | 'subject'>): string {
  return `[${stamp}] ${type}: ${subject}`;
}

export function entryText(entry: Omit<OutboxEntry, 'line' | 'seenAt'>): string {
  const { re, to, isFromLead, files, body } = entry;
  const quoted = files.map((path) => (/[\s,]/.test(path) ? `\`${path}\`` : path));
  const fields = [
    `Re: ${re ?? '—'}`,
    ...(isFromLead ? ['From: lead'] : []),
    ...(to.length > 0 ? [`To: ${to.join(', ')}`] : []),
    ...(files.length > 0 ? [`Files: ${quoted.join(', ')}`] : []),
  ];
  return `\n## ${escapeText([headerOf(entry), ...fields].join('\n'))}\n${body.trim() === '' ? '' : `\n${escapeText(body, isField)}\n`}`;
}
