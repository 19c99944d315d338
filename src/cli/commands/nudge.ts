import { Option, type Command } from 'commander';
import { nudge, nudgeAll } from '../../actions/nudge.ts';
import { loadBoard } from '../../board/board.ts';
import { speakingAgent } from '../../clients/speaker.ts';
import { loadConfig } from '../../platform/config.ts';
import { Failure } from '../../platform/errors.ts';
import { agentName, isTeammate, LEAD } from '../../protocols/names.ts';
import { activePlace, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

interface Options {
  readonly all?: boolean;
  readonly pane?: string;
  readonly teamInbox?: boolean;
}

export function define(command: Command): void {
  withExample(
    withTeam(command),
    'popcorn nudge expert "Settle OBJ-2-02 first"',
    'popcorn nudge --all "Commit your work"',
  )
    .argument('<agent>', 'left out with --all')
    .argument('[text...]')
    .addOption(new Option('--all', 'nudge every agent').conflicts('pane'))
    .option('--pane <id>', 'also type it into this tmux pane; when that is unsafe, nothing is queued')
    .option('--team-inbox', "also write it to the agent's inbox in Claude Code's Agent Teams")
    .action(async (first: string, words: string[], { all, pane, teamInbox }: Options) => {
      if (!all && words.length === 0) {
        throw new Failure('nudge needs an agent and a text, or --all and a text.');
      }
      const place = activePlace(command);
      const board = loadBoard(place);
      const speaker = speakingAgent(place.root);
      const request = {
        from: isTeammate(speaker) ? speaker : LEAD,
        toTeamInbox: teamInbox ?? loadConfig().agentTeams.writeInbox,
      };
      print(
        all
          ? await nudgeAll(place.root, board, { ...request, text: [first, ...words].join(' ') })
          : await nudge(place.root, board, {
              ...request,
              agent: agentName(first),
              text: words.join(' '),
              pane,
            }),
      );
    });
}
