import { Failure, Refusal } from '../../platform/errors.ts';
import type { Batch } from '../../files/batch.ts';
import { checkMessageSize } from '../../platform/limits.ts';
import { isPresent } from '../../platform/lists.ts';
import { MINUTE } from '../../platform/time.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { LEAD, sameAgent } from '../names.ts';
import { didYouMean } from '../near-name.ts';
import type { Hold } from '../holds/hold.ts';
import { leadsOutside, overlaps, pathsMentioned } from '../holds/scope.ts';
import { exists } from '../../files/read.ts';
import { checkHandle, rulesFileIn } from './init.ts';
import { unreadableNotice, type Mail, type Mailbox } from './mail.ts';
import type { Post } from './post.ts';
import {
  entryText,
  headerOf,
  POST_TYPES,
  postType,
  stampOf,
  timeOf,
  type OutboxEntry,
  type PostType,
} from './outbox.ts';
import { References } from './references.ts';
import { claimsOf, grillBlocking, releasedBy, surfaceOf } from './claims.ts';
import { missingRisks } from './evidence.ts';
import { openItems } from './rules.ts';
import { outboxText } from './texts.ts';

export interface Draft {
  readonly as: string;
  readonly type: string;
  readonly subject: string;
  readonly body?: string;
  readonly re?: string;
  readonly to?: string;
  /** Already relative to the project. */
  readonly files?: readonly string[];
  readonly mailbox?: string;
  /** Set for the lead, which has no outbox until it first posts, whatever its handle. */
  readonly mayOpenOutbox?: boolean;
}

export function findPost(mail: Mail, reference: string, mailbox?: string): Post {
  const found = new References(mail.posts.filter((post) => (mailbox ?? post.mailbox) === post.mailbox)).find(
    reference,
  );
  const [post] = found;
  if (!post) {
    throw new Refusal(
      `No entry matches --re ${JSON.stringify(excerpt(reference))}. Give an entry's subject, or its whole header.`,
    );
  }
  if (found.length === 1) return post;
  const choices = found.slice(-10).map(({ id }) => `\n  ${id}`);
  throw new Refusal(
    `--re ${JSON.stringify(excerpt(reference))} is ambiguous: it matches ${found.length} entries. Give one of:${choices.join('')}`,
  );
}

export function checkHasMailbox({ mailboxes }: Mail): void {
  if (mailboxes.length === 0) {
    throw new Refusal('This project has no mailbox. Set one up with: popcorn comms init HANDLE...');
  }
}

function handleIn({ handles }: Mailbox, name: string): string | undefined {
  return handles.find((handle) => handle === name) ?? handles.find((handle) => sameAgent(handle, name));
}

function isLeads({ as, mayOpenOutbox }: Draft): boolean {
  return mayOpenOutbox === true || sameAgent(as, LEAD);
}

function chooseMailbox(mail: Mail, draft: Draft, parent: Post | null): Mailbox {
  checkHasMailbox(mail);
  const wanted = parent?.mailbox ?? draft.mailbox;
  const possible = mail.mailboxes.filter(({ path }) => (wanted ?? path) === path);
  const own = possible.filter((mailbox) => handleIn(mailbox, draft.as) !== undefined);
  const usable = own.length === 0 && isLeads(draft) ? possible : own;
  const reaching = usable.filter(
    (mailbox) => draft.to === undefined || handleIn(mailbox, draft.to) !== undefined,
  );
  // Mailboxes are in order of path, so the repository-wide one comes first.
  const [first] = reaching.length > 0 ? reaching : usable;
  if (first) return first;
  throw new Refusal(
    `${draft.as} has no outbox${wanted ? ` in ${wanted}` : ''}.${didYouMean(
      draft.as,
      possible.flatMap(({ handles }) => handles),
    )} Add one with: popcorn comms init ${draft.as}${wanted ? ` --path ${wanted}` : ''}`,
  );
}

type Entry = Omit<OutboxEntry, 'line' | 'seenAt'> & Pick<Post, 'author' | 'parent'>;

function checkClaim(entry: Entry, holds: readonly Hold[]): void {
  if (entry.files.length === 0 && /\s/.test(entry.subject) && pathsMentioned(entry.subject).length === 0) {
    throw new Failure('A CLAIM names its paths. Give them with --files.');
  }
  for (const scope of surfaceOf(entry)) {
    if (leadsOutside(scope)) {
      throw new Refusal(`${excerpt(scope)} is outside the repository. Give a path relative to its top.`);
    }
    const held = holds.find((hold) => !sameAgent(hold.agent, entry.author) && overlaps(hold.scope, scope));
    if (held) {
      throw new Refusal(
        `${scope} overlaps ${held.scope}, which ${held.agent} holds (${held.source}). The first claim wins: ask ${held.agent} to release it.`,
      );
    }
  }
}

/** The paths that the RELEASE gives up. */
function checkRelease(entry: Entry, mail: Mail): string[] {
  const released = releasedBy(entry, claimsOf(mail).claims).map(({ scope }) => scope);
  for (const scope of released.length > 0 ? released : surfaceOf(entry)) {
    const grill = grillBlocking(mail, entry.author, scope);
    if (grill) {
      throw new Refusal(
        `${scope} cannot be released while ${grill.author}'s grill is unanswered. Reply with EVIDENCE --re ${JSON.stringify(headerOf(grill))}`,
      );
    }
  }
  if (released.length === 0) {
    throw new Refusal(
      `${entry.author} holds no claim within ${listed(surfaceOf(entry))}. Name what was claimed with --files or --re.`,
    );
  }
  return released;
}

/** Stamps are to the minute and have no zone, and still have to put an entry after those that it must follow. */
function stampFor(type: PostType, parent: Post | null, { posts }: Mailbox): string {
  const minuteAfter = ({ stamp }: Post): string => stampOf(timeOf(stamp) + MINUTE);
  // A grill blocks only the releases that come after it.
  const releases = type === 'GRILL' ? posts.filter((post) => post.type === 'RELEASE').map(minuteAfter) : [];
  return [stampOf(Date.now()), parent?.stamp ?? '', ...releases].sort().at(-1) ?? '';
}

function checkDraft(draft: Draft): { type: PostType; subject: string } {
  const type = postType(draft.type);
  if (type === null) {
    throw new Refusal(
      `${JSON.stringify(excerpt(draft.type, 40))} is not a type of entry. Use ${listed(POST_TYPES, 'or')}.`,
    );
  }
  const subject = draft.subject.trim();
  if (subject === '') throw new Failure('The subject is empty. Say in a few words what the entry is about.');
  if (subject.length > 500 || /[\x00-\x1f\u2028\u2029]/.test(subject)) {
    throw new Refusal('The subject must be one line of at most 500 characters. Put the rest in --body.');
  }
  if ((type === 'ANSWER' || type === 'EVIDENCE') && draft.re === undefined) {
    throw new Refusal(`${type} needs --re, the entry that it answers.`);
  }
  checkMessageSize(draft.body ?? '');
  if (draft.files?.some((path) => path.includes('`'))) {
    throw new Refusal('A path in an entry cannot hold a backtick.');
  }
  return { type, subject };
}

/** The lead can be addressed before it has an outbox. */
function addresseeIn(mailbox: Mailbox, typed: string): string {
  const handle = handleIn(mailbox, typed) ?? (sameAgent(typed, LEAD) ? LEAD : undefined);
  if (handle !== undefined) return handle;
  const { path, handles } = mailbox;
  throw new Refusal(
    `${excerpt(typed, 64)} is not a handle in ${path}.${didYouMean(typed, handles)} It has ${listed(handles)}, and the lead is addressed as lead.`,
  );
}

export interface Posted {
  readonly header: string;
  readonly file: string;
  readonly type: PostType;
  readonly risks: readonly string[];
  /** What its author should know beyond that, a sentence each. */
  readonly notices: readonly string[];
}

const HANDOFF = /\bhand(?:ing)?[ -]?(?:off|over)\b/i;

/** Why an ACK is not enough for the entry that it acknowledges, if it is not. */
function ackNotice(mail: Mail, acknowledged: Post): string | null {
  const { id, type, subject, replies } = acknowledged;
  if (openItems(mail).some(({ post }) => post === acknowledged)) {
    return `An ACK is no answer, so this stays open: ${id}`;
  }
  const isUngrilled =
    type === 'STATUS' && HANDOFF.test(subject) && !replies.some((reply) => reply.type === 'GRILL');
  return isUngrilled ? 'An ACK tests nothing in a handoff. Ask for evidence with popcorn comms grill.' : null;
}

/** Checks a draft against the mail and everyone's holds, and adds it to the batch. */
export function compose(batch: Batch, mail: Mail, holds: readonly Hold[], draft: Draft): Posted {
  const { type, subject } = checkDraft(draft);
  const parent = draft.re === undefined ? null : findPost(mail, draft.re, draft.mailbox);
  const mailbox = chooseMailbox(mail, { ...draft, as: checkHandle(draft.as) }, parent);
  const author = handleIn(mailbox, draft.as) ?? draft.as;
  const to = draft.to === undefined ? [] : [addresseeIn(mailbox, draft.to)];
  const text = draft.body?.trimEnd() ?? '';
  const risks = type === 'EVIDENCE' ? missingRisks({ subject, body: text, parent }) : [];
  const isUnique = parent !== null && new References(mailbox.posts).find(headerOf(parent)).length === 1;
  const entry: Entry = {
    stamp: stampFor(type, parent, mailbox),
    type,
    subject,
    re: parent && (isUnique ? headerOf(parent) : parent.id),
    to,
    isFromLead: isLeads(draft) && !sameAgent(author, LEAD),
    files: draft.files ?? [],
    body: [text, risks.join('\n')].filter(Boolean).join('\n\n'),
    author,
    parent,
  };
  if (type === 'CLAIM') checkClaim(entry, holds);
  const files = type === 'RELEASE' ? checkRelease(entry, mail) : surfaceOf(entry);

  const file = `${mailbox.path}/${author}.md`;
  const opening = exists(batch.root, file) ? '' : outboxText(author, rulesFileIn(batch.root, mailbox.path));
  batch.append(file, opening + entryText({ ...entry, files }));
  const notices = [unreadableNotice(mail), type === 'ACK' && parent && ackNotice(mail, parent)];
  return { header: headerOf(entry), file, type, risks, notices: notices.filter(isPresent) };
}
