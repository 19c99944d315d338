import { posix } from 'node:path';
import { compareText, groupBy, unique } from '../../platform/lists.ts';
import { memoEach } from '../../platform/memo.ts';
import type { BlocksDoc } from '../../files/reading/blocks.ts';
import { filesOf, type Files, type ReadFile, type Warning } from '../../files/reading/files.ts';
import { MINUTE } from '../../platform/time.ts';
import { excerpt } from '../../platform/words.ts';
import { agentName, sameAgent } from '../names.ts';
import { headerOf, OUTBOXES, readOutbox, type PostType } from './outbox.ts';
import { References, type Referable } from './references.ts';

export interface Post extends Referable {
  readonly mailbox: string;
  readonly file: string;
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

type Outbox = ReadFile<BlocksDoc>;

function handleOf({ path }: Outbox): string {
  return agentName(posix.basename(path, '.md'));
}

function postsIn(outbox: Outbox, warnings: Warning[]): Post[] {
  const { path: file, doc, at: writtenAt } = outbox;
  const { entries, problems } = doc ? readOutbox(doc) : { entries: [], problems: [] };
  warnings.push(...problems.map((problem) => ({ file, ...problem })));
  const author = handleOf(outbox);
  const repeats = new Map<string, number>();
  return entries.map((entry) => {
    const name = `${author} ${headerOf(entry)}`;
    const nth = (repeats.get(name) ?? 0) + 1;
    repeats.set(name, nth);
    const stamped = new Date(entry.stamp.replace(' ', 'T')).getTime() || 0;
    const at = Math.min(stamped, writtenAt + MINUTE);
    return {
      ...entry,
      id: nth === 1 ? name : `${name} (${nth})`,
      author,
      mailbox: posix.dirname(file),
      file,
      at,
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
    const candidates = likeliest(reply, references.find(reply.re, couldPrecede));
    const [first] = candidates;
    // An entry that is repeated within its minute must not take away the answer that the first already had.
    const areRepeats = candidates.every(
      (post) => post.author === first?.author && headerOf(post) === headerOf(first),
    );
    const parent =
      candidates.find(({ replies }) => !replies.some(({ author }) => author === reply.author)) ?? first;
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
    next.order = Math.max(next.at, (last?.order ?? 0) + 0.01);
    placed.add((last = next));
  }
}

const mailIn = memoEach((files: readonly Outbox[]): Mail => {
  const warnings: Warning[] = [];
  const mailboxes = [...groupBy(files, ({ path }) => posix.dirname(path))].map(([path, all]): Mailbox => {
    const outboxes = all.filter((outbox) => !/^(readme|protocol(_template)?)$/i.test(handleOf(outbox)));
    const posts = outboxes.map((outbox) => postsIn(outbox, warnings));
    link(posts.flat(), warnings);
    return { path, handles: unique(outboxes.map(handleOf)), posts: inOrder(posts) };
  });
  return {
    mailboxes,
    posts: mailboxes.flatMap(({ posts }) => posts).sort((a, b) => a.order - b.order),
    warnings,
  };
});

export function mailOf(files: Files): Mail {
  return mailIn(filesOf(files, OUTBOXES));
}
