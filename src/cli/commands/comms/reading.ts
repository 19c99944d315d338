import type { Command } from 'commander';
import { warningText } from '../../../files/reading/files.ts';
import { loadFiles } from '../../../files/reading/load.ts';
import { Failure, Refusal } from '../../../platform/errors.ts';
import { unique } from '../../../platform/lists.ts';
import { count, listed } from '../../../platform/words.ts';
import { auditMailboxes } from '../../../protocols/mail/audit.ts';
import { checkHasMailbox } from '../../../protocols/mail/compose.ts';
import { MAIL_KINDS, loadMail, mailOf, unreadableNotice, type Mail } from '../../../protocols/mail/mail.ts';
import type { Post } from '../../../protocols/mail/post.ts';
import { owedBy } from '../../../protocols/mail/rules.ts';
import { isTeammate, LEAD, sameAgent } from '../../../protocols/names.ts';
import { didYouMean } from '../../../protocols/near-name.ts';
import { callersPlace, projectOf } from '../../options.ts';
import { notify, print, printJson, printLines } from '../../output.ts';
import { heardFrom } from '../../speaker.ts';

export function checkKnownHandle(mail: Mail, name: string): void {
  checkHasMailbox(mail);
  const handles = unique(mail.mailboxes.flatMap((mailbox) => mailbox.handles));
  if ([...handles, LEAD].some((handle) => sameAgent(handle, name))) return;
  throw new Refusal(`${name} has no outbox.${didYouMean(name, handles)} The handles are ${listed(handles)}.`);
}

function postJson({ id, author, type, subject, body, file, line, isFetched }: Post): object {
  return { id, from: author, type, subject, body, file, line, fetched: isFetched };
}

function postText({ id, body, isFetched }: Post): string {
  const quoted = body && `\n${body.replace(/^/gm, '  > ')}`;
  return `${id}${isFetched ? '\n  (fetched, and not yet merged)' : ''}${quoted}`;
}

export async function printOwed(
  { as, json }: { as: string; json?: boolean },
  command: Command,
): Promise<void> {
  const place = callersPlace(command);
  const mail = loadMail(place.root);
  checkKnownHandle(mail, as);
  const owed = owedBy(mail, as);
  for (const warning of mail.warnings) notify(`warning: ${warningText(warning)}`);
  const unreadable = unreadableNotice(mail);
  if (unreadable !== null) notify(unreadable);
  const nothing = `${as} owes nothing${unreadable === null ? '' : ' in what could be read'}.`;
  if (json) printJson(owed.map(postJson));
  else print(owed.map(postText).join('\n\n') || nothing);
  if (isTeammate(as)) await heardFrom(place, as, 'inbox');
}

export async function audit(_: unknown, command: Command): Promise<void> {
  // A linked worktree has a history of its own.
  const root = projectOf(command).checkout;
  const mail = mailOf(loadFiles({ root, team: null }, MAIL_KINDS));
  const unreadable = unreadableNotice(mail);
  if (unreadable !== null) throw new Failure(`audit failed: ${unreadable}`);
  const { violations, notes } = await auditMailboxes(root, unique(mail.posts.map(({ file }) => file)));
  printLines([...violations, ...notes.map((note) => `note: ${note}`)]);
  if (violations.length > 0) {
    throw new Failure(
      `audit failed: ${count(violations.length, 'entry was', 'entries were')} changed. Outboxes are append-only; correct an entry with a new one.`,
    );
  }
  print('audit: no entry was edited or deleted');
}
