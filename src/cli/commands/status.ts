import { Option, type Command } from 'commander';
import { boardAt } from '../../board/board.ts';
import { loadProject } from '../../board/sources.ts';
import { statusJson } from '../../board/status.ts';
import { statusLine } from '../../board/status-line.ts';
import type { Files } from '../../files/reading/files.ts';
import { loadConfig } from '../../platform/config.ts';
import { loadWithCode } from '../../protocols/code/operations/unsaved.ts';
import { needsAscii, toAscii } from '../../console/terminal/ascii.ts';
import { placeToShow, withExample, withTeam } from '../options.ts';
import { print, printJson } from '../output.ts';
import { isWorkDone } from '../../protocols/pairing/rules/needs.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';

export function define(command: Command): void {
  withExample(
    withTeam(command),
    'popcorn status --json',
    `tmux set -g status-right '#(popcorn status --line --dir #{q:pane_current_path})'`,
  )
    .addOption(new Option('--json', 'everything, for scripts').conflicts('line'))
    .option('--line', 'one line, escaped for the tmux status bar')
    .action(async ({ json, line }: { json?: boolean; line?: boolean }) => {
      const place = placeToShow(command);
      const { root, team } = place;
      // The line only counts needs, and an outdated pass is none until the work is done.
      const looksAtCode = !line || (team !== null && isWorkDone(readSession({ root, team })));
      const load = (): Files => loadProject(place, loadConfig().thresholds, { looksAtCode });
      const board = boardAt(await loadWithCode(place, load, { onlyIfDue: true }), Date.now());
      if (json) printJson(statusJson(board));
      else if (line) print(statusLine(board));
      else {
        const { statusLines } = await import('../../console/status-tables.tsx');
        const text = statusLines(board, process.stdout.isTTY ? process.stdout.columns : 120).join('\n');
        print((loadConfig().ascii ?? (process.stdout.isTTY && needsAscii())) ? toAscii(text) : text);
      }
    });
}
