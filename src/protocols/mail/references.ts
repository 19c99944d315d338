import { sameAgent } from '../names.ts';
import { headerOf, POST_TYPES, postType, STAMP, stampFrom, type OutboxEntry } from './outbox.ts';

export interface Referable extends OutboxEntry {
  /** Its author and header, with a number when even those repeat. */
  readonly id: string;
  readonly author: string;
}

function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/[`*"“”]/g, '')
    .replace(/\s+/g, ' ')
    .replace(/^[\s#:—–-]+|[\s.…]+$/g, '');
}

const TYPE_AT_START = new RegExp(`^(${POST_TYPES.join('|').replace('-', '[ _-]')})\\b\\s*(:|$)?`, 'i');

/** Finds the entries that a `Re:` line or `--re` could mean: a whole header, or any part of one. */
export class References<Post extends Referable> {
  readonly #posts: readonly Post[];
  readonly #exact = new Map<string, Post[]>();

  constructor(posts: readonly Post[]) {
    this.#posts = posts;
    for (const post of posts) {
      for (const name of new Set([post.id, headerOf(post), post.subject].map(plain))) {
        const named = this.#exact.get(name);
        if (named) named.push(post);
        else this.#exact.set(name, [post]);
      }
    }
  }

  find(reference: string, isAllowed: (post: Post) => boolean = () => true): Post[] {
    let rest = plain(reference.slice(0, 2000));
    const exact = this.#exact.get(rest)?.filter(isAllowed) ?? [];
    if (exact.length > 0 || rest === '') return exact;

    let posts = this.#posts.filter(isAllowed);
    const narrow = (matches: (post: Post) => boolean, used: string): void => {
      posts = posts.filter(matches);
      rest = plain(rest.replace(used, '').replace(/^[\s[\]()]+/, ''));
    };
    const handle = /^@?([^\s[\]:']+)(?:'s|\.md)?[\s:]/.exec(rest);
    const isHandle =
      handle &&
      posts.some(({ author }) => sameAgent(author, handle[1])) &&
      !posts.some(({ subject }) => plain(subject).includes(rest));
    if (isHandle) narrow(({ author }) => sameAgent(author, handle[1]), handle[0]);
    const stamp = STAMP.exec(rest);
    const time = /^\[?(\d\d?:\d\d)\b/.exec(rest);
    if (stamp) narrow((post) => post.stamp === stampFrom(stamp), stamp[0]);
    else if (time) narrow((post) => post.stamp.endsWith(time[1]?.padStart(5, '0') ?? ''), time[0]);

    const bySubject = (): Post[] => {
      const same = posts.filter(({ subject }) => plain(subject) === rest);
      return same.length > 0 ? same : posts.filter(({ subject }) => plain(subject).includes(rest));
    };
    const type = TYPE_AT_START.exec(rest);
    if (type && (type[2] !== undefined || bySubject().length === 0)) {
      narrow((post) => post.type === postType(type[1] ?? ''), type[0]);
    }
    const found = bySubject();
    if (found.length > 0) return found;
    // People reword a subject, or add to it. A time alone is then enough, if only one entry has it.
    const within = posts.filter(({ subject }) => plain(subject).length > 3 && rest.includes(plain(subject)));
    return within.length > 0 ? within : stamp && posts.length === 1 ? posts : [];
  }
}
