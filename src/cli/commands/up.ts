import type { Command } from 'commander';
import { parseAgent, readLineup } from '../../actions/team/lineup.ts';
import { defaultTeam } from '../../actions/team/offers.ts';
import { up } from '../../actions/team/up.ts';
import { CLIENTS } from '../../clients/adapters.ts';
import { attachCommand, enter } from '../../platform/tmux-sessions.ts';
import { chooseAgents, hasTerminal, withAgents, type AgentFlags } from '../agent-options.ts';
import { projectToSetUp, withBySection, withExample, withProject } from '../options.ts';
import { print } from '../output.ts';

interface Flags extends AgentFlags {
  readonly team?: string;
  readonly branch?: string;
  readonly plan?: string;
  readonly bySection?: boolean;
  readonly verify?: string;
  readonly auto?: boolean;
  readonly detach?: boolean;
}

export function define(command: Command): void {
  withExample(
    withAgents(withBySection(withProject(command)), CLIENTS),
    'popcorn up',
    'popcorn up --branch tax-rules --agent ana=claude --agent bo=codex --args "bo=--search"',
    'popcorn up checkout --agent craftsman=claude --agent expert=codex --plan PLAN.md --verify "npm test" --auto',
  )
    .argument('[team]', 'default: the open team, or a new one named after the branch or the project')
    .option('--branch <name>', 'work on this branch, in a worktree of its own')
    .option('--plan <file>', 'add the tasks of a Markdown plan, and seat the first')
    .option('--verify <command>', 'what must pass before the team can close')
    .option('--auto', 'seat each next task, and request retros after the last')
    .option('--detach', 'leave it running in tmux, and return')
    .action(async (named: string | undefined) => {
      const flags = command.optsWithGlobals<Flags>();
      const project = projectToSetUp(command);
      const wanted = { branch: flags.branch, isNewWork: (flags.agent ?? flags.plan) !== undefined };
      const team = { root: project.root, team: named ?? flags.team ?? defaultTeam(project, wanted) };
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
