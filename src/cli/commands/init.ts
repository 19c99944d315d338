import type { Command } from 'commander';
import { earlierRecommendations, initTeam } from '../../protocols/pairing/operations/init.ts';
import { activeTeam } from '../../protocols/pairing/teams.ts';
import { teamFolder } from '../../platform/project.ts';
import { shellWord } from '../../platform/words.ts';
import { commaList, projectOf, withExample, withProject } from '../options.ts';
import { notify, print } from '../output.ts';

export function define(command: Command): void {
  withExample(withProject(command), 'popcorn init checkout --agents craftsman,expert,scout')
    .argument('<team>')
    .option('--mode <mode>', 'the transport: subagent (default) or team')
    .option('--agents <names>', 'agents to put on the bench, separated by commas', commaList)
    .action(async (name: string, { mode, agents }: { mode?: string; agents?: string[] }) => {
      const { root } = projectOf(command);
      const before = activeTeam(root);
      const team = await initTeam(root, { name, mode, agents });
      if (before !== null && before !== name) {
        notify(`Team ${before} is no longer the active one. Its files are untouched.`);
      }
      const recommendations = earlierRecommendations(root).slice(-20);
      print(
        `${team.isNew ? 'Started' : 'Resumed'} team ${name} in ${team.mode} mode. Agents call ${shellWord(`${teamFolder(name)}/session`)}`,
        ...(recommendations.length > 0
          ? ['', 'Earlier retros recommend:', ...recommendations.map((line) => `  - ${line}`)]
          : []),
        '',
        'Next:',
        '  popcorn hooks install claude   gates, heartbeats and nudges (or: codex)',
        '  popcorn assign --title "..."   a first task',
        '  popcorn brief AGENT            the prompt that starts an agent',
        '  popcorn                        the console',
      );
    });
}
