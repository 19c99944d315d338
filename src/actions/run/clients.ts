import type { Agent } from '../../board/agents.ts';
import { printable } from '../../platform/sanitize.ts';
import { closePane } from '../../platform/tmux-sessions.ts';
import type { PaneAddress } from '../../platform/tmux-pane.ts';
import { tmux } from '../../platform/tmux.ts';
import { excerpt, linesOf } from '../../platform/words.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { announceEnd } from '../../protocols/presence/ending.ts';
import { writeBinding } from '../../protocols/presence/panes.ts';
import { answerPrompt, showPrompt } from '../answer-prompt.ts';
import { agentPart, projectPanes, withPanesOf, type TeamPane } from '../team/layout.ts';
import { noteEnded, restartAgent } from '../team/restart.ts';
import { checkSafeToType, happensSoon, typeLine } from '../typing.ts';
import type { Remedy } from './recovery.ts';

// What a run does to its agents' panes.

const RETRY = 'popcorn: your last turn ended on an error. Go on from where you were.';
const DENIED =
  'popcorn: your last call did not run: your client asked for an approval, and nobody is here to give one. Go on another way, such as a simpler command or your file tools, or flag it.';

/** It waits for a `down` that is under way, or an agent that is being ended would be restarted. */
function panesOf({ root, team }: Team): Promise<TeamPane[]> {
  return withPanesOf(root, async () => (await projectPanes(root)).filter((pane) => pane.team === team));
}

async function paneOf(team: Team, agent: string): Promise<TeamPane | undefined> {
  return (await panesOf(team)).find(({ part }) => part === agentPart(agent));
}

export async function isUp(team: Team): Promise<boolean> {
  return (await panesOf(team)).length > 0;
}

export async function isAttachedTo(team: Team): Promise<boolean> {
  const [pane] = await panesOf(team);
  return pane !== undefined && (await tmux(pane.socket, [['list-clients', '-t', pane.session]])) !== '';
}

/** Why a client has ended, or what it asks. */
export async function endOfScreen(team: Team, agent: string): Promise<string> {
  const pane = await paneOf(team, agent);
  const screen = pane
    ? await tmux(pane.socket, [['capture-pane', '-p', '-J', '-S', '-20', '-t', pane.id]])
    : '';
  const lines = linesOf(printable(screen)).filter(
    (line) => /\w/.test(line) && !line.startsWith('Pane is dead'),
  );
  return excerpt(lines.slice(-6).join('\n'), 600);
}

async function deny(team: Team, agent: string, pane: PaneAddress): Promise<void> {
  await answerPrompt(team, await showPrompt(team, agent), 'deny');
  // Its transcript tells of the denial before its screen is back at the prompt.
  const isReady = (): Promise<boolean> =>
    checkSafeToType(pane).then(
      () => true,
      () => false,
    );
  await happensSoon(isReady);
}

/** A client may show a menu after an error. One that does not take the line is restarted, which costs no more requests. */
export async function applyRemedy(
  team: Team,
  agent: Agent,
  action: Remedy['action'],
  line = action === 'deny' ? DENIED : RETRY,
): Promise<void> {
  const pane = action === 'retry' || action === 'deny' ? await paneOf(team, agent.name) : undefined;
  const send = async ({ id, socket }: TeamPane): Promise<boolean> => {
    const address = { pane: id, socket };
    if (action === 'deny') await deny(team, agent.name, address);
    await typeLine(address, line);
    return true;
  };
  const isTaken = pane && (await send(pane).catch(() => false));
  if (!isTaken) await restartAgent(team, agent.name, { isFresh: action === 'afresh' });
}

export async function endReviewer(team: Team, agent: string): Promise<void> {
  announceEnd(team, agent, 'it has given its verdict');
  const pane = await paneOf(team, agent);
  if (pane) await closePane(pane);
  noteEnded(team, agent);
  await writeBinding(team, agent, null);
}
