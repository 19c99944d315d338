import type { Command } from 'commander';
import { bindPane } from '../../actions/team/bind.ts';
import { loadBoard } from '../../board/board.ts';
import { activePlace, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn bind expert %3')
    .argument('<agent>')
    .argument('<pane>', 'a pane ID from tmux list-panes -a, or - to unbind')
    .action(async (agent: string, pane: string) => {
      const place = activePlace(command);
      print(await bindPane(place.root, loadBoard(place), agent, pane === '-' ? null : pane));
    });
}
