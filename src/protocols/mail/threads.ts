import type { Warning } from '../../files/reading/files.ts';
import { excerpt } from '../../platform/words.ts';
import { sameAgent } from '../names.ts';
import { headerOf, type PostType } from './outbox.ts';
import type { Post } from './post.ts';
import { References } from './references.ts';

const ANSWERS: Partial<Record<PostType, readonly PostType[]>> = {
  ANSWER: ['QUESTION', 'ACTION-REQUESTED'],
  EVIDENCE: ['GRILL'],
  RELEASE: ['CLAIM'],
};

/** Narrows what a hand-typed `Re:` could mean, as long as something is left. */
function likeliest(reply: Post, candidates: Post[]): Post[] {
  if (candidates.length < 2) return candidates;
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

export function linkReplies(posts: readonly Post[], warnings: Warning[]): void {
  const references = new References(posts);
  for (const reply of posts) {
    if (reply.re === null) continue;
    const couldPrecede = (post: Post): boolean =>
      (post.file !== reply.file || post.line < reply.line) &&
      !(reply.replies.length > 0 && isAncestor(reply, post));
    const candidates = likeliest(reply, references.answeredBy(reply, couldPrecede));
    const [first] = candidates;
    // An entry that is repeated within its minute must not take away the answer that the first already had.
    const areRepeats = candidates.every(
      (post) => post === first || (post.author === first?.author && headerOf(post) === headerOf(first)),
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

/** The queue whose next post comes first: the earliest, among those that wait for no other if there are any. */
function nextQueue(queues: readonly Post[][], placed: ReadonlySet<Post>): Post[] | undefined {
  let best: { queue: Post[]; stamp: string; isFree: boolean } | undefined;
  for (const queue of queues) {
    const head = queue.at(-1);
    if (!head) continue;
    const isFree = head.parent === null || placed.has(head.parent);
    const isBetter = !best || (isFree === best.isFree ? head.stamp < best.stamp : isFree);
    if (isBetter) best = { queue, stamp: head.stamp, isFree };
  }
  return best?.queue;
}

/** Stamps have no zone, so order comes from what is certain: each outbox's own order, and replies after what they answer. */
export function inOrder(outboxes: readonly Post[][]): Post[] {
  const queues = outboxes.map((posts) => posts.toReversed());
  const placed = new Set<Post>();
  let lastOrder = 0;
  for (;;) {
    const next = nextQueue(queues, placed)?.pop();
    if (!next) return [...placed];
    next.at = Math.max(next.at, next.parent?.at ?? 0);
    next.order = Math.max(next.at, lastOrder + JUST_AFTER);
    placed.add(next);
    lastOrder = next.order;
  }
}
