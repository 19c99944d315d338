import { compareText, groupBy } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { printableLine } from '../../platform/sanitize.ts';
import { sameAgent } from '../names.ts';
import { headerOf, POST_TYPES, postType, STAMP, stampFrom, type OutboxEntry } from './outbox.ts';
import type { Post } from './post.ts';

/** Editors curl quotes and lengthen dashes in one file and not in another. */
function asTyped(text: string): string {
  if (/^[ -~]*$/.test(text)) return text;
  return printableLine(text)
    .normalize()
    .replace(/[‘’]/g, "'")
    .replace(/[\u2010-\u2014]/g, '-');
}

function plain(text: string): string {
  return asTyped(text)
    .toLowerCase()
    .replace(/[`*"“”]/g, '')
    .replace(/\s+/g, ' ')
    .replace(/^[\s#:-]+|[\s.…]+$/g, '');
}

const TYPE_AT_START = new RegExp(`^(${POST_TYPES.join('|').replace('-', '[ _-]')})\\b\\s*(:|$)?`, 'i');

const LONGEST_REFERENCE = 2000;

const plainFields = memo((entry: OutboxEntry) => ({
  subject: plain(entry.subject),
  header: plain(headerOf(entry)),
  re: plain(entry.re?.slice(0, LONGEST_REFERENCE) ?? ''),
}));
const plainSubject = ({ entry }: Post): string => plainFields(entry).subject;

/** In a long mailbox, a reference that gives no date is first looked for among this many entries around its own. */
const NEARBY = 300;

function around(posts: readonly Post[], stamp: string): readonly Post[] {
  let low = 0;
  for (let high = posts.length; low < high;) {
    const middle = (low + high) >>> 1;
    if ((posts[middle]?.stamp ?? '') <= stamp) low = middle + 1;
    else high = middle;
  }
  // Stamps have no zone, so what a reply answers may seem to come after it.
  return posts.slice(Math.max(0, low - NEARBY), low + NEARBY / 3);
}

/** Finds the entries that a `Re:` line or `--re` could mean: a whole header, or any part of one. */
export class References {
  /** In order of stamp. */
  readonly #posts: readonly Post[];
  readonly #byStamp: ReadonlyMap<string, Post[]>;
  readonly #bySubject: ReadonlyMap<string, Post[]>;

  constructor(posts: readonly Post[]) {
    this.#posts = posts.toSorted((a, b) => compareText(a.stamp, b.stamp));
    this.#byStamp = groupBy(this.#posts, ({ stamp }) => stamp);
    this.#bySubject = groupBy(this.#posts, plainSubject);
  }

  /** What a reference that was typed just now could mean. Every entry is looked at. */
  find(reference: string): Post[] {
    return this.#find(plain(reference.slice(0, LONGEST_REFERENCE)), () => true);
  }

  /** What the `Re:` line of a post could mean. */
  answeredBy(reply: Post, isAllowed: (post: Post) => boolean): Post[] {
    const { re } = plainFields(reply.entry);
    const near = this.#find(re, isAllowed, reply.stamp);
    return near.length > 0 || this.#posts.length <= NEARBY ? near : this.#find(re, isAllowed);
  }

  /** The entries of which this is the whole header or ID. Both hold the stamp as we write it. */
  #withHeader(reference: string): Post[] {
    const start = reference.indexOf('[') + 1;
    const sameMinute = this.#byStamp.get(reference.slice(start, start + 'YYYY-MM-DD HH:MM'.length)) ?? [];
    const isHeader = start === 1;
    return sameMinute.filter(
      (post) => reference === (isHeader ? plainFields(post.entry).header : plain(post.id)),
    );
  }

  #find(reference: string, isAllowed: (post: Post) => boolean, near?: string): Post[] {
    const nearby = (posts: readonly Post[]): readonly Post[] =>
      near === undefined || posts.length <= NEARBY ? posts : around(posts, near);
    let rest = reference;
    const exact = [...this.#withHeader(rest), ...nearby(this.#bySubject.get(rest) ?? [])].filter(isAllowed);
    if (exact.length > 0 || rest === '') return exact;

    const dated = STAMP.exec(rest);
    let posts = (dated ? (this.#byStamp.get(stampFrom(dated)) ?? []) : nearby(this.#posts)).filter(isAllowed);
    const narrow = (matches: (post: Post) => boolean, used: string): void => {
      posts = posts.filter(matches);
      rest = plain(rest.replace(used, '').replace(/^[\s[\]()]+/, ''));
    };
    const handle = /^@?([^\s[\]:']+)(?:'s|\.md)?[\s:]/.exec(rest);
    const isHandle =
      handle &&
      posts.some(({ author }) => sameAgent(author, handle[1])) &&
      !posts.some((post) => plainSubject(post).includes(rest));
    if (isHandle) narrow(({ author }) => sameAgent(author, handle[1]), handle[0]);
    const stamp = STAMP.exec(rest);
    const time = /^\[?(\d\d?:\d\d)\b/.exec(rest);
    if (stamp) narrow((post) => post.stamp === stampFrom(stamp), stamp[0]);
    else if (time) narrow((post) => post.stamp.endsWith(time[1]?.padStart(5, '0') ?? ''), time[0]);

    const bySubject = (): Post[] => {
      const same = posts.filter((post) => plainSubject(post) === rest);
      return same.length > 0 ? same : posts.filter((post) => plainSubject(post).includes(rest));
    };
    const type = TYPE_AT_START.exec(rest);
    if (type && (type[2] !== undefined || bySubject().length === 0)) {
      narrow((post) => post.type === postType(type[1] ?? ''), type[0]);
    }
    const found = bySubject();
    if (found.length > 0) return found;
    // People reword a subject, or add to it. A time alone is then enough, if only one entry has it.
    const within = posts.filter((post) => plainSubject(post).length > 3 && rest.includes(plainSubject(post)));
    return within.length > 0 ? within : stamp && posts.length === 1 ? posts : [];
  }
}
