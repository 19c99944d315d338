import { CLIENT_TITLES } from '../../clients/client.ts';
import { changedSettings } from '../../clients/settings-file.ts';
import { Refusal } from '../../platform/errors.ts';
import { isFolder } from '../../platform/folders.ts';
import { unique } from '../../platform/lists.ts';
import type { Project } from '../../platform/project.ts';
import { checkTmux } from '../../platform/tmux-sessions.ts';
import type { Pane } from '../../platform/tmux.ts';
import { count, listed } from '../../platform/words.ts';
import { checkName } from '../../protocols/names.ts';
import { checkText } from '../../protocols/pairing/operations/checks.ts';
import { initTeam } from '../../protocols/pairing/operations/init.ts';
import { loadPlan, type Plan } from '../../protocols/pairing/plan.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { setAuto } from '../auto.ts';
import { takeNextStep } from '../next-step.ts';
import { addPlan } from '../plan.ts';
import { setVerification } from '../verify.ts';
import { installHooks } from './hook-settings.ts';
import { agentPart, CONSOLE, RECORDER, TeamLayout } from './layout.ts';
import { checkInstalled, mergeAgents, readLineup, writeLineup, type LineupAgent } from './lineup.ts';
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

async function addTasks(team: Team, file: string, plan: Plan, tell: Tell): Promise<boolean> {
  const { added, unplaced } = await addPlan(team, plan);
  if (added.length > 0) tell(`Added ${count(added.length, 'task')} from ${file}.`);
  for (const { line, text } of unplaced) tell(`${file}:${line}: left out: ${text}`);
  return added.length > 0;
}

async function setUp(team: Team, request: UpRequest, plan: Plan | null, tell: Tell): Promise<void> {
  const { root } = team;
  const { isNew } = await initTeam(root, { name: team.team, agents: request.agents.map(({ name }) => name) });
  if (isNew) tell(`Started team ${team.team} in ${root}.`);
  // Before any task is seated, so that all that agents are told names the launcher.
  for (const client of unique(request.agents.map((agent) => agent.client))) {
    const { isChanged, lines } = await installHooks(root, client);
    if (isChanged) lines.forEach(tell);
  }
  if (request.verify !== undefined) await setVerification(team, request.verify);
  const hasNewTasks = plan !== null && (await addTasks(team, request.planFile ?? '', plan, tell));
  const step = request.isAuto ? await setAuto(team, true) : hasNewTasks ? await takeNextStep(team) : null;
  if (step?.kind === 'waiting' && step.needsLead) tell(step.reason);
}

/** Starts whatever does not run, and gives the console's pane. */
async function startMissing(
  layout: TeamLayout,
  place: Workplace,
  agents: readonly LineupAgent[],
  tell: Tell,
): Promise<Pane> {
  const consolePane = await layout.paneFor(CONSOLE);
  if (!layout.runs(CONSOLE)) await startConsole(consolePane, place);
  if (!layout.runs(RECORDER))
    tell(`Recording to ${await startRecorder(await layout.paneFor(RECORDER), place)}`);
  const started: LineupAgent[] = [];
  for (const agent of agents) {
    const { name, client } = agent;
    if (layout.runs(agentPart(name))) {
      tell(`${name} is running already.`);
    } else if (runsElsewhere(place.root, name)) {
      tell(`${name} is running already, in a terminal that popcorn did not start.`);
    } else {
      const pane = await layout.paneFor(agentPart(name));
      const isResumed = await startAgent(pane, place, agent);
      tell(`${isResumed ? 'Resumed' : 'Started'} ${name} on ${CLIENT_TITLES[client]}, in pane ${pane.id}.`);
      if (!isResumed) started.push(agent);
    }
  }
  if (started.length > 0) {
    const names = listed(started.map(({ name }) => name));
    tell(
      `A client that asks whether you trust this folder or its hooks waits for you: look at the panes of ${names}.`,
    );
  }
  return consolePane;
}

/**
 * Sets up whatever the team lacks, and runs it in tmux. All that can be refused is checked before anything is
 * written. Says through `tell` what it does, and gives the console's pane.
 */
export async function up({ root, checkout }: Project, request: UpRequest, tell: Tell): Promise<Pane> {
  const team = { root, team: checkName(request.team, 'team name') };
  const known = readLineup(team);
  const agents = mergeAgents(known?.agents ?? [], request.agents);
  if (agents.length === 0)
    throw new Refusal('Name the agents, as in: --agent craftsman=claude --agent expert=codex');
  await checkTmux();
  agents.forEach(checkInstalled);
  for (const { client } of agents) changedSettings(root, client, true);
  const plan = request.planFile === undefined ? null : loadPlan(request.planFile);
  if (request.verify !== undefined) checkText(request.verify, 'verification command');

  const layout = await TeamLayout.open(team);
  // Conversations are resumed where they were held.
  const folder = known && isFolder(known.folder) ? known.folder : checkout;
  try {
    await setUp(team, { ...request, agents }, plan, tell);
    writeLineup(root, { team: team.team, folder, socket: layout.socket, agents });
    return await startMissing(layout, { ...team, folder }, agents, tell);
  } finally {
    await layout.closeUnused();
  }
}
