import type { Command } from 'commander';
import { checkScope } from '../../actions/reserve.ts';
import { post } from '../../actions/send.ts';
import { auditMailboxes } from '../../protocols/mail/audit.ts';
import { checkHasMailbox, findPost, type Draft } from '../../protocols/mail/compose.ts';
import { checkHandle, checkMailbox, initMailbox } from '../../protocols/mail/init.ts';
import { mailOf, type Mail } from '../../protocols/mail/mail.ts';
import { OUTBOXES, POST_TYPES } from '../../protocols/mail/outbox.ts';
import { owedBy } from '../../protocols/mail/rules.ts';
import { grillDraft } from '../../protocols/mail/texts.ts';
import { isTeammate, sameAgent } from '../../protocols/names.ts';
import { Failure, Refusal } from '../../platform/errors.ts';
import { unique } from '../../platform/lists.ts';
import { warningText } from '../../files/reading/files.ts';
import { loadFiles } from '../../files/reading/load.ts';
import { count, listed } from '../../platform/words.ts';
import { activePlace, asOption, commaList, projectOf, withExample, withProject } from '../options.ts';
import { notify, print, printJson, printLines } from '../output.ts';
import { heardFrom } from '../speaker.ts';

interface PostOptions {
  readonly as: string;
  readonly body?: string;
  readonly re?: string;
  readonly to?: string;
  readonly files?: string[];
  readonly path?: string;
}

function readMail(command: Command): Mail {
  return mailOf(loadFiles({ root: projectOf(command).root, team: null }, [OUTBOXES]));
}

async function publish(
  command: Command,
  { as, re, to, files, path }: PostOptions,
  entry: Pick<Draft, 'type' | 'subject' | 'body'> & Partial<Draft>,
): Promise<void> {
  const [project, place] = [projectOf(command), activePlace(command)];
  checkHasMailbox(readMail(command));
  if (project.checkout !== project.root) notify(`The mailbox is in the main worktree, ${project.root}.`);
  const mailbox = path === undefined ? undefined : checkMailbox(place.root, path);
  const { header, file, risks } = await post(place, {
    as,
    re,
    to,
    mailbox,
    files: files?.map((each) => checkScope(project, each)),
    ...entry,
  });
  print(`Posted ${header} to ${file}`);
  for (const risk of risks) notify(`Recorded ${risk}`);
  if (isTeammate(as)) await heardFrom(place, as, 'mail');
}

async function inbox({ as, json }: { as: string; json?: boolean }, command: Command): Promise<void> {
  const mail = readMail(command);
  checkHasMailbox(mail);
  const handles = unique(mail.mailboxes.flatMap((mailbox) => mailbox.handles));
  if (!handles.some((handle) => sameAgent(handle, as))) {
    throw new Refusal(`${as} has no outbox. The handles are ${listed(handles)}.`);
  }
  const owed = owedBy(mail, as).toSorted((a, b) => POST_TYPES.indexOf(a.type) - POST_TYPES.indexOf(b.type));
  for (const warning of mail.warnings) notify(`warning: ${warningText(warning)}`);
  if (json) {
    printJson(
      owed.map(({ id, author, type, subject, body, file, line }) => ({
        id,
        from: author,
        type,
        subject,
        body,
        file,
        line,
      })),
    );
  } else {
    print(
      owed.map(({ id, body }) => `${id}${body && `\n${body.replace(/^/gm, '  > ')}`}`).join('\n\n') ||
        `${as} owes nothing.`,
    );
  }
  await heardFrom(activePlace(command), as, 'inbox');
}

export function define(comms: Command): void {
  withExample(comms, 'popcorn comms init CLAUDE CODEX');
  const subcommand = (name: string, summary: string, example: string): Command =>
    withExample(withProject(comms.command(name).description(summary)), `popcorn comms ${name} ${example}`);
  const posting = (command: Command): Command =>
    command
      .addOption(asOption('your handle', checkHandle))
      .option('--to <handle>', 'whom it is for (default: the author of what it answers, else every peer)')
      .option('--files <paths...>', 'the surface that it is about')
      .option('--path <dir>', 'the mailbox, where you are in several');

  subcommand('init', 'Set up a mailbox, or add handles to one', 'CLAUDE CODEX')
    .argument('<handles...>')
    .option('--path <dir>', '.agents/comms (default), or docs/AREA/comms')
    .action((handles: string[], { path }: { path?: string }, command: Command) => {
      const written = initMailbox(
        projectOf(command).root,
        handles.flatMap((word) => commaList(word)),
        path,
      );
      print(written.length > 0 ? `Wrote ${listed(written)}. Commit them.` : 'The mailbox is already set up.');
    });

  posting(
    subcommand(
      'post',
      'Append an entry to your own outbox',
      'STATUS "cache half migrated" --as CLAUDE --body "see src/cache.ts:40"',
    ),
  )
    .argument('<type>', POST_TYPES.join(', '))
    .argument('<subject>')
    .option('--body <text>', 'its text')
    .option(
      '--re <entry>',
      'the entry that it answers: its subject, or as much of its header as makes it unique',
    )
    .action((type: string, subject: string, options: PostOptions, command: Command) =>
      publish(command, options, { type, subject, body: options.body }),
    );

  posting(
    subcommand('grill', 'Ask the five questions about a handoff', '--as CODEX --re "cache half migrated"'),
  )
    .requiredOption('--re <entry>', 'the handoff')
    .action((options: PostOptions & { re: string }, command: Command) => {
      const handoff = findPost(readMail(command), options.re);
      if (sameAgent(handoff.author, options.as) && options.to === undefined) {
        throw new Refusal(`That entry is ${handoff.author}'s own. Grill a peer's handoff.`);
      }
      return publish(command, options, grillDraft(handoff));
    });

  subcommand('inbox', 'List the entries that you owe a reply to', '--as CODEX')
    .addOption(asOption('your handle', checkHandle))
    .option('--json', 'for scripts')
    .action(inbox);

  subcommand('audit', 'Check git history for edited or deleted entries', '').action(
    async (_, command: Command) => {
      // A linked worktree has a history of its own.
      const root = projectOf(command).checkout;
      const { posts } = mailOf(loadFiles({ root, team: null }, [OUTBOXES]));
      const { violations, notes } = await auditMailboxes(root, unique(posts.map(({ file }) => file)));
      printLines([...violations, ...notes.map((note) => `note: ${note}`)]);
      if (violations.length > 0) {
        throw new Failure(
          `audit failed: ${count(violations.length, 'entry was', 'entries were')} changed. Outboxes are append-only; correct an entry with a new one.`,
        );
      }
      print('audit: no entry was edited or deleted');
    },
  );
}
