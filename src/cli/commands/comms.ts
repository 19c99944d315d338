import type { Command } from 'commander';
import { checkHandle } from '../../protocols/mail/init.ts';
import { POST_TYPES } from '../../protocols/mail/outbox.ts';
import { withAs } from '../as-option.ts';
import { withExample, withProject } from '../options.ts';
import { audit, printOwed } from './comms/reading.ts';
import { grill, postEntry, setUp, sync } from './comms/writing.ts';

const HANDLE = { description: 'your handle', check: checkHandle };

export function define(comms: Command): void {
  withExample(comms, 'popcorn comms init CLAUDE CODEX');
  const subcommand = (name: string, summary: string, example: string): Command =>
    withExample(withProject(comms.command(name).description(summary)), `popcorn comms ${name} ${example}`);
  const posting = (command: Command): Command =>
    withAs(command, HANDLE)
      .option(
        '--to <handle>',
        'whom it is for, or lead (default: the author of what it answers, else every peer)',
      )
      .option('--files <paths...>', 'the surface that it is about')
      .option('--path <dir>', 'the mailbox, where you are in several');

  subcommand('init', 'Set up a mailbox, or add handles to one', 'CLAUDE CODEX')
    .argument('<handles...>')
    .option('--path <dir>', '.agents/comms (default), or docs/AREA/comms')
    .action(setUp);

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
    .action(postEntry);

  posting(
    subcommand('grill', 'Ask the five questions about a handoff', '--as CODEX --re "cache half migrated"'),
  )
    .requiredOption('--re <entry>', 'the handoff')
    .action(grill);

  withAs(subcommand('inbox', 'List the entries that you owe a reply to', '--as CODEX'), HANDLE)
    .option('--json', 'for scripts')
    .action(printOwed);

  withAs(subcommand('sync', 'Commit your outbox, and exchange entries with the remote', '--as CLAUDE'), {
    description: 'your handle; the lead leaves it out, and sends every outbox that was written here',
    check: checkHandle,
    isOptional: true,
  }).action(sync);

  subcommand('audit', 'Check git history for edited or deleted entries', '').action(audit);
}
