import { findAgent, loadBoard, type Board } from '../../board/board.ts';
import { readScreen } from '../../clients/screen.ts';
import { Refusal } from '../../platform/errors.ts';
import { closePane } from '../../platform/tmux-sessions.ts';
import { addressOf } from '../../platform/tmux-pane.ts';
import { capturePane, isOwnPane, tmux } from '../../platform/tmux.ts';
import { listed, shellWord } from '../../platform/words.ts';
import { announceEnd, TAKEN_DOWN } from '../../protocols/presence/ending.ts';
import { writeBinding } from '../../protocols/presence/panes.ts';
import { agentPart, projectPanes, withPanesOf, type TeamPane } from './layout.ts';
import { leftBehind } from './left-behind.ts';
import { readLineup } from './lineup.ts';
import { noteEnded, reviewerIn } from './restart.ts';
import { goOn } from './unfinished.ts';
import { isPresent, unique } from '../../platform/lists.ts';
import type { Project } from '../../platform/project.ts';
import { isClosed, type Team } from '../../protocols/pairing/teams.ts';
import { teamMeant } from '../../protocols/pairing/which-team.ts';
import { worktreeOf } from '../../protocols/pairing/worktree.ts';
import { isSeparate } from '../../files/home.ts';

export const NOTHING_IS_UP = 'No team is up in this project.';

/** What `up` has running in a project. */
export interface RunningTeam {
  readonly team: string;
  readonly panes: readonly TeamPane[];
  readonly agents: readonly string[];
  /** Those in the middle of a turn. */
  readonly busy: readonly string[];
}

/** The screen speaks too, for a client whose hooks have not been trusted. */
async function isBusy(board: Board, name: string, pane: TeamPane): Promise<boolean> {
  if (pane.isDead) return false;
  const shot = await capturePane(addressOf(pane)).catch(() => null);
  if (shot === null) return false;
  const screen = readScreen(shot);
  if (screen.isWorking || screen.dialog === 'permission') return true;
  const state = findAgent(board, name)?.state;
  return (state === 'working' || state === 'asking') && !screen.isInterrupted && screen.failure === null;
}

/** The team that `down` means when none is named: the one that is up in this worktree, else the one that any command means. */
export async function teamToEnd(project: Project): Promise<Team | null> {
  const { root, checkout } = project;
  const up = unique((await projectPanes(root)).map(({ team }) => team));
  if (up.length === 0) return null;
  const here = up.find((team) => worktreeOf({ root, team }) === checkout);
  // A closed team keeps its panes, and no other command means it.
  const team = here ?? teamMeant(project) ?? (up.length === 1 ? up[0] : undefined);
  if (team !== undefined && up.includes(team)) return { root, team };
  throw new Refusal(`No team is up in this worktree. End ${listed(up, 'or')} with: popcorn down --team NAME`);
}

export async function runningTeam({ root, team }: Team): Promise<RunningTeam | null> {
  const panes = (await projectPanes(root)).filter((pane) => pane.team === team);
  if (panes.length === 0) return null;
  const board = loadBoard({ root, team });
  const lineup = [...(readLineup({ root, team })?.agents ?? []), reviewerIn({ root, team }, board)];
  const seated = lineup
    .filter(isPresent)
    .flatMap(({ name }) =>
      panes.filter(({ part }) => part === agentPart(name)).map((pane) => ({ name, pane })),
    );
  const areBusy = await Promise.all(seated.map(({ name, pane }) => isBusy(board, name, pane)));
  const agents = seated.map(({ name }) => name);
  return { team, panes, agents, busy: agents.filter((_, index) => areBusy[index]) };
}

export function busyText({ busy }: RunningTeam): string {
  return `${listed(busy)} ${busy.length > 1 ? 'are' : 'is'} in the middle of a turn`;
}

async function closeAllButOwn(root: string, { team, panes, agents }: RunningTeam): Promise<void> {
  const others = panes.filter((pane) => !isOwnPane(pane));
  const isAgent = ({ part }: TeamPane): boolean => agents.some((name) => agentPart(name) === part);
  const running = agents.filter((name) =>
    others.some(({ part, isDead }) => part === agentPart(name) && !isDead),
  );
  for (const name of running) announceEnd({ root, team }, name, TAKEN_DOWN);
  // The agents go first, so that the recording has their end.
  await Promise.all(others.filter(isAgent).map(closePane));
  for (const name of agents) {
    noteEnded({ root, team }, name);
    await writeBinding({ root, team }, name, null);
  }
  await Promise.all(others.filter((pane) => !isAgent(pane)).map(closePane));
}

/** Ends the panes that `up` started for the team, and no others. Its files and conversations stay. */
export async function down(team: Team, { isForced = false, keepsOwnPane = false } = {}): Promise<string> {
  const { root } = team;
  const running = await runningTeam(team);
  if (running === null) return `Team ${team.team} is not up.`;
  if (running.busy.length > 0 && !isForced) {
    throw new Refusal(`${busyText(running)}. Wait, or cut that off with: popcorn down --force`);
  }
  await withPanesOf(root, () => goOn('popcorn down', () => closeAllButOwn(root, running)));
  for (const { socket, id } of keepsOwnPane ? [] : running.panes.filter(isOwnPane)) {
    await tmux(socket, [['kill-pane', '-t', id]]);
  }
  const resumption = isClosed(team)
    ? ''
    : ` popcorn up${isSeparate(team) ? ` ${shellWord(team.team)}` : ''} resumes it.`;
  const left = leftBehind(team).slice(0, 10);
  const rest = left.length > 0 ? `\nIts agents started these, which still run: ${listed(left)}.` : '';
  return `Team ${team.team} is down.${resumption}${rest}`;
}
