import { knownAgent, loadBoard, type Board } from '../../board/board.ts';
import { checkVersions } from '../../clients/version.ts';
import { Refusal } from '../../platform/errors.ts';
import { checkTmux, emptyPane } from '../../platform/tmux-sessions.ts';
import { isOwnPane } from '../../platform/tmux.ts';
import { shellWord } from '../../platform/words.ts';
import { endSession, readClientSession } from '../../protocols/identity/client-sessions.ts';
import { sameAgent } from '../../protocols/names.ts';
import { lastReviewOf } from '../../protocols/pairing/rules/run.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { announceEnd, RESTARTED } from '../../protocols/presence/ending.ts';
import { installHooks } from './hook-settings.ts';
import { agentPart, TeamLayout } from './layout.ts';
import { checkInstalled, extendLineup, readLineup, type LineupAgent } from './lineup.ts';
import { runsElsewhere, startAgent } from './programs.ts';
import { goOn } from './unfinished.ts';
import type { Place } from '../../files/reading/load.ts';
import { workplaceOf } from './branch.ts';

/** A client that loses its terminal may not get to say that its session has ended. */
export function noteEnded(place: Place, agent: string): void {
  const session = readClientSession(place, agent);
  if (session?.endedAt === null) endSession(place, session);
}

/** A run's last reviewer gets the first agent's client. It stays out of the lineup, which later teams start from. */
export function reviewerIn(team: Team, { session }: Board): LineupAgent | null {
  const name = session && lastReviewOf(session)?.reviewer;
  const [first] = readLineup(team)?.agents ?? [];
  return name && first ? { ...first, name } : null;
}

/** For an agent that the lead started by hand, its hooks have told us the client. */
export function lineupAgent(team: Team, name: string): LineupAgent {
  const known = readLineup(team)?.agents.find((agent) => sameAgent(agent.name, name));
  if (known) return known;
  const last = readClientSession(team, name);
  if (last?.subagentId === null) return { name, client: last.client, model: null };
  throw new Refusal(
    `popcorn has not started ${name}, and cannot restart it. To run it in a pane, use: popcorn up --agent ${shellWord(name)}=CLIENT`,
  );
}

/** Ends the agent's client if it runs, and resumes its conversation; or starts a new one from its brief and handoff. */
export async function restartAgent(team: Team, typed: string, { isFresh = false } = {}): Promise<string> {
  const { root } = team;
  const board = loadBoard(team);
  const { name } = knownAgent(board, typed);
  if (board.session?.isClosed) {
    throw new Refusal(`Team ${team.team} is closed. Start another with popcorn up.`);
  }
  const reviewer = reviewerIn(team, board);
  const agent = reviewer?.name === name ? reviewer : lineupAgent(team, name);
  await checkTmux();
  checkInstalled(agent);
  await checkVersions([agent.client]);
  const folder = await workplaceOf(team);
  return TeamLayout.with({ ...team, folder }, async (layout) => {
    const part = agentPart(name);
    if (!layout.runs(part) && runsElsewhere(team, name)) {
      throw new Refusal(`${name} runs in a terminal that popcorn did not start. Quit it there first.`);
    }
    await installHooks(root, agent.client);
    extendLineup(team, { folder, socket: layout.socket, agents: agent === reviewer ? [] : [agent] });
    const pane = await layout.paneFor(part);
    if (isOwnPane(pane)) {
      throw new Refusal(`This runs in ${name}'s own pane, and would end with it. Run it elsewhere.`);
    }
    // The old client must be gone first, or its last hook would end the resumed session.
    if (layout.runs(part)) {
      announceEnd(team, name, RESTARTED);
      await emptyPane(pane);
    }
    const isResumed = await goOn('popcorn restart', () => {
      noteEnded(team, name);
      return startAgent(pane, { ...team, folder }, agent, isFresh);
    });
    return isResumed
      ? `Resumed ${name}'s conversation in pane ${pane.id}.`
      : `Started ${name} afresh from its brief in pane ${pane.id}${isFresh ? '' : ': it had no conversation to resume'}.`;
  });
}
