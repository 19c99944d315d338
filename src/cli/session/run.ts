import { callerOf } from '../../clients/speaker.ts';
import { agentName, isTeammate, sameAgent } from '../../protocols/names.ts';
import { nearName } from '../../protocols/near-name.ts';
import { knownTeammates } from '../../protocols/pairing/operations/checks.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { codeFolderOf, teamOfSessionCommand } from '../../protocols/pairing/which-team.ts';
import { Failure, Refusal } from '../../platform/errors.ts';
import { exists } from '../../files/read.ts';
import { crossingNotice, findProject, teamFolder } from '../../platform/project.ts';
import { excerpt } from '../../platform/words.ts';
import { notify, print } from '../output.ts';
import { afterSessionCommand, heardFrom } from '../speaker.ts';
import { SUBCOMMANDS, usageOf } from './subcommands.ts';
import { leadingOptions } from './options.ts';

function help(): string {
  return [
    'Usage: popcorn session [--dir PROJECT] [--team NAME] SUBCOMMAND ...',
    '',
    "The agents' command for a Popcorn XP session. .popcorn-xp/TEAM/session runs it for that team.",
    '',
    ...[...SUBCOMMANDS].flatMap(([name, { summary }]) => [`  ${usageOf(name)}`, `      ${summary}`]),
    '',
    'Example:',
    '  popcorn session task-start 1 craftsman "Parse fractions" -- src/quantity.ts',
  ].join('\n');
}

function checkArguments(name: string, usage: string, args: readonly string[]): void {
  const parameters = usage.match(/\[[^\]]*\]|\S+/g) ?? [];
  const required = parameters.filter((parameter) => !parameter.startsWith('['));
  const missing = required.find(
    (parameter, index) => args[index] === undefined || (args[index] === '' && !parameter.endsWith('...')),
  );
  if (missing !== undefined) {
    throw new Failure(`${name} needs ${missing.replace('...', '')}. Usage: session ${usageOf(name)}`);
  }
  if (usage.includes('...')) return;
  const flag = /\[(--\w+)\]/.exec(usage)?.[1];
  const unknown = args
    .slice(flag === undefined ? parameters.length : 0)
    .find((arg) => arg !== flag && (flag !== undefined || arg.startsWith('-')));
  if (unknown !== undefined) {
    throw new Refusal(`${name} does not take ${excerpt(unknown, 40)}. Usage: session ${usageOf(name)}`);
  }
}

/** A slip in a name starts a new agent, which is no fault, and is seldom meant. */
function newNameNotice(team: Team, name: string): string | null {
  const known = knownTeammates(team);
  const near = known.some((each) => sameAgent(each, name)) ? null : nearName(name, known);
  return near && `${name} is new to this team. Did you mean ${near}?`;
}

export async function runSession(argv: readonly string[]): Promise<void> {
  const { options, words } = leadingOptions(argv, ['dir', 'team']);
  const [name, ...args] = words;
  if (name === undefined) throw new Failure(`session needs a subcommand.\n\n${help()}`);
  if (['help', '--help', '-h'].includes(name)) {
    print(help());
    return;
  }
  const subcommand = SUBCOMMANDS.get(name);
  if (!subcommand) {
    throw new Refusal(`${excerpt(name, 40)} is not a subcommand of session. See: session help`);
  }
  const { usage, summary } = subcommand;
  if (args.length === 1 && args[0] === '--help' && !usage.startsWith('TEXT')) {
    print(`Usage: session ${usageOf(name)}`, summary);
    return;
  }
  checkArguments(name, usage, args);

  const project = findProject(options.get('dir'));
  const notice = crossingNotice(project);
  if (notice !== null) notify(notice);
  const { agent: by, team: own } = callerOf(project);
  const meant = options.get('team') ?? (by === null ? undefined : (own ?? undefined));
  const chosen = teamOfSessionCommand(project, meant);
  const team = { ...chosen, checkout: codeFolderOf(chosen, project.checkout) };
  const named = args[usage.split(' ').indexOf('AGENT')];
  let speaker = named === undefined ? by : agentName(named);
  const newName = named === undefined ? null : newNameNotice(team, agentName(named));
  await subcommand.run({
    team,
    caller: { ...team, by },
    arg: (index) => args[index] ?? '',
    rest: (from) => args.slice(from),
    text: (from) => args.slice(from).join(' '),
    spokenBy: (agent) => (speaker = agent),
  });
  if (newName !== null) notify(newName);
  if (exists(team.root, `${teamFolder(team.team)}/.closed.json`)) return;
  await afterSessionCommand(team);
  // One who acts in another's name is no sign of that agent, and must not be handed its messages.
  if (isTeammate(speaker) && sameAgent(by ?? speaker, speaker)) await heardFrom(team, speaker, name);
}
