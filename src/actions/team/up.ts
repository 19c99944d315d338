import type { Client } from '../../clients/adapters.ts';
import { changedSettings } from '../../clients/settings-file.ts';
import { Refusal } from '../../platform/errors.ts';
import { unique } from '../../platform/lists.ts';
import type { Project } from '../../platform/project.ts';
import { checkTmux } from '../../platform/tmux-sessions.ts';
import type { Pane } from '../../platform/tmux-pane.ts';
import { count } from '../../platform/words.ts';
import { checkName, sameAgent } from '../../protocols/names.ts';
import { checkText } from '../../protocols/pairing/operations/checks.ts';
import { initTeam } from '../../protocols/pairing/operations/init.ts';
import { loadPlan, type Plan } from '../../protocols/pairing/plan.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { setAuto } from '../auto.ts';
import { takeNextStep } from '../next-step.ts';
import { addPlan } from '../plan.ts';
import { setVerification } from '../verify.ts';
import { allowance, installHooks } from './hook-settings.ts';
import { TeamLayout } from './layout.ts';
import { checkInstalled, extendLineup, mergeAgents, readLineup, type LineupAgent } from './lineup.ts';
import { knownSession } from './offers.ts';
import { startMissing, type Tell } from './start-missing.ts';
import { goOn } from './unfinished.ts';

export interface UpRequest {
  readonly team: string;
  /** Besides those that the team was started with before. */
  readonly agents: readonly LineupAgent[];
  readonly planFile?: string;
  readonly verify?: string;
  readonly isAuto?: boolean;
}

/** What has been found in order, before anything is written. */
interface Checked {
  readonly team: Team;
  /** Those that are to run. */
  readonly agents: readonly LineupAgent[];
  /** Those whose settings do not have our entries yet. */
  readonly newClients: readonly Client[];
  readonly plan: Plan | null;
}

export interface StartedTeam {
  /** The console's. */
  readonly pane: Pane;
  /** What a client has just been allowed, which the lead should see even when tmux covers all else. */
  readonly allowed: string | null;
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
  const newClients = unique(agents.map(({ client }) => client)).filter(
    (client) => changedSettings(root, client, true).isChanged,
  );
  if (request.verify !== undefined) checkText(request.verify, 'verification command');
  return {
    team,
    agents,
    newClients,
    plan: request.planFile === undefined ? null : loadPlan(request.planFile),
  };
}

async function addTasks(team: Team, file: string, plan: Plan, tell: Tell): Promise<boolean> {
  const { added, unplaced } = await addPlan(team, plan);
  if (added.length > 0) tell(`Added ${count(added.length, 'task')} from ${file}.`);
  for (const { line, text } of unplaced) tell(`${file}:${line}: left out: ${text}`);
  return added.length > 0;
}

async function setUp({ team, agents, plan }: Checked, request: UpRequest, tell: Tell): Promise<void> {
  // Before any task is seated, so that all that agents are told names the launcher.
  for (const client of unique(agents.map((agent) => agent.client))) {
    const { isChanged, lines } = await installHooks(team.root, client);
    if (isChanged) lines.forEach(tell);
  }
  if (request.verify !== undefined) await setVerification(team, request.verify);
  const hasNewTasks = plan !== null && (await addTasks(team, request.planFile ?? '', plan, tell));
  const tasks = knownSession(team)?.tasks ?? [];
  if (tasks.length === 0) {
    tell('The team has no task yet. Assign one in the console, or run: popcorn up --plan FILE');
  }
  const startsPlan = hasNewTasks || (plan !== null && tasks.every(({ status }) => status === 'open'));
  if (!request.isAuto && !startsPlan) return;
  const step = await (request.isAuto ? setAuto(team, true) : takeNextStep(team));
  if (step?.kind === 'waiting' && step.needsLead && tasks.length > 0) tell(step.reason);
}

/** Sets up whatever the team lacks, and runs it in tmux. Says through `tell` what it does. */
export async function up({ root, checkout }: Project, request: UpRequest, tell: Tell): Promise<StartedTeam> {
  const checked = await check(root, request);
  const { team, agents, newClients } = checked;
  return TeamLayout.with(team, async (layout) => {
    const { isNew } = await initTeam(root, { name: team.team, agents: agents.map(({ name }) => name) });
    if (isNew) tell(`Started team ${team.team} in ${root}.`);
    return goOn('popcorn up', async () => {
      await setUp(checked, request, tell);
      const { folder } = extendLineup(team, { folder: checkout, socket: layout.socket, agents });
      const pane = await startMissing(layout, { ...team, folder }, agents, tell);
      const [allowed = null] = newClients.flatMap((client) => allowance(root, client) ?? []);
      return { pane, allowed };
    });
  });
}
