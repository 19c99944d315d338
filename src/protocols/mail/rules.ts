import { memoEach } from '../../platform/memo.ts';
import { fencedLines } from '../../files/reading/fences.ts';
import type { Warning } from '../../files/reading/files.ts';
import { linesOf } from '../../platform/words.ts';
import { sameAgent } from '../names.ts';
import type { Hold } from '../report.ts';
import { covers, normalScope, overlaps, pathsMentioned } from '../holds/scope.ts';
import type { Mail, Post } from './mail.ts';

/** An entry that is still owed a reply. */
export interface OpenItem {
  readonly post: Post;
  readonly owedBy: readonly string[];
}

function settles(reply: Post, post: Post): boolean {
  if (sameAgent(reply.author, post.author) && !post.to.some((name) => sameAgent(name, post.author))) {
    return false;
  }
  return post.type === 'GRILL'
    ? reply.type === 'EVIDENCE'
    : reply.type !== 'QUESTION' && reply.type !== 'GRILL';
}

/** Whom an entry names, or whose entry it answers. Nobody means every peer. */
function addressees({ to, parent, author }: Pick<Post, 'to' | 'parent' | 'author'>): readonly string[] {
  if (to.length > 0) return to;
  return parent && !sameAgent(parent.author, author) ? [parent.author] : [];
}

export const openItems = memoEach((mail: Mail): OpenItem[] =>
  mail.mailboxes.flatMap(({ posts, handles }) =>
    posts.flatMap((post) => {
      if (post.type !== 'ACTION-REQUESTED' && post.type !== 'QUESTION' && post.type !== 'GRILL') return [];
      const repliers = post.replies.filter((reply) => settles(reply, post)).map(({ author }) => author);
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
    .map(({ post }) => post);
}

type Surfaced = Pick<Post, 'type' | 'files' | 'subject' | 'body' | 'parent'>;

/** The paths that an entry names. A CLAIM or RELEASE typed by hand may have them in its subject or its text. */
export function surfaceOf({ type, files, subject, body, parent }: Surfaced): readonly string[] {
  if (files.length > 0 || (type !== 'CLAIM' && type !== 'RELEASE')) return files;
  const inSubject = pathsMentioned(subject);
  if (inSubject.length > 0) return inSubject;
  if (type === 'RELEASE' && parent?.type === 'CLAIM') return surfaceOf(parent);
  const inBody = pathsMentioned(body);
  return inBody.length > 0 || subject.trim() === '' ? inBody : [normalScope(subject)];
}

/** The unanswered grill that keeps `handle` from releasing `scope`, if there is one. */
export function grillBlocking(
  mail: Mail,
  handle: string,
  scope: string,
  before = Infinity,
): Post | undefined {
  return owedBy(mail, handle).find((post) => {
    if (post.type !== 'GRILL' || post.order > before) return false;
    const surface = post.files.length > 0 || !post.parent ? post.files : surfaceOf(post.parent);
    return surface.length === 0 || surface.some((path) => overlaps(path, scope));
  });
}

export interface Claim extends Hold {
  readonly subject: string;
}

/** The claims that a RELEASE gives up: those within its paths, or with its subject. */
export function releasedBy(release: Surfaced & Pick<Post, 'author'>, claims: readonly Claim[]): Claim[] {
  const surface = surfaceOf(release);
  const own = claims.filter(({ agent }) => sameAgent(agent, release.author));
  const within = own.filter(({ scope }) => surface.some((path) => covers(path, scope)));
  if (within.length > 0 || release.files.length > 0) return within;
  return own.filter(
    ({ subject }) =>
      subject.toLowerCase() === release.subject.toLowerCase() ||
      /^(all|everything)( (of )?(my )?(claims|files|paths|surfaces|done))?\W*$/i.test(release.subject),
  );
}

export const claimsOf = memoEach((mail: Mail): { claims: Claim[]; warnings: Warning[] } => {
  let claims: Claim[] = [];
  const warnings: Warning[] = [];
  for (const post of mail.posts) {
    const { author: agent, id: origin, at: since, subject, file, line } = post;
    if (post.type === 'CLAIM') {
      const surface = surfaceOf(post);
      claims = claims.filter((claim) => !(claim.agent === agent && surface.includes(claim.scope)));
      claims.push(
        ...surface.map((scope): Claim => ({
          scope,
          agent,
          source: 'claim',
          origin,
          since,
          expiresAt: null,
          task: null,
          subject,
        })),
      );
    }
    if (post.type !== 'RELEASE') continue;
    const released = releasedBy(post, claims);
    const blocked = released.filter(({ scope }) => grillBlocking(mail, agent, scope, post.order));
    if (blocked.length > 0) {
      warnings.push({
        file,
        line,
        message: `this RELEASE does not count until ${agent} answers the grill with EVIDENCE`,
      });
    }
    claims = claims.filter((claim) => !released.includes(claim) || blocked.includes(claim));
  }
  return { claims, warnings };
});

const NUMBERED = /^[\s*#>(-]{0,8}(?:q(?:uestion)?\s?|a)?(\d{1,2})(?:[.):]|\s[—–-])(?!\d)\**\s*(.*)/i;

/** A grill's questions, or a reply's answers, by their number. */
function numberedLines(text: string): Map<number, string> {
  const numbered = new Map<number, string>();
  let current: number | null = null;
  const lines = linesOf(text);
  // Pasted test output has numbers of its own.
  const fenced = fencedLines(lines);
  for (const [index, line] of lines.entries()) {
    const match = fenced.has(index) ? null : NUMBERED.exec(line);
    if (match) numbered.set((current = Number(match[1])), match[2] ?? '');
    else if (current !== null && numbered.get(current) === '') numbered.set(current, line.trim());
  }
  return numbered;
}

/** The RISK lines that a reply to `grill` owes: one for each numbered question that it leaves out. */
export function missingRisks(grill: Pick<Post, 'body'>, reply: string): string[] {
  const answers = numberedLines(reply);
  const isRecorded = (number: number): boolean =>
    new RegExp(`^\\W*RISK\\W+(question |q)?${number}\\b`, 'im').test(reply);
  return [...numberedLines(grill.body)]
    .filter(([number]) => !answers.get(number) && !isRecorded(number))
    .map(([number, question]) => `RISK: question ${number} has no evidence. ${question}`);
}

/** The risks that an entry records, and those that a hand-typed EVIDENCE should have. */
export function risksIn(post: Post): string[] {
  const written = linesOf(post.body).filter((line) => /^[\W\d]{0,12}RISK\b/.test(line));
  return post.type === 'EVIDENCE' && post.parent?.type === 'GRILL'
    ? [...written, ...missingRisks(post.parent, post.body)]
    : written;
}
