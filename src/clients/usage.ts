import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { readRange, withFile, type OpenFile } from '../files/read.ts';
import type { Conversation } from '../protocols/presence/presence.ts';
import { newMark, splitAfter, type Mark, type Tally } from '../protocols/presence/tally.ts';
import { attempt } from '../platform/errors.ts';
import { MB } from '../platform/limits.ts';
import { isPresent } from '../platform/lists.ts';
import { memo } from '../platform/memo.ts';
import type { Transcribed } from './adapter.ts';
import { ADAPTERS } from './adapters.ts';

/** A longer line is passed over. None that counts tokens comes near. */
const CHUNK = 2 * MB;
const MAX_ORIGIN = 64 * MB;
const NEWLINE = 10;
/** Of conversations that are over, and might be resumed. */
const OLD_MARKS_KEPT = 32;

/** A client's reader, for one transcript. */
interface LineReader {
  readonly wanted: RegExp;
  readonly read: (mark: Mark, line: unknown) => Mark;
}

function afterLines(reader: LineReader, mark: Mark, text: string): Mark {
  return text
    .split('\n')
    .filter((line) => reader.wanted.test(line))
    .map((line) => attempt((): unknown => JSON.parse(line)))
    .reduce<Mark>((read, line) => reader.read(read, line), mark);
}

function readChunks(reader: LineReader, start: Mark, fd: number, size: number, room: number): Mark {
  let mark = start;
  while (mark.offset < size && mark.offset - start.offset < room) {
    const bytes = readRange(fd, mark.offset, Math.min(size, mark.offset + CHUNK));
    const whole = bytes.lastIndexOf(NEWLINE) + 1;
    if (whole === 0 && bytes.length < CHUNK) break;
    const read = afterLines(reader, mark, bytes.toString('utf8', 0, whole));
    mark = { ...read, offset: mark.offset + (whole || CHUNK) };
  }
  return mark;
}

function sizeOf(path: string): number | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.size);
}

function withTranscript<Result>(path: string, use: (file: OpenFile) => Result): Result | null {
  const real = attempt(() => realpathSync.native(path));
  return (real === undefined ? null : attempt(() => withFile(dirname(real), basename(real), use))) ?? null;
}

function readOn(reader: LineReader, mark: Mark, room: number): Mark {
  const size = sizeOf(mark.path) ?? mark.offset;
  if (size === mark.offset) return mark;
  // What a transcript that was cut still holds has been counted.
  if (size < mark.offset) return { ...mark, offset: size };
  return withTranscript(mark.path, ({ fd }) => readChunks(reader, mark, fd, size, room)) ?? mark;
}

/** A subagent may be a fork of its parent, and a conversation of the one before it. */
function originOf(path: string, { transcript, session }: Conversation, marks: readonly Mark[]): Buffer {
  const previous = marks.findLast((mark) => mark.session !== session)?.session;
  const origin = path === transcript ? marks.find((mark) => mark.session === previous)?.path : transcript;
  const bytes =
    origin && withTranscript(origin, ({ fd, stats }) => readRange(fd, 0, Math.min(stats.size, MAX_ORIGIN)));
  return bytes || Buffer.alloc(0);
}

/** The mark of a conversation's transcript that has been given another name in its folder. */
function takeMoved(marks: Map<string, Mark>, path: string, session: string): Mark | undefined {
  // Another file may have taken the old name, which the new one then only lengthens.
  const isFormer = (old: string): boolean => !existsSync(old) || path.startsWith(old.replace(/\.\w+$/, '-'));
  const moved = [...marks.values()].find(
    (mark) => mark.session === session && dirname(mark.path) === dirname(path) && isFormer(mark.path),
  );
  if (moved) marks.delete(moved.path);
  return moved && { ...moved, path };
}

export interface Reach {
  /** About how many bytes of each transcript may be read now. */
  readonly bytes: number;
  /** Read its subagents' transcripts too, but for these, which are agents of their own. */
  readonly helpersBut?: readonly string[];
  /** A subagent's transcript that an event has named. */
  readonly also?: string | null;
}

/** Reads what is new in a conversation's transcripts. Gives the same value when nothing is. */
export function tallyAfter(
  tally: Tally,
  conversation: Conversation,
  { bytes, helpersBut, also }: Reach,
): Tally {
  const { client, session } = conversation;
  const reader = ADAPTERS[client].usage;
  const helpers = helpersBut
    ? reader.helperTranscripts(conversation).filter(({ subagent }) => !helpersBut.includes(subagent))
    : [];
  const paths = new Set([reader.ownTranscript(conversation), also, ...helpers.map(({ path }) => path)]);
  const marks = new Map(tally.marks.map((mark) => [mark.path, mark]));
  let { tokens, split } = tally;
  let hasChanged = false;
  for (const path of [...paths].filter(isPresent)) {
    const before = marks.get(path) ?? takeMoved(marks, path, session) ?? newMark(path, session);
    const origin = memo(() => originOf(path, conversation, tally.marks));
    const read = (mark: Mark, line: unknown): Mark => reader.read(mark, line, origin);
    const after = readOn({ wanted: reader.wanted, read }, before, bytes);
    if (after === before && (marks.has(path) || after.offset === 0)) continue;
    hasChanged = true;
    marks.set(path, after);
    if (after.tokens === null) continue;
    tokens = (tokens ?? 0) + after.tokens - (before.tokens ?? 0);
    split = splitAfter(split, before.split, after.split);
  }
  if (!hasChanged) return tally;
  const all = [...marks.values()];
  const old = all.filter((mark) => mark.session !== session).slice(-OLD_MARKS_KEPT);
  return { ...tally, tokens, split, marks: [...old, ...all.filter((mark) => mark.session === session)] };
}

export function transcriptOf(conversation: Transcribed & Pick<Conversation, 'client'>): string | null {
  return ADAPTERS[conversation.client].usage.ownTranscript(conversation);
}

export function ownMark({ marks }: Tally, conversation: Conversation): Mark | undefined {
  const path = transcriptOf(conversation);
  return marks.find((mark) => mark.path === path);
}

/** Whether so much is unread that the tally tells of an earlier time. */
export function isBehind(mark: Mark | undefined): boolean {
  return mark !== undefined && (sizeOf(mark.path) ?? 0) - mark.offset > CHUNK;
}

export function contextPercentOf(mark: Mark | undefined, conversation: Conversation): number | null {
  // The user may have it compacted before the model's window is full.
  const window = Math.min(mark?.window || Infinity, conversation.window || Infinity);
  const context = mark?.context ?? null;
  return window < Infinity && context !== null ? Math.min(100, Math.round((100 * context) / window)) : null;
}
