import type { Client } from '../../clients/adapters.ts';
import { changedSettings } from '../../clients/settings-file.ts';
import { checkVersions } from '../../clients/version.ts';
import { Refusal } from '../../platform/errors.ts';
import { unique } from '../../platform/lists.ts';
import type { Project } from '../../platform/project.ts';
import { checkTmux } from '../../platform/tmux-sessions.ts';
import type { Pane } from '../../platform/tmux-pane.ts';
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
import {
  checkInstalled,
  extendLineup,
  mergeAgents,
  readLineup,
  withArgs,
  type LineupAgent,
} from './lineup.ts';
import { knownSession } from './offers.ts';
import { startMissing, type Tell } from './start-missing.ts';
import { goOn } from './unfinished.ts';
import { describeChanges } from '../plan/wording.ts';
import { planWarnings } from '../../protocols/pairing/plan/describe.ts';
import { openBranch, planBranch, workplaceOf } from './branch.ts';
import { settleWorktree } from '../../protocols/pairing/worktree.ts';

export interface UpRequest {
  readonly team: string;
  /** Besides those that the team was started with before. */
  readonly agents: readonly LineupAgent[];
  /** Each as `NAME=FLAGS`. */
  readonly args?: readonly string[];
  /** A branch of its own, which is checked out in a worktree of its own. */
  readonly branch?: string;
  readonly isUnattended?: boolean;
  readonly planFile?: string;
  readonly bySection?: boolean;
  readonly verify?: string;
  readonly isAuto?: boolean;
  /** Called once the team has its tasks, and before any brief is written. */
  readonly beforeAgents?: () => Promise<void>;
}

/** What has been found in order, before anything is written. */
interface Checked {
  readonly team: Team;
  /** Those that are to run. */
  readonly agents: readonly LineupAgent[];
  /** Those whose settings do not have our entries yet. */
  readonly newClients: readonly Client[];
  /** What their clients cannot do. */
  readonly limits: readonly string[];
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

async function check(project: Project, request: UpRequest): Promise<Checked> {
  const { root } = project;
  const team = { root, team: checkName(request.team, 'team name') };
  const named = agentsToRun(team, request.agents);
  if (named.length === 0) {
    throw new Refusal('Name the agents, as in: --agent craftsman=claude --agent expert=codex');
  }
  const agents = withArgs(named, request.args ?? []);
  await checkTmux();
  agents.forEach(checkInstalled);
  const limits = await checkVersions(agents.map(({ client }) => client));
  const newClients = unique(agents.map(({ client }) => client)).filter(
    (client) => changedSettings(root, client, true).isChanged,
  );
  if (request.verify !== undefined) checkText(request.verify, 'verification command');
  if (request.branch !== undefined) await planBranch(project, team.team, request.branch);
  return {
    team,
    agents,
    newClients,
    limits,
    plan:
      request.planFile === undefined ? null : loadPlan(request.planFile, { bySection: request.bySection }),
  };
}

async function addTasks(team: Team, file: string, plan: Plan, tell: Tell): Promise<boolean> {
  const changes = await addPlan(team, plan);
  [...describeChanges(changes, team.team), ...planWarnings(file, changes)].forEach((line) => tell(line));
  return changes.added.length > 0;
}

async function setUp({ team, agents, limits, plan }: Checked, request: UpRequest, tell: Tell): Promise<void> {
  // Before any task is seated, so that all that agents are told names the launcher.
  for (const client of unique(agents.map((agent) => agent.client))) {
    const { isChanged, lines } = await installHooks(team.root, client);
    if (isChanged) lines.forEach(tell);
  }
  for (const limit of limits) tell(limit);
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

function folderFor(project: Project, team: Team, branch: string | undefined): Promise<string> | string {
  if (branch !== undefined) return openBranch(project, team.team, branch);
  return knownSession(team) ? workplaceOf(team, project.checkout) : project.checkout;
}

/** Sets up whatever the team lacks, and runs it in tmux. Says through `tell` what it does. */
export async function up(project: Project, request: UpRequest, tell: Tell): Promise<StartedTeam> {
  const { root } = project;
  const { branch, isUnattended } = request;
  const checked = await check(project, request);
  const { team, agents, newClients } = checked;
  const folder = await folderFor(project, team, branch);
  return TeamLayout.with({ ...team, folder }, async (layout) => {
    const names = agents.map(({ name }) => name);
    const hasOwnBranch = branch !== undefined;
    const { isNew } = await initTeam(root, {
      name: team.team,
      agents: names,
      worktree: folder,
      hasOwnBranch,
    });
    if (isNew) tell(`Started team ${team.team} ${hasOwnBranch ? `on ${branch}, ` : ''}in ${folder}.`);
    return goOn('popcorn up', async () => {
      settleWorktree(team, folder);
      await setUp(checked, request, tell);
      extendLineup(team, { folder, socket: layout.socket, agents, isUnattended });
      await request.beforeAgents?.();
      const pane = await startMissing(layout, { ...team, folder }, agents, tell);
      const [allowed = null] = newClients.flatMap((client) => allowance(root, client) ?? []);
      return { pane, allowed };
    });
  });
}
