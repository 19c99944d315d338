import type { Warning } from '../../files/reading/files.ts';
import { memo } from '../../platform/memo.ts';
import type { Hold } from '../holds/hold.ts';
import { covers, normalScope, overlaps, pathsMentioned } from '../holds/scope.ts';
import { agentKey, sameAgent } from '../names.ts';
import type { Mail } from './mail.ts';
import type { Post } from './post.ts';
import { openItems } from './rules.ts';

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

const openGrills = memo((mail: Mail) => openItems(mail).filter(({ post }) => post.type === 'GRILL'));

/** The unanswered grill that keeps `handle` from releasing `scope`, if there is one. */
export function grillBlocking(
  mail: Mail,
  handle: string,
  scope: string,
  before = Infinity,
): Post | undefined {
  return openGrills(mail).find(({ post, owedBy }) => {
    if (post.order > before || !owedBy.some((name) => sameAgent(name, handle))) return false;
    const surface = post.files.length > 0 || !post.parent ? post.files : surfaceOf(post.parent);
    return surface.length === 0 || surface.some((path) => overlaps(path, scope));
  })?.post;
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

export const claimsOf = memo((mail: Mail): { claims: Claim[]; warnings: Warning[] } => {
  const claims = new Map<string, Claim>();
  const warnings: Warning[] = [];
  for (const post of mail.posts) {
    const { author: agent, id: origin, at: since, subject, file, line } = post;
    const keyOf = (scope: string): string => `${agentKey(agent)}\n${scope}`;
    for (const scope of post.type === 'CLAIM' ? surfaceOf(post) : []) {
      claims.delete(keyOf(scope));
      claims.set(keyOf(scope), {
        scope,
        agent,
        source: 'claim',
        origin,
        since,
        expiresAt: null,
        task: null,
        subject,
      });
    }
    if (post.type !== 'RELEASE') continue;
    const released = releasedBy(post, [...claims.values()]);
    const free = released.filter(({ scope }) => !grillBlocking(mail, agent, scope, post.order));
    for (const { scope } of free) claims.delete(keyOf(scope));
    if (free.length < released.length) {
      warnings.push({
        file,
        line,
        message: `this RELEASE does not count until ${agent} answers the grill with EVIDENCE`,
      });
    }
  }
  return { claims: [...claims.values()], warnings };
});
