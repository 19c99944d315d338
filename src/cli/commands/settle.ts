import { Argument, type Command } from 'commander';
import { settleFiles, settleLines, SETTLEMENTS, type Settlement } from '../../actions/settle.ts';
import { checkCount } from '../../protocols/pairing/operations/checks.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';
import { doubtsAboutObjections } from '../../protocols/pairing/rules/gate.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { teamOf, withExample, withTeam } from '../options.ts';
import { print, printLines } from '../output.ts';

function listDoubts(team: Team): void {
  const doubts = doubtsAboutObjections(readSession(team));
  const has = (wanted: string): boolean => doubts.some(({ code }) => code === wanted);
  printLines([
    doubts.length === 0 ? 'Nothing is in doubt.' : 'These block completion until you settle them:',
    ...doubts.map(({ text }) => `  ${text}`),
    ...(has('ledger_unclear') ? ['Say what a line is: popcorn settle objection|text [LINE...]'] : []),
    ...(has('ledger_unreadable')
      ? ['Restore a file’s permissions, or set it aside: popcorn settle files']
      : []),
  ]);
}

export function define(command: Command): void {
  withExample(
    withTeam(command),
    'popcorn settle            # list what is in doubt',
    'popcorn settle text 14',
    'popcorn settle files',
  )
    .addArgument(
      new Argument('[as]', 'what the lines are, or files to make the records readable again').choices([
        ...SETTLEMENTS,
        'files',
      ]),
    )
    .argument('[lines...]', 'lines of ADVICE.md (default: all that are in doubt)')
    .action(async (as: Settlement | 'files' | undefined, lines: string[]) => {
      const team = teamOf(command);
      if (as === undefined) listDoubts(team);
      else if (as === 'files') printLines(await settleFiles(team));
      else {
        print(
          await settleLines(
            team,
            as,
            lines.map((line) => checkCount(line, 'line')),
          ),
        );
      }
    });
}
