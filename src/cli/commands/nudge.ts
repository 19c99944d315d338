import type { Command } from 'commander';
import { nudge } from '../../actions/nudge.ts';
import { loadBoard } from '../../board/board.ts';
import { agentName } from '../../protocols/names.ts';
import { loadConfig } from '../../platform/config.ts';
import { activePlace, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn nudge expert "Settle OBJ-2-02 first"')
    .argument('<agent>')
    .argument('<text...>')
    .option('--pane <id>', 'also type it into this tmux pane; when that is unsafe, nothing is queued')
    .option('--team-inbox', "also write it to the agent's inbox in Claude Code's Agent Teams")
    .action(
      async (agent: string, words: string[], { pane, teamInbox }: { pane?: string; teamInbox?: boolean }) => {
        const place = activePlace(command);
        const toTeamInbox = teamInbox ?? loadConfig().agentTeams.writeInbox;
        print(
          await nudge(place.root, loadBoard(place), {
            agent: agentName(agent),
            text: words.join(' '),
            pane,
            toTeamInbox,
          }),
        );
      },
    );
}
