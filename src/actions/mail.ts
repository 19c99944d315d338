import type { Board } from '../board/board.ts';
import type { Place } from '../files/reading/load.ts';
import { WriteRefusal } from '../files/write-failure.ts';
import { loadConfig } from '../platform/config.ts';
import { attempt, Refusal } from '../platform/errors.ts';
import { count, excerpt } from '../platform/words.ts';
import { isExpired } from '../protocols/holds/hold.ts';
import { registryOf } from '../protocols/holds/registry.ts';
import { checkHasMailbox, compose, type Draft, type Posted } from '../protocols/mail/compose.ts';
import { initMailbox } from '../protocols/mail/init.ts';
import { loadMail } from '../protocols/mail/mail.ts';
import type { Post } from '../protocols/mail/post.ts';
import { DEFAULT_MAILBOX } from '../protocols/mail/outbox.ts';
import { mailSummary } from '../protocols/mail/summary.ts';
import { syncMailboxes } from '../protocols/mail/sync/sync.ts';
import { whyItStaysHere } from '../protocols/mail/travel.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { changeHolds } from './holds.ts';

/** Codex's sandbox lets an agent write the project, but not `.agents` in it. */
function withSandboxRemedy(error: unknown): unknown {
  const isDenied = error instanceof WriteRefusal && ['EROFS', 'EPERM', 'EACCES'].includes(error.code ?? '');
  if (!isDenied || !error.problem.includes(DEFAULT_MAILBOX)) return error;
  return new Refusal(
    `${error.message} Codex's sandbox keeps .agents read-only, and can write a mailbox that is made with: popcorn comms init HANDLE... --path docs/AREA/comms`,
  );
}

/** Adds whatever a mailbox lacks, and gives the paths that were written. */
export function setUpMailbox(root: string, handles: readonly string[], path?: string): string[] {
  try {
    return initMailbox(root, handles, path);
  } catch (error) {
    throw withSandboxRemedy(error);
  }
}

/** Until the handle in the lead's config has an outbox, it is addressed as `lead`. */
function leadsHandle({ mail }: Board, typed: string): string {
  const { handle } = loadConfig();
  const hasOutbox = mail.mailboxes.some(({ handles }) => handles.some((each) => sameAgent(each, handle)));
  return sameAgent(typed, handle) && !hasOutbox ? LEAD : typed;
}

/** Appends an entry to the author's own outbox. A CLAIM is a hold, so this takes the lock that all holds share. */
export async function post(place: Place, draft: Draft): Promise<Posted> {
  try {
    const posted = await changeHolds(place, (board, batch) => {
      const holds = board.holds.filter((hold) => !isExpired(hold, board.now));
      return compose(batch, board.mail, holds, {
        ...draft,
        to: draft.to === undefined ? undefined : leadsHandle(board, draft.to),
        mayOpenOutbox: draft.mayOpenOutbox ?? sameAgent(draft.as, loadConfig().handle),
      });
    });
    // Made now, so that no agent's next hook has to.
    attempt(() => mailSummary(place.root));
    return posted;
  } catch (error) {
    throw withSandboxRemedy(error);
  }
}

/**
 * Whether only the mailbox reaches an agent: it has an outbox, and has run no hook or command here. It may
 * work in another clone, or without popcorn. Either way it reads no inbox of ours.
 */
export function readsOnlyMail({ mail, presences, session, files }: Board, name: string): boolean {
  const isNamed = (other: string): boolean => sameAgent(other, name);
  return (
    !sameAgent(name, LEAD) &&
    mail.mailboxes.some(({ handles }) => handles.some(isNamed)) &&
    !session?.teammate(name) &&
    !presences.some(({ agent }) => isNamed(agent)) &&
    !registryOf(files).members.some((member) => isNamed(member.name))
  );
}

/** Posts a nudge to the mailbox for an agent that only reads that. Gives what became of it; null for any other agent. */
export async function nudgeByMail(
  place: Place,
  board: Board,
  name: string,
  text: string,
): Promise<string | null> {
  if (!readsOnlyMail(board, name)) return null;
  const { handle } = loadConfig();
  const subject = excerpt(text.replace(/[\x00-\x1f\u2028\u2029]+/g, ' '), 100) || 'Nudge';
  const body = subject === text.trim() ? '' : text;
  const draft = { as: handle, type: 'ACTION-REQUESTED', subject, body, to: name, mayOpenOutbox: true };
  const { file } = await post(place, draft);
  const travel =
    (await whyItStaysHere(place.root, file)) ??
    `It will not travel to another clone until you run popcorn comms sync --as ${handle}.`;
  return `${name} has not been seen in this clone, so the nudge was posted to ${file}. ${travel}`;
}

export interface Synced {
  /** What was committed and sent, a sentence each. */
  readonly done: readonly string[];
  readonly received: readonly Post[];
  /** How many entries are read from a fetched branch, and are not yet in the files. */
  readonly unmerged: number;
}

/** Exchanges entries with the remote. With no handle, it sends all that were written in this clone. */
export async function syncMail(root: string, handle: string | null = null): Promise<Synced> {
  const before = loadMail(root);
  checkHasMailbox(before);
  const done = await syncMailboxes(root, handle);
  const known = new Set(before.posts.map(({ mailbox, id }) => `${mailbox} ${id}`));
  const { posts } = loadMail(root);
  const received = posts.filter(({ mailbox, id }) => !known.has(`${mailbox} ${id}`));
  return { done, received, unmerged: posts.filter(({ isFetched }) => isFetched).length };
}

export function receivedText({ received }: Synced): string {
  return received.length === 0
    ? 'No new entries came.'
    : `${count(received.length, 'new entry', 'new entries')} came.`;
}
