import { posix } from 'node:path';
import { compareText, groupBy, unique } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import type { BlocksDoc } from '../../files/reading/blocks.ts';
import { virtualWrite } from '../../files/reading/change.ts';
import type { FileKind } from '../../files/reading/kind.ts';
import { loadFiles } from '../../files/reading/load.ts';
import {
  fileOf,
  filesOf,
  readChanges,
  type Files,
  type ReadFile,
  type Warning,
} from '../../files/reading/files.ts';
import { excerpt } from '../../platform/words.ts';
import { agentKey, LEAD } from '../names.ts';
import { didYouMean } from '../near-name.ts';
import { FETCHED, FETCHED_PATH, fetchedMail, type FetchedOutbox } from './fetched.ts';
import { OUTBOXES } from './mailboxes.ts';
import { isRulesName } from './outbox.ts';
import { handleOf, postsIn, type Outbox, type Post } from './post.ts';
import { inOrder, linkReplies } from './threads.ts';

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
  /** Outboxes whose entries are missing from all this, each with the cause. */
  readonly unreadable: readonly { readonly path: string; readonly fault: string }[];
}

/** `flat` takes ten times as long. */
function joined(lists: readonly (readonly Post[])[]): Post[] {
  return ([] as Post[]).concat(...lists);
}

function checkAddressees(posts: readonly Post[], handles: readonly string[], warnings: Warning[]): void {
  const known = new Set([...handles, LEAD].map(agentKey));
  for (const { file, line, to } of posts) {
    for (const name of to) {
      if (known.has(agentKey(name))) continue;
      const message = `it is addressed to ${excerpt(name, 64)}, who has no outbox here.${didYouMean(name, handles)}`;
      warnings.push({ file, line, message });
    }
  }
}

function mailboxOf(path: string, outboxes: readonly Outbox[], warnings: Warning[]): Mailbox {
  const handles = unique(outboxes.map((outbox) => handleOf(outbox.path)));
  const posts = outboxes.map((outbox) => postsIn(outbox, warnings));
  const all = joined(posts);
  linkReplies(all, warnings);
  checkAddressees(all, handles, warnings);
  return { path, handles, posts: inOrder(posts) };
}

const mailIn = memo((files: readonly ReadFile<BlocksDoc>[]) =>
  memo((fetched: readonly FetchedOutbox[] | null): Mail => {
    const warnings: Warning[] = [];
    const locals = new Map(files.map((file) => [file.path, file]));
    const remotes = groupBy(fetched ?? [], ({ path }) => path);
    const paths = unique([...locals.keys(), ...remotes.keys()]).sort(compareText);
    const mailboxes = [...groupBy(paths, (path) => posix.dirname(path))].map(([mailbox, inside]) => {
      const outboxes = inside
        .filter((path) => !isRulesName(handleOf(path)))
        .map((path) => ({ path, local: locals.get(path), fetched: remotes.get(path) ?? [] }));
      return mailboxOf(mailbox, outboxes, warnings);
    });
    return {
      mailboxes,
      posts: joined(mailboxes.map(({ posts }) => posts)).sort((a, b) => a.order - b.order),
      warnings,
      unreadable: files.flatMap(({ path, fault }) => (fault === null ? [] : { path, fault })),
    };
  }),
);

export const MAIL_KINDS: readonly FileKind[] = [OUTBOXES, FETCHED];

export function mailOf(files: Files): Mail {
  const fetched = fileOf(files, FETCHED)?.doc?.value ?? [];
  return mailIn(filesOf(files, OUTBOXES))(fetched.length > 0 ? fetched : null);
}

/** The mail as it is now, fetched entries included. With `paths`, only those outboxes are read. */
export function loadMail(root: string, paths?: readonly string[]): Mail {
  const files = loadFiles({ root, team: null }, MAIL_KINDS, { paths });
  if (filesOf(files, OUTBOXES).length === 0) return mailOf(files);
  return mailOf(readChanges(files, [virtualWrite(FETCHED_PATH, fetchedMail(root))]));
}

/** What to say before any verdict on the mail; null when all of it was read. */
export function unreadableNotice({ unreadable }: Mail): string | null {
  const lines = unreadable.map(
    ({ path, fault }) => `${path} cannot be read, so its entries and claims are not counted: ${fault}.`,
  );
  return lines.join('\n') || null;
}
