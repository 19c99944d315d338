import { Option, type Command } from 'commander';
import { adopt, adoptionCandidates, register } from '../../actions/join.ts';
import {
  changeHolds,
  checkScope,
  enrol,
  HOLD_MINUTES,
  lapseOf,
  release,
  reserve,
} from '../../actions/reserve.ts';
import { send } from '../../actions/send.ts';
import { loadBoard } from '../../board/board.ts';
import { jsonTime } from '../../board/status.ts';
import { acknowledge, messageText, readInbox, takeQueued } from '../../protocols/messages/operations.ts';
import { checkAgent, checkName, sameAgent } from '../../protocols/names.ts';
import { checkLine } from '../../protocols/pairing/operations/checks.ts';
import { overlaps } from '../../protocols/holds/scope.ts';
import { Refusal } from '../../platform/errors.ts';
import { uncommittedPaths } from '../../platform/git.ts';
import { duration } from '../../platform/time.ts';
import { agentRow, columns } from '../columns.ts';
import { askWhoToBe, describeCandidates, type JoinChoice } from '../join-dialogue.ts';
import { activePlace, asOption, projectOf, withExample, withProject } from '../options.ts';
import { notify, print, printJson, printLines } from '../output.ts';
import { heardFrom } from '../speaker.ts';

async function join(
  options: { register?: string; adopt?: string; role?: string; nonInteractive?: boolean },
  command: Command,
): Promise<void> {
  const place = activePlace(command);
  const role = options.role === undefined ? null : checkName(options.role, 'role');
  const uncommitted = (await uncommittedPaths(projectOf(command).checkout)) ?? [];
  const candidates = adoptionCandidates(loadBoard(place), uncommitted);
  let choice: JoinChoice;
  if (options.adopt !== undefined) choice = { adopt: options.adopt };
  else if (options.register !== undefined) choice = { register: options.register };
  else if (!options.nonInteractive && process.stdin.isTTY) choice = await askWhoToBe(candidates);
  else {
    throw new Refusal(
      `${describeCandidates(candidates)}\nChoose with ${candidates.length > 0 ? '--adopt NAME or ' : ''}--register NAME.`,
    );
  }

  const name = checkAgent('adopt' in choice ? choice.adopt : choice.register);
  if ('adopt' in choice) print(`Adopted ${name}: ${(await adopt(place, name, role, uncommitted)).evidence}.`);
  else {
    await register(place, name, role);
    print(`Registered ${name}.`);
    if (options.register !== undefined && candidates.length > 0) notify(describeCandidates(candidates));
  }
  await heardFrom(place, name, 'join');
}

function status({ scope, json }: { scope?: string; json?: boolean }, command: Command): void {
  const board = loadBoard(activePlace(command));
  const within = scope === undefined ? null : checkScope(projectOf(command), scope);
  const holds = board.holds.filter((hold) => within === null || overlaps(hold.scope, within));
  const agents = board.agents.filter(
    ({ name }) => within === null || holds.some(({ agent }) => sameAgent(agent, name)),
  );
  if (json) {
    printJson({
      agents: agents.map(({ name, role, liveness, lastSign }) => ({
        name,
        role,
        liveness,
        lastSeen: jsonTime(lastSign?.at),
      })),
      holds: holds.map(({ scope: held, agent, source, task, expiresAt }) => ({
        scope: held,
        agent,
        source,
        task,
        expiresAt: jsonTime(expiresAt),
      })),
    });
    return;
  }
  const rows = holds.map((hold) => {
    const isInvading = board.incursions.some(({ invading }) => invading === hold);
    const lapse = lapseOf(board, hold);
    const left =
      hold.expiresAt === null || lapse !== null ? '' : `${duration(hold.expiresAt - board.now)} left`;
    return [
      hold.scope,
      hold.agent,
      hold.source,
      [left, isInvading && 'INVADING', lapse !== null && `STALE: ${lapse}`].filter(Boolean).join(', '),
    ];
  });
  printLines([
    ...columns(agents.map((agent) => agentRow(agent, board.now))),
    ...(agents.length > 0 ? [''] : []),
    ...(rows.length > 0 ? columns(rows) : [`Nobody holds ${within ?? 'anything'}.`]),
  ]);
}

async function inbox(
  { as, all, json }: { as: string; all?: boolean; json?: boolean },
  command: Command,
): Promise<void> {
  const place = activePlace(command);
  await takeQueued(place, as, 'inbox');
  const messages = readInbox(place, as).filter(
    ({ acknowledgedAt }) => all === true || acknowledgedAt === null,
  );
  if (json) {
    printJson(
      messages.map(({ id, at, from, category, text, acknowledgedAt }) => ({
        id,
        at: jsonTime(at),
        from,
        category,
        text,
        acknowledged: acknowledgedAt !== null,
      })),
    );
  } else print(messages.map((message) => messageText(message)).join('\n\n') || `No messages for ${as}.`);
}

export function define(agent: Command): void {
  withExample(agent, 'popcorn agent join --register amber', 'popcorn agent reserve src/lib --as amber');
  const subcommand = (name: string, summary: string, example: string): Command =>
    withExample(withProject(agent.command(name).description(summary)), `popcorn agent ${name} ${example}`);
  /** A command that an agent runs as itself, which marks it alive. */
  const asAgent = (name: string, summary: string, example: string): Command =>
    subcommand(name, summary, `${example} --as amber`.trim())
      .addOption(asOption('your name', checkAgent))
      .hook('postAction', (command) =>
        heardFrom(activePlace(command), command.opts<{ as: string }>().as, name),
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
    changeHolds(activePlace(command), (board, batch) => void enrol(board, batch, as)),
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
    .action(
      async (
        typed: string,
        options: { as: string; ttl: number; task?: string; takeoverStale?: boolean },
        command: Command,
      ) => {
        const scope = checkScope(projectOf(command), typed);
        const task = options.task === undefined ? null : checkLine(options.task, 'task');
        const { takenOver, overlapped } = await reserve(activePlace(command), {
          agent: options.as,
          scope,
          minutes: options.ttl,
          task,
          takesOverStale: options.takeoverStale === true,
        });
        printLines([
          `Reserved ${scope} for ${options.ttl} minutes.`,
          ...takenOver.map((hold) => `Taken over from ${hold.agent}, who has been told.`),
          ...overlapped.map((hold) => `This is an incursion: it overlaps ${hold.agent}'s ${hold.scope}.`),
        ]);
      },
    );

  asAgent('release', 'Give up your reservation', 'src/lib')
    .argument('<scope>')
    .action(async (typed: string, { as }: { as: string }, command: Command) => {
      const scope = checkScope(projectOf(command), typed);
      await release(activePlace(command), as, scope);
      print(`Released ${scope}.`);
    });

  asAgent(
    'send',
    'Send a message; HANDOFF and BLOCKED must be acknowledged',
    '"Renaming parse() in your folder" --to cobalt --category INFO',
  )
    .argument('<text...>')
    .requiredOption('--to <recipient>', 'a name, lead, broadcast or role:ROLE')
    .option('--category <category>', 'INFO, DECISION, HANDOFF or BLOCKED', 'INFO')
    .action(
      async (
        words: string[],
        { as, to, category }: { as: string; to: string; category: string },
        command: Command,
      ) => {
        const sent = await send(activePlace(command), { from: as, to, category, text: words.join(' ') });
        printLines(sent.map((copy) => `Queued for ${copy.to} (${copy.id}).`));
      },
    );

  asAgent('inbox', 'Read your messages that are not yet acknowledged', '')
    .option('--all', 'acknowledged ones too')
    .option('--json', 'for scripts')
    .action(inbox);

  asAgent('ack', 'Acknowledge a message', 'm-4k2j9x0a')
    .argument('<id>')
    .action(async (id: string, { as }: { as: string }, command: Command) => {
      await acknowledge(activePlace(command), as, id);
      print(`Acknowledged ${id}.`);
    });

  subcommand('status', 'List the agents and what they hold', '--scope src/lib/a.ts')
    .option('--scope <path>', 'only holds that overlap this')
    .option('--json', 'for scripts')
    .action(status);
}
