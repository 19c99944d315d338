import { findProject } from '../platform/project.ts';
import { listed } from '../platform/words.ts';
import { queueMessage } from '../protocols/messages/operations.ts';
import { LEAD } from '../protocols/names.ts';
import { eventsNamed } from '../protocols/pairing/formats/events.ts';
import { changeTeam, readSession, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import { PAUSED_MARKER } from '../protocols/pairing/paused.ts';
import { isRemoved } from '../protocols/pairing/rules/declared.ts';
import { isFinished, ROLES } from '../protocols/pairing/rules/tasks.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { keepMoving } from './auto.ts';
import { refuseTeammate } from './only-lead.ts';
import { agentPart, projectPanes } from './team/layout.ts';
import { readLineup, type LineupAgent } from './team/lineup.ts';
import { up } from './team/up.ts';

export function pauseTeam(team: Team): Promise<string> {
  refuseTeammate('pauses the team');
  return changeTeam({ ...team, by: LEAD }, {}, (write) => {
    if (write.session.pausedAt !== null) return `Team ${team.team} is paused already.`;
    write.batch.replace(write.path(PAUSED_MARKER), '');
    write.event('pause', {});
    return `Team ${team.team} is paused: its hooks hold each agent before its next tool call, and wake nobody.`;
  });
}

function tell({ batch, session }: TeamWrite, to: string, text: string): void {
  queueMessage(batch, { from: LEAD, to, category: 'NUDGE', text, team: session.team });
}

/** Calls a shutdown off, and gives those who had left because of it. */
function liftShutdown(write: TeamWrite): string[] {
  const { events, tasks, teammates, retrosRequestedAt } = write.session;
  const askedAt = eventsNamed(events, 'shutdown').at(-1)?.at ?? 0;
  write.batch.remove(write.path('.shutdown'));
  const hasWork = tasks.some(({ status }) => !isFinished(status));
  if (hasWork && retrosRequestedAt !== null) write.batch.remove(write.path('.retro-requested'));
  const left = teammates.filter(
    ({ phase, declared }) =>
      phase === 'shutdown' && (declared?.updatedAt ?? 0) >= askedAt && !isRemoved(declared),
  );
  for (const { name, phase } of teammates) {
    const task = tasks.find(
      (each) => each.status === 'in_progress' && ROLES.some((role) => each[role] === name),
    );
    const role = ROLES.find((each) => task?.[each] === name);
    if (left.some((agent) => agent.name === name)) {
      const seat = { role, task_id: task?.id, phase: role === 'driver' ? 'driving' : 'navigating' };
      write.setState(name, { next_action: '', ...(task ? seat : { phase: 'bench' }) });
    } else if (phase === 'shutdown') continue;
    tell(
      write,
      name,
      `The shutdown is called off. ${task ? `Go on with ${task.id}.` : 'Wait for your next task.'}`,
    );
  }
  return left.map(({ name }) => name);
}

function writeResumption(write: TeamWrite): string | null {
  const { pausedAt, isShuttingDown, events, team } = write.session;
  if (pausedAt === null && !isShuttingDown) return null;
  if (pausedAt !== null) {
    write.batch.remove(write.path(PAUSED_MARKER));
    const since = events.findLastIndex(({ name }) => name === 'pause');
    for (const { name, agent } of events.slice(since + 1)) {
      if (name === 'pause_stop' && agent !== null) {
        tell(write, agent, 'The pause is over. Go on from where you were.');
      }
    }
  }
  const back = isShuttingDown ? liftShutdown(write) : [];
  write.event('resume', {});
  const called = isShuttingDown
    ? ` Its shutdown is called off${back.length > 0 ? `, for ${listed(back)} too` : ''}.`
    : '';
  return `Team ${team} goes on.${called}`;
}

/** Starts those of the team's agents whose panes are gone, as after `down` or a restart of the machine. */
async function startAgain(team: Team): Promise<string[]> {
  const lineup = readLineup(team);
  const session = readSession(team);
  if (lineup === null) return [];
  const panes = (await projectPanes(team.root)).filter((pane) => pane.team === team.team && !pane.isDead);
  const isGone = ({ name }: LineupAgent): boolean =>
    session.teammate(name)?.phase !== 'shutdown' && !panes.some(({ part }) => part === agentPart(name));
  if (!lineup.agents.some(isGone)) return [];
  if (lineup.isUnattended) return ['Its agents have ended. The same popcorn run starts them again.'];
  const lines: string[] = [];
  await up(findProject(team.root), { team: team.team, agents: [] }, (line) => lines.push(line));
  return lines;
}

/** Ends a pause, calls a shutdown off, and starts the agents that have ended. Gives what it did. */
export async function resumeTeam(team: Team): Promise<string> {
  refuseTeammate('lets the team go on');
  const said = await changeTeam({ ...team, by: LEAD }, {}, writeResumption);
  await keepMoving(team, { isRetry: true });
  const lines = [...(said === null ? [] : [said]), ...(await startAgain(team))];
  return lines.join('\n') || `Team ${team.team} is not paused.`;
}
