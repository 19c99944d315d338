import { knownAgent, loadBoard } from '../../board/board.ts';
import { Refusal } from '../../platform/errors.ts';
import { closePane } from '../../platform/tmux-sessions.ts';
import { isOwnPane } from '../../platform/tmux.ts';
import { queueMessage } from '../../protocols/messages/operations.ts';
import { LEAD, sameAgent } from '../../protocols/names.ts';
import { leaveTask } from '../../protocols/pairing/operations/seats.ts';
import { changeTeam, NO_WORK, type TeamWrite } from '../../protocols/pairing/operations/team-write.ts';
import { REMOVED } from '../../protocols/pairing/rules/declared.ts';
import { isFinished, ROLES } from '../../protocols/pairing/rules/tasks.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { writeBinding } from '../../protocols/presence/panes.ts';
import { writeAssignment } from '../assign.ts';
import { describeAssignment, planAssignment } from '../assignment.ts';
import { handOverRequest, successorsTo } from '../hand-over.ts';
import { refuseTeammate } from '../only-lead.ts';
import { runningTeam } from './down.ts';
import { agentPart, withPanesOf } from './layout.ts';
import { noteEnded } from './restart.ts';

/** Gives each of the agent's seats to one who can work and is not in that pair, or else leaves it empty. */
function leaveSeats(write: TeamWrite, agent: string, successors: (task: string) => string[]): string[] {
  const { session } = write;
  return session.tasks.flatMap((task) => {
    const role = ROLES.find((each) => sameAgent(task[each], agent));
    if (!role || isFinished(task.status)) return [];
    const handOver = successors(task.id)
      .filter(
        (name) => role !== 'advisor' && !sameAgent(name, task.driver) && !sameAgent(name, task.navigator),
      )
      .map((name) => planAssignment(session, handOverRequest(session, { agent, task: task.id, role }, name)))
      .find(({ refusal }) => refusal === null);
    if (handOver) writeAssignment(write, handOver);
    else leaveTask(write, task.id, agent);
    if (role === 'advisor') return [];
    return handOver
      ? describeAssignment(handOver)
      : `${task.id} has no ${role} now. Add an agent with: popcorn up --agent NAME=CLIENT`;
  });
}

/** Ends the agent's pane, and takes it off the team. What it wrote stays, its open advice too. */
export async function removeAgent(team: Team, typed: string, { isForced = false } = {}): Promise<string> {
  refuseTeammate('removes an agent');
  const board = loadBoard(team);
  const { name } = knownAgent(board, typed);
  if (!board.session?.teammate(name)) throw new Refusal(`${name} is not in team ${team.team}.`);
  const running = await runningTeam(team);
  const pane = running?.panes.find(({ part }) => part === agentPart(name));
  if (pane && isOwnPane(pane)) {
    throw new Refusal(`This runs in ${name}'s own pane, and would end with it. Run it elsewhere.`);
  }
  if (running?.busy.includes(name) && !isForced) {
    throw new Refusal(`${name} is in the middle of a turn. Wait, or cut that off with --force.`);
  }
  const canWork = (other: string): boolean =>
    !['failed', 'exited'].includes(knownAgent(board, other).state ?? '');
  const successors = (task: string): string[] =>
    successorsTo(board, { agent: name, task, role: 'driver' }).filter(canWork);
  // The pane goes first, or its agent could still write itself back in.
  if (pane) {
    await withPanesOf(team.root, () => closePane(pane));
    noteEnded(team, name);
    await writeBinding(team, name, null);
  }
  const seats = await changeTeam({ ...team, by: LEAD }, { changesSeats: true }, (write) => {
    const said = leaveSeats(write, name, successors);
    write.setState(name, { phase: 'shutdown', ...NO_WORK, next_action: REMOVED });
    write.event('agent_remove', { agent: name });
    const text = 'I have taken you off the team. Stop now, and change nothing more.';
    if (!pane) {
      queueMessage(write.batch, { from: LEAD, to: name, category: 'SHUTDOWN', text, team: team.team });
    }
    return said;
  });
  return [`${name} is off team ${team.team}${pane ? ', and its pane is closed' : ''}.`, ...seats].join(' ');
}
