import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import {
  agentsText,
  agentText,
  parseAgent,
  parseAgents,
  readLineup,
  type LineupAgent,
} from '../../actions/team/lineup.ts';
import { defaultTeam, offeredLineups } from '../../actions/team/offers.ts';
import { up } from '../../actions/team/up.ts';
import { Failure, Refusal } from '../../platform/errors.ts';
import { attachCommand, checkTmux, enter } from '../../platform/tmux-sessions.ts';
import { shellWord } from '../../platform/words.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { commaList, projectToSetUp, repeated, withBySection, withExample, withProject } from '../options.ts';
import { notify, print } from '../output.ts';

interface Flags {
  readonly team?: string;
  readonly agent?: string[];
  readonly args?: string[];
  readonly branch?: string;
  readonly plan?: string;
  readonly bySection?: boolean;
  readonly verify?: string;
  readonly auto?: boolean;
  readonly detach?: boolean;
}

function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

/** Agents cost money, so none is started that the lead has not chosen. */
async function chooseAgents(team: Team): Promise<LineupAgent[]> {
  await checkTmux();
  const offers = offeredLineups(team);
  if (!hasTerminal()) {
    const flags = (agents: LineupAgent[]): string[] =>
      agents.map((agent) => `--agent ${agentText({ ...agent, name: shellWord(agent.name) })}`);
    const lines = offers.map((agents) => `  ${flags(agents).join(' ')}`);
    throw new Failure(`Name the agents. With the clients found here, add one of:\n${lines.join('\n')}`);
  }
  const lines = offers.map((agents, index) => `  ${index + 1}  ${agentsText(agents)}`);
  notify(`With the clients found here, team ${team.team} can be:\n${lines.join('\n')}`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const ended = new Promise<null>((resolve) => terminal.once('close', () => resolve(null)));
  const question = terminal
    .question('Type a number, or your own agents in that form [1]: ')
    .catch(() => null);
  const answer = (await Promise.race([question, ended]))?.trim();
  terminal.close();
  if (answer === undefined) throw new Refusal('No agents were chosen, so nothing was changed.');
  if (!/^\d*$/.test(answer)) return parseAgents(answer);
  const chosen = offers[Number(answer || 1) - 1];
  if (!chosen) throw new Refusal(`There is no choice ${answer}, so nothing was changed.`);
  return chosen;
}

export function define(command: Command): void {
  withExample(
    withBySection(withProject(command)),
    'popcorn up',
    'popcorn up --branch tax-rules --agent ana=claude --agent bo=codex --args "bo=--search"',
    'popcorn up checkout --agent craftsman=claude --agent expert=codex --plan PLAN.md --verify "npm test" --auto',
  )
    .argument('[team]', 'default: the open team, or a new one named after the branch or the project')
    .option(
      '--agent <name=client[:model]>',
      'an agent, on claude, codex, opencode, copilot or gemini; the first drives first',
      commaList,
    )
    .option('--args <name=flags>', "your own flags for that agent's client, kept for restarts", repeated)
    .option('--branch <name>', 'work on this branch, in a worktree of its own')
    .option('--plan <file>', 'add the tasks of a Markdown plan, and seat the first')
    .option('--verify <command>', 'what must pass before the team can close')
    .option('--auto', 'seat each next task, and request retros after the last')
    .option('--detach', 'leave it running in tmux, and return')
    .action(async (named: string | undefined) => {
      const flags = command.optsWithGlobals<Flags>();
      const project = projectToSetUp(command);
      const team = { root: project.root, team: named ?? flags.team ?? defaultTeam(project, flags.branch) };
      const agents = flags.agent?.map(parseAgent) ?? (readLineup(team) ? [] : await chooseAgents(team));
      const request = {
        team: team.team,
        agents,
        args: flags.args,
        branch: flags.branch,
        planFile: flags.plan,
        bySection: flags.bySection,
        verify: flags.verify,
        isAuto: flags.auto,
      };
      const { pane, allowed } = await up(project, request, (line) => print(line));
      print(`Team ${team.team} is up. To see it: ${attachCommand(pane)}`);
      if (!flags.detach && hasTerminal()) await enter(pane, allowed);
    });
}
