import { Option, type Command } from 'commander';
import { enrolAlone, HOLD_MINUTES } from '../../actions/holds.ts';
import { checkAgent } from '../../protocols/names.ts';
import { withAs } from '../as-option.ts';
import { callersPlace, withExample, withProject } from '../options.ts';
import { noticeNewName } from '../reminders.ts';
import { heardFrom } from '../speaker.ts';
import { printStatus, releaseScope, reserveScope } from './agent/holds.ts';
import { join } from './agent/join.ts';
import { acknowledgeMessage, printInbox, sendMessage } from './agent/messages.ts';

export function define(agent: Command): void {
  withExample(agent, 'popcorn agent join --register amber', 'popcorn agent reserve src/lib --as amber');
  const subcommand = (name: string, summary: string, example: string): Command =>
    withExample(withProject(agent.command(name).description(summary)), `popcorn agent ${name} ${example}`);
  /** A command that an agent runs as itself, which marks it alive. */
  const asAgent = (name: string, summary: string, example: string): Command =>
    withAs(subcommand(name, summary, `${example} --as amber`.trim()), {
      description: 'your name',
      check: checkAgent,
    })
      .hook('preAction', (command) => noticeNewName(callersPlace(command), command.opts<{ as: string }>().as))
      .hook('postAction', (command) =>
        heardFrom(callersPlace(command), command.opts<{ as: string }>().as, name),
      );

  subcommand(
    'join',
    'Register a name, or adopt one whose work you continue',
    '--register amber --role backend',
  )
    .addOption(new Option('--register <name>', 'take a new name').conflicts('adopt'))
    .option('--adopt <name>', 'take up an earlier identity')
    .option('--role <role>', 'for messages sent to role:ROLE')
    .option('--non-interactive', 'never ask; with no choice, refuse and name the candidates')
    .action(join);

  asAgent('heartbeat', 'Say that you are alive', '').action(({ as }: { as: string }, command: Command) =>
    enrolAlone(callersPlace(command), as),
  );

  asAgent('reserve', 'Hold a file, a folder or a glob', 'src/lib')
    .argument('<scope>', 'relative to the top of the repository')
    .option(
      '--ttl <minutes>',
      `how long, from ${HOLD_MINUTES.least} to ${HOLD_MINUTES.most}`,
      Number,
      HOLD_MINUTES.usual,
    )
    .option('--task <id>', 'the work that it is for')
    .option('--takeover-stale', 'take it from an owner that has gone silent, or whose hold has expired')
    .action(reserveScope);

  asAgent('release', 'Give up your reservation', 'src/lib').argument('<scope>').action(releaseScope);

  asAgent(
    'send',
    'Send a message; HANDOFF and BLOCKED must be acknowledged',
    '"Renaming parse() in your folder" --to cobalt --category INFO',
  )
    .argument('<text...>')
    .requiredOption('--to <recipient>', 'a name, lead, broadcast or role:ROLE')
    .option('--category <category>', 'INFO, DECISION, HANDOFF or BLOCKED', 'INFO')
    .action(sendMessage);

  asAgent('inbox', 'Read your messages that are not yet acknowledged', '')
    .option('--all', 'acknowledged ones too')
    .option('--json', 'for scripts')
    .action(printInbox);

  asAgent('ack', 'Acknowledge a message', 'm-4k2j9x0a').argument('<id>').action(acknowledgeMessage);

  subcommand('status', 'List the agents and what they hold', '--scope src/lib/a.ts')
    .option('--scope <path>', 'only holds that overlap this')
    .option('--json', 'for scripts')
    .action(printStatus);
}
