import { CLIENT_TITLES } from '../../clients/client.ts';
import { changedSettings } from '../../clients/settings-file.ts';
import { Refusal } from '../../platform/errors.ts';
import { unique } from '../../platform/lists.ts';
import type { Project } from '../../platform/project.ts';
import { checkTmux } from '../../platform/tmux-sessions.ts';
import { addressOf, type Pane } from '../../platform/tmux-pane.ts';
import { count, listed, shellWord } from '../../platform/words.ts';
import { agentKey, checkName, sameAgent } from '../../protocols/names.ts';
import { checkText } from '../../protocols/pairing/operations/checks.ts';
import { initTeam } from '../../protocols/pairing/operations/init.ts';
import { loadPlan, type Plan } from '../../protocols/pairing/plan.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { readBindings, writeBinding } from '../../protocols/presence/panes.ts';
import { setAuto } from '../auto.ts';
import { takeNextStep } from '../next-step.ts';
import { addPlan } from '../plan.ts';
import { setVerification } from '../verify.ts';
import { installHooks } from './hook-settings.ts';
import { agentPart, CONSOLE, RECORDER, TeamLayout } from './layout.ts';
import {
  agentText,
  checkInstalled,
  extendLineup,
  mergeAgents,
  readLineup,
  type LineupAgent,
} from './lineup.ts';
import { knownSession } from './offers.ts';
import { runsElsewhere, startAgent, startConsole, startRecorder, type Workplace } from './programs.ts';

export interface UpRequest {
  readonly team: string;
  /** Besides those that the team was started with before. */
  readonly agents: readonly LineupAgent[];
  readonly planFile?: string;
  readonly verify?: string;
  readonly isAuto?: boolean;
}

type Tell = (line: string) => void;

/** What has been found in order, before anything is written. */
interface Checked {
  readonly team: Team;
  /** Those that are to run. */
  readonly agents: readonly LineupAgent[];
  readonly plan: Plan | null;
}

/** The lineup with the agents that are named now. One that has shut down comes back only by its name. */
function agentsToRun(team: Team, named: readonly LineupAgent[]): LineupAgent[] {
  const session = knownSession(team);
  if (session?.isClosed) throw new Refusal(`Team ${team.team} is closed. Give a new team another name.`);
  const isWanted = ({ name }: LineupAgent): boolean =>
    session?.teammate(name)?.phase !== 'shutdown' || named.some((agent) => sameAgent(agent.name, name));
  return mergeAgents(readLineup(team)?.agents ?? [], named).filter(isWanted);
}

async function check(root: string, request: UpRequest): Promise<Checked> {
  const team = { root, team: checkName(request.team, 'team name') };
  const agents = agentsToRun(team, request.agents);
  if (agents.length === 0) {
    throw new Refusal('Name the agents, as in: --agent craftsman=claude --agent expert=codex');
  }
  await checkTmux();
  agents.forEach(checkInstalled);
  for (const { client } of agents) changedSettings(root, client, true);
  if (request.verify !== undefined) checkText(request.verify, 'verification command');
  return { team, agents, plan: request.planFile === undefined ? null : loadPlan(request.planFile) };
}

async function addTasks(team: Team, file: string, plan: Plan, tell: Tell): Promise<boolean> {
  const { added, unplaced } = await addPlan(team, plan);
  if (added.length > 0) tell(`Added ${count(added.length, 'task')} from ${file}.`);
  for (const { line, text } of unplaced) tell(`${file}:${line}: left out: ${text}`);
  return added.length > 0;
}

async function setUp({ team, agents, plan }: Checked, request: UpRequest, tell: Tell): Promise<void> {
  const { root } = team;
  const { isNew } = await initTeam(root, { name: team.team, agents: agents.map(({ name }) => name) });
  if (isNew) tell(`Started team ${team.team} in ${root}.`);
  // Before any task is seated, so that all that agents are told names the launcher.
  for (const client of unique(agents.map((agent) => agent.client))) {
    const { isChanged, lines } = await installHooks(root, client);
    if (isChanged) lines.forEach(tell);
  }
  if (request.verify !== undefined) await setVerification(team, request.verify);
  const hasNewTasks = plan !== null && (await addTasks(team, request.planFile ?? '', plan, tell));
  if (!request.isAuto && !hasNewTasks) {
    if (isNew) tell('It has no task yet. Assign one in the console, or run: popcorn up --plan FILE');
    return;
  }
  const step = await (request.isAuto ? setAuto(team, true) : takeNextStep(team));
  if (step?.kind === 'waiting' && step.needsLead) tell(step.reason);
}

/** Binds the agent to its pane if it has none, and says how it stands. */
async function keepRunning(root: string, agent: LineupAgent, pane: Pane): Promise<string> {
  const { name, client, model } = agent;
  const binding = readBindings(root)[agentKey(name)];
  if (!binding) await writeBinding(root, name, addressOf(pane));
  const launch = binding?.launch ?? agent;
  return launch.client === client && launch.model === model
    ? `${name} is running already.`
    : `${name} is running already. To make it ${agentText(agent)}, run: popcorn restart ${shellWord(name)}`;
}

/** Starts those that do not run. */
async function startAgents(
  layout: TeamLayout,
  place: Workplace,
  agents: readonly LineupAgent[],
  tell: Tell,
): Promise<void> {
  const fresh: string[] = [];
  for (const agent of agents) {
    const { name, client } = agent;
    if (layout.runs(agentPart(name))) {
      tell(await keepRunning(place.root, agent, await layout.paneFor(agentPart(name))));
    } else if (runsElsewhere(place.root, name)) {
      tell(`${name} is running already, in a terminal that popcorn did not start.`);
    } else {
      const pane = await layout.paneFor(agentPart(name));
      const isResumed = await startAgent(pane, place, agent);
      tell(`${isResumed ? 'Resumed' : 'Started'} ${name} on ${CLIENT_TITLES[client]}, in pane ${pane.id}.`);
      if (!isResumed) fresh.push(name);
    }
  }
  if (fresh.length > 0) {
    tell(
      `If a client asks whether you trust this folder or its hooks, answer in the pane of ${listed(fresh, 'or')}.`,
    );
  }
}

/**
 * Sets up whatever the team lacks, and runs it in tmux. Says through `tell` what it does, and gives
 * the console's pane.
 */
export async function up({ root, checkout }: Project, request: UpRequest, tell: Tell): Promise<Pane> {
  const checked = await check(root, request);
  const { team, agents } = checked;
  return TeamLayout.with(team, async (layout) => {
    await setUp(checked, request, tell);
    const { folder } = extendLineup(team, { folder: checkout, socket: layout.socket, agents });
    const place = { ...team, folder };
    const consolePane = await layout.paneFor(CONSOLE);
    if (!layout.runs(CONSOLE)) await startConsole(consolePane, place);
    if (!layout.runs(RECORDER)) {
      tell(`Recording to ${await startRecorder(await layout.paneFor(RECORDER), place)}`);
    }
    await startAgents(layout, place, agents, tell);
    return consolePane;
  });
}
