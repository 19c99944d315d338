import type { Command } from 'commander';
import { join } from 'node:path';
import { earlierRecommendations } from '../../protocols/pairing/retros.ts';
import { initTeam, type NewTeam } from '../../protocols/pairing/operations/init.ts';
import { sessionCommand } from '../../protocols/pairing/operations/wrapper.ts';
import { activeTeam } from '../../protocols/pairing/teams.ts';
import { teamFolder } from '../../platform/project.ts';
import { commaList, projectToSetUp, withExample, withProject } from '../options.ts';
import { notify, print } from '../output.ts';

export function define(command: Command): void {
  withExample(withProject(command), 'popcorn init checkout --agents craftsman,expert,scout')
    .argument('<team>')
    .option('--mode <mode>', 'the transport: subagent (default) or team')
    .option('--agents <names>', 'agents to put on the bench, separated by commas', commaList)
    .option('--goal <text>', 'what the session is for')
    .action(async (name: string, options: Omit<NewTeam, 'name'>) => {
      const { root, checkout } = projectToSetUp(command);
      const before = activeTeam(root);
      const team = await initTeam(root, { ...options, name, worktree: checkout });
      if (before !== null && before !== activeTeam(root)) {
        notify(`Team ${before} is no longer the active one. Its files are untouched.`);
      }
      const recommendations = earlierRecommendations(root).slice(-20);
      print(
        `${team.isNew ? 'Started' : 'Resumed'} team ${name} in ${team.mode} mode, in ${join(root, teamFolder(name))}`,
        `Agents call ${sessionCommand({ root, team: name })}`,
        ...(recommendations.length > 0
          ? ['', 'Earlier retros recommend:', ...recommendations.map((line) => `  - ${line}`)]
          : []),
        '',
        'Next:',
        '  popcorn up                     all of the following, in tmux',
        '  popcorn hooks install claude   gates, heartbeats and nudges (or: codex)',
        '  popcorn plan FILE              tasks from a Markdown list',
        '  popcorn assign --title "..."   a first task',
        '  popcorn brief AGENT            the prompt that starts an agent',
        '  popcorn                        the console',
      );
    });
}
