import { knownAgent, type Board } from '../../board/board.ts';
import { addressOf } from '../../platform/tmux-pane.ts';
import { locatePane } from '../../platform/tmux.ts';
import { writeBinding } from '../../protocols/presence/panes.ts';

/** From now on, lets popcorn type into `pane` for the agent; or, with null, stops that. */
export async function bindPane(
  root: string,
  board: Board,
  typedAgent: string,
  pane: string | null,
): Promise<string> {
  const { name } = knownAgent(board, typedAgent);
  await writeBinding(
    { root, team: board.files.team },
    name,
    pane === null ? null : addressOf(await locatePane({ pane })),
  );
  return pane === null
    ? `${name} is bound to no pane.`
    : `Nudges for ${name} will be typed into pane ${pane}.`;
}
