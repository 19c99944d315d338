import { posix } from 'node:path';
import type { BlocksDoc } from '../../files/reading/blocks.ts';
import type { ReadFile, Warning } from '../../files/reading/files.ts';
import { memo } from '../../platform/memo.ts';
import { MINUTE } from '../../platform/time.ts';
import { agentName } from '../names.ts';
import type { FetchedOutbox } from './fetched.ts';
import { entriesIn, headerOf, missingFrom, readOutbox, timeOf, type OutboxEntry } from './outbox.ts';

/** An entry in its mailbox: with its author, its thread and its place in time. */
export interface Post extends OutboxEntry {
  /** As it is written. Unlike the post, this stays the same value when the mailbox grows. */
  readonly entry: OutboxEntry;
  /** Its author and header, with a number when even those repeat. */
  readonly id: string;
  readonly author: string;
  readonly mailbox: string;
  readonly file: string;
  /** A remote branch has it, and the outbox here does not yet. */
  readonly isFetched: boolean;
  /** Its stamp read in this machine's zone, but never later than its file, nor before what it answers. */
  at: number;
  order: number;
  parent: Post | null;
  readonly replies: Post[];
}

export interface Outbox {
  readonly path: string;
  readonly local?: ReadFile<BlocksDoc>;
  readonly fetched: readonly FetchedOutbox[];
}

export function handleOf(path: string): string {
  return agentName(posix.basename(path, '.md'));
}

interface Written {
  readonly entry: OutboxEntry;
  readonly writtenAt: number;
  readonly isFetched: boolean;
}

const fetchedEntries = memo(({ text, linesBefore }: FetchedOutbox) =>
  entriesIn(text).map((entry) => ({ ...entry, line: entry.line + linesBefore })),
);

/** The local entries, and then those that only a remote has. */
function writtenIn({ path: file, local, fetched }: Outbox, warnings: Warning[]): Written[] {
  const { entries, problems } = local?.doc ? readOutbox(local.doc) : { entries: [], problems: [] };
  for (const problem of problems) warnings.push({ file, ...problem });
  const written = entries.map((entry): Written => ({ entry, writtenAt: local?.at ?? 0, isFetched: false }));
  for (const version of fetched) {
    const known = written.map(({ entry }) => entry);
    for (const entry of missingFrom(known, fetchedEntries(version))) {
      written.push({ entry, writtenAt: version.at, isFetched: true });
    }
  }
  return written;
}

/** An outbox's posts, which are not yet in their threads. */
export function postsIn(outbox: Outbox, warnings: Warning[]): Post[] {
  const file = outbox.path;
  const mailbox = posix.dirname(file);
  const author = handleOf(file);
  const repeats = new Map<string, number>();
  return writtenIn(outbox, warnings).map(({ entry, writtenAt, isFetched }): Post => {
    const name = `${author} ${headerOf(entry)}`;
    const stamped = timeOf(entry.stamp);
    const nth = (repeats.get(name) ?? 0) + 1;
    repeats.set(name, nth);
    // Field by field, because adding to a spread object takes V8 ten times as long.
    return {
      stamp: entry.stamp,
      type: entry.type,
      subject: entry.subject,
      re: entry.re,
      to: entry.to,
      files: entry.files,
      isFromLead: entry.isFromLead,
      body: entry.body,
      line: entry.line,
      seenAt: entry.seenAt,
      entry,
      id: nth === 1 ? name : `${name} (${nth})`,
      author,
      mailbox,
      file,
      isFetched,
      at: Math.min(stamped, writtenAt + MINUTE),
      order: stamped,
      parent: null,
      replies: [],
    };
  });
}
