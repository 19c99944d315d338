import { memo } from '../../platform/memo.ts';
import { LEAD, sameAgent } from '../names.ts';
import type { Mail } from './mail.ts';
import type { Post } from './post.ts';
import type { PostType } from './outbox.ts';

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

/** Null once the entry is settled. One that names nobody is owed by every peer, until any replies. */
function debtors(post: Post, handles: readonly string[]): string[] | null {
  const answers = post.replies.filter((reply) => settles(reply, post));
  const named = addressees(post);
  if (named.length === 0) {
    return answers.length > 0 ? null : handles.filter((handle) => !sameAgent(handle, post.author));
  }
  const hasAnswered = (name: string): boolean =>
    answers.some(
      ({ author, isFromLead }) => sameAgent(author, name) || (isFromLead && sameAgent(LEAD, name)),
    );
  const silent = named.filter((name) => !hasAnswered(name));
  return silent.length > 0 ? silent : null;
}

export const openItems = memo((mail: Mail): OpenItem[] => {
  const items: OpenItem[] = [];
  for (const { posts, handles } of mail.mailboxes) {
    for (const post of posts) {
      const owedBy = ASKING.includes(post.type) ? debtors(post, handles) : null;
      if (owedBy) items.push({ post, owedBy });
    }
  }
  return items;
});

export function owedBy(mail: Mail, handle: string): Post[] {
  return openItems(mail)
    .filter((item) => item.owedBy.some((name) => sameAgent(name, handle)))
    .map(({ post }) => post)
    .sort((a, b) => ASKING.indexOf(a.type) - ASKING.indexOf(b.type));
}
