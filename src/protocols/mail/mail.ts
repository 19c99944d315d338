import { posix } from 'node:path';
import { compareText, groupBy, unique } from '../../platform/lists.ts';
import { memoEach, memoLast } from '../../platform/memo.ts';
import type { BlocksDoc } from '../../files/reading/blocks.ts';
import { virtualWrite } from '../../files/reading/change.ts';
import type { FileKind } from '../../files/reading/kind.ts';
import { loadFiles } from '../../files/reading/load.ts';
import {
  fileOf,
  filesOf,
  readChanges,
  type Files,
  type ReadFile,
  type Warning,
} from '../../files/reading/files.ts';
import { MINUTE } from '../../platform/time.ts';
import { excerpt } from '../../platform/words.ts';
import { agentKey, agentName, LEAD, sameAgent } from '../names.ts';
import { didYouMean } from '../near-name.ts';
import { FETCHED, FETCHED_PATH, fetchedMail, type FetchedOutbox } from './fetched.ts';
import {
  entriesIn,
  headerOf,
  isRulesName,
  missingFrom,
  OUTBOXES,
  readOutbox,
  type OutboxEntry,
  type PostType,
} from './outbox.ts';
import { References, type Referable } from './references.ts';

export interface Post extends Referable {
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

export interface Mailbox {
  readonly path: string;
  readonly handles: readonly string[];
  /** Oldest first. */
  readonly posts: readonly Post[];
}

export interface Mail {
  readonly mailboxes: readonly Mailbox[];
  readonly posts: readonly Post[];
  readonly warnings: readonly Warning[];
}

interface Outbox {
  readonly path: string;
  readonly local?: ReadFile<BlocksDoc>;
  readonly fetched: readonly FetchedOutbox[];
}

function handleOf(path: string): string {
  return agentName(posix.basename(path, '.md'));
}

type Written = OutboxEntry & { readonly writtenAt: number; readonly isFetched: boolean };

/** The local entries, and then those that only a remote has. */
function entriesOf({ path: file, local, fetched }: Outbox, warnings: Warning[]): Written[] {
  const { entries, problems } = local?.doc ? readOutbox(local.doc) : { entries: [], problems: [] };
  for (const problem of problems) warnings.push({ file, ...problem });
  const written: Written[] = entries.map((entry) => ({
    ...entry,
    writtenAt: local?.at ?? 0,
    isFetched: false,
  }));
  for (const { text, at, linesBefore } of fetched) {
    for (const entry of missingFrom(written, entriesIn(text))) {
      written.push({ ...entry, line: entry.line + linesBefore, writtenAt: at, isFetched: true });
    }
  }
  return written;
}

function postsIn(outbox: Outbox, warnings: Warning[]): Post[] {
  const file = outbox.path;
  const mailbox = posix.dirname(file);
  const author = handleOf(file);
  const repeats = new Map<string, number>();
  return entriesOf(outbox, warnings).map((entry): Post => {
    const name = `${author} ${headerOf(entry)}`;
    const nth = (repeats.get(name) ?? 0) + 1;
    repeats.set(name, nth);
    const stamped = new Date(entry.stamp.replace(' ', 'T')).getTime() || 0;
    return {
      ...entry,
      id: nth === 1 ? name : `${name} (${nth})`,
      author,
      mailbox,
      file,
      at: Math.min(stamped, entry.writtenAt + MINUTE),
      order: stamped,
      parent: null,
      replies: [],
    };
  });
}

const ANSWERS: Partial<Record<PostType, readonly PostType[]>> = {
  ANSWER: ['QUESTION', 'ACTION-REQUESTED'],
  EVIDENCE: ['GRILL'],
  RELEASE: ['CLAIM'],
};

/** Narrows what a hand-typed `Re:` could mean, as long as something is left. */
function likeliest(reply: Post, candidates: Post[]): Post[] {
  const preferences = [
    (post: Post): boolean => ANSWERS[reply.type]?.includes(post.type) ?? true,
    (post: Post): boolean => (reply.type === 'RELEASE') === sameAgent(post.author, reply.author),
    (post: Post): boolean => post.stamp <= reply.stamp,
  ];
  return preferences.reduce(
    (left, isPreferred) => (left.some(isPreferred) ? left.filter(isPreferred) : left),
    candidates,
  );
}

function isAncestor(post: Post, of: Post): boolean {
  for (let above: Post | null = of; above; above = above.parent) if (above === post) return true;
  return false;
}

function link(posts: readonly Post[], warnings: Warning[]): void {
  const references = new References(posts);
  for (const reply of posts) {
    if (reply.re === null) continue;
    const couldPrecede = (post: Post): boolean =>
      (post.file !== reply.file || post.line < reply.line) &&
      !(reply.replies.length > 0 && isAncestor(reply, post));
    const candidates = likeliest(reply, references.find(reply.re, couldPrecede, reply.stamp));
    const [first] = candidates;
    // An entry that is repeated within its minute must not take away the answer that the first already had.
    const areRepeats = candidates.every(
      (post) => post.author === first?.author && headerOf(post) === headerOf(first),
    );
    const parent =
      candidates.find(({ replies }) => !replies.some(({ author }) => sameAgent(author, reply.author))) ??
      first;
    if (parent && areRepeats) {
      reply.parent = parent;
      parent.replies.push(reply);
    } else {
      const fault = parent ? `could mean ${candidates.length} entries` : 'names no entry';
      warnings.push({
        file: reply.file,
        line: reply.line,
        message: `"Re: ${excerpt(reply.re, 60)}" ${fault}, so it answers nothing`,
      });
    }
  }
}

/** A fraction of a millisecond, which keeps entries of the same minute in their order on the timeline. */
const JUST_AFTER = 0.01;

/** Stamps have no zone, so order comes from what is certain: each outbox's own order, and replies after what they answer. */
function inOrder(outboxes: readonly Post[][]): Post[] {
  const queues = outboxes.map((posts) => posts.toReversed());
  const placed = new Set<Post>();
  let last: Post | undefined;
  for (;;) {
    const heads = queues.flatMap((queue) => queue.slice(-1)).sort((a, b) => compareText(a.stamp, b.stamp));
    const next = heads.find(({ parent }) => parent === null || placed.has(parent)) ?? heads[0];
    if (!next) return [...placed];
    queues.find((queue) => queue.at(-1) === next)?.pop();
    next.at = Math.max(next.at, next.parent?.at ?? 0);
    next.order = Math.max(next.at, (last?.order ?? 0) + JUST_AFTER);
    placed.add(next);
    last = next;
  }
}

function checkAddressees(posts: readonly Post[], handles: readonly string[], warnings: Warning[]): void {
  const known = new Set([...handles, LEAD].map(agentKey));
  for (const { file, line, to } of posts) {
    for (const name of to.filter((each) => !known.has(agentKey(each)))) {
      const message = `it is addressed to ${excerpt(name, 64)}, who has no outbox here.${didYouMean(name, handles)}`;
      warnings.push({ file, line, message });
    }
  }
}

function mailboxOf(path: string, outboxes: readonly Outbox[], warnings: Warning[]): Mailbox {
  const handles = unique(outboxes.map((outbox) => handleOf(outbox.path)));
  const posts = outboxes.map((outbox) => postsIn(outbox, warnings));
  link(posts.flat(), warnings);
  checkAddressees(posts.flat(), handles, warnings);
  return { path, handles, posts: inOrder(posts) };
}

const mailIn = memoEach((files: readonly ReadFile<BlocksDoc>[]) =>
  memoLast((fetched: readonly FetchedOutbox[] | null): Mail => {
    const warnings: Warning[] = [];
    const locals = new Map(files.map((file) => [file.path, file]));
    const remotes = groupBy(fetched ?? [], ({ path }) => path);
    const paths = unique([...locals.keys(), ...remotes.keys()]).sort(compareText);
    const mailboxes = [...groupBy(paths, (path) => posix.dirname(path))].map(([mailbox, inside]) => {
      const outboxes = inside
        .filter((path) => !isRulesName(handleOf(path)))
        .map((path) => ({ path, local: locals.get(path), fetched: remotes.get(path) ?? [] }));
      return mailboxOf(mailbox, outboxes, warnings);
    });
    return {
      mailboxes,
      posts: mailboxes.flatMap(({ posts }) => posts).sort((a, b) => a.order - b.order),
      warnings,
    };
  }),
);

export const MAIL_KINDS: readonly FileKind[] = [OUTBOXES, FETCHED];

export function mailOf(files: Files): Mail {
  const fetched = fileOf(files, FETCHED)?.doc?.value ?? [];
  return mailIn(filesOf(files, OUTBOXES))(fetched.length > 0 ? fetched : null);
}

/** The mail as it is now, fetched entries included. With `paths`, only those outboxes are read. */
export function loadMail(root: string, paths?: readonly string[]): Mail {
  const files = loadFiles({ root, team: null }, MAIL_KINDS, { paths });
  if (filesOf(files, OUTBOXES).length === 0) return mailOf(files);
  return mailOf(readChanges(files, [virtualWrite(FETCHED_PATH, fetchedMail(root))]));
}
