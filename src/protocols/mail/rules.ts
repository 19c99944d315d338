import { memoEach } from '../../platform/memo.ts';
import { LEAD, sameAgent } from '../names.ts';
import type { Mail, Post } from './mail.ts';
import type { PostType } from './outbox.ts';

export { risksIn } from './evidence.ts';

/** An entry that is still owed a reply. */
export interface OpenItem {
  readonly post: Post;
  readonly owedBy: readonly string[];
}

/** The types that are owed a reply, in the order in which an inbox lists them. */
const ASKING: readonly PostType[] = ['ACTION-REQUESTED', 'QUESTION', 'GRILL'];

/** An ACK says only that an entry was read, and a question asks back. */
function settles(reply: Post, post: Post): boolean {
  if (sameAgent(reply.author, post.author) && !post.to.some((name) => sameAgent(name, post.author))) {
    return false;
  }
  return post.type === 'GRILL'
    ? reply.type === 'EVIDENCE'
    : !['ACK', 'QUESTION', 'GRILL'].includes(reply.type);
}

/** Whom an entry names, or whose entry it answers. Nobody means every peer. */
function addressees({ to, parent, author }: Pick<Post, 'to' | 'parent' | 'author'>): readonly string[] {
  if (to.length > 0) return to;
  return parent && !sameAgent(parent.author, author) ? [parent.author] : [];
}

export const openItems = memoEach((mail: Mail): OpenItem[] =>
  mail.mailboxes.flatMap(({ posts, handles }) =>
    posts.flatMap((post) => {
      if (!ASKING.includes(post.type)) return [];
      const repliers = post.replies
        .filter((reply) => settles(reply, post))
        .flatMap(({ author, isFromLead }) => (isFromLead ? [author, LEAD] : [author]));
      const named = addressees(post);
      if (named.length === 0) {
        return repliers.length > 0
          ? []
          : [{ post, owedBy: handles.filter((handle) => !sameAgent(handle, post.author)) }];
      }
      const owedBy = named.filter((name) => !repliers.some((replier) => sameAgent(replier, name)));
      return owedBy.length > 0 ? [{ post, owedBy }] : [];
    }),
  ),
);

export function owedBy(mail: Mail, handle: string): Post[] {
  return openItems(mail)
    .filter((item) => item.owedBy.some((name) => sameAgent(name, handle)))
    .map(({ post }) => post)
    .sort((a, b) => ASKING.indexOf(a.type) - ASKING.indexOf(b.type));
}
