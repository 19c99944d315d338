import { InvalidArgumentError, Option, type Command } from 'commander';
import { claimRun, earlierRun, needsStart, type RunRequest } from '../../actions/run/claim.ts';
import { failed, readRun, type Ending, type Run } from '../../actions/run/record.ts';
import { SANDBOXED_CLIENTS } from '../../actions/run/preflight.ts';
import { resultLines, resultOf } from '../../actions/run/result.ts';
import { startRun } from '../../actions/run/start.ts';
import {
  mergeAgents,
  parseAgent,
  readLineup,
  readLineups,
  withArgs,
  type LineupAgent,
} from '../../actions/team/lineup.ts';
import { messageOf, Refusal } from '../../platform/errors.ts';
import { processName } from '../../platform/processes.ts';
import type { Project } from '../../platform/project.ts';
import { printableJson } from '../../platform/sanitize.ts';
import { excerpt, shellWord } from '../../platform/words.ts';
import { loadPlan } from '../../protocols/pairing/plan.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { chooseAgents, withAgents, type AgentFlags } from '../agent-options.ts';
import { projectToSetUp, withBySection, withExample, withProject } from '../options.ts';
import { notify, print, printLines } from '../output.ts';
import { parseLength } from '../since.ts';
import { untilSignal } from '../signals.ts';
import { watchRun } from '../watch-run.ts';

interface Flags extends AgentFlags {
  readonly team?: string;
  readonly verify?: string;
  readonly setup?: string;
  readonly timeout?: number;
  readonly maxTokens?: number;
  readonly lastReview: boolean;
  readonly bySection?: boolean;
  readonly json?: boolean;
  readonly supervise?: boolean;
}

const EXIT_CODES = { done: 0, failed: 1, needs_you: 3 };
/** As after Ctrl-C: nothing is known of how the run ends. */
const LEFT_EARLY = 130;

function length(typed: string): number {
  const value = parseLength(typed.trim());
  if (value > 0) return value;
  throw new InvalidArgumentError('Give a length of time, such as 90s, 45m or 1h30m.');
}

function tokens(typed: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([km])?$/.exec(typed.trim().toLowerCase()) ?? [];
  const value = Math.round(Number(amount) * 1000 ** (unit === 'm' ? 2 : unit.length));
  if (value > 0) return value;
  throw new InvalidArgumentError('Give a number above 0, such as 500000, 500k or 5m.');
}

async function supervise(team: Team): Promise<never> {
  const run = readRun(team);
  if (run === null) throw new Refusal(`Team ${excerpt(team.team)} has no run.`);
  const stop = new AbortController();
  void untilSignal().then(() => stop.abort());
  const { carryOut } = await import('../../actions/run/carry-out.ts');
  await carryOut(team, { ...run, process: processName() }, stop.signal);
  process.exit();
}

/** Those that are named join a run's own. A new run without any gets the project's last. */
async function agentsFor(team: Team, { agent, args = [] }: Flags): Promise<LineupAgent[]> {
  const earlier = readLineup(team) ?? (agent ? undefined : readLineups(team.root)[0]);
  const agents = mergeAgents(earlier?.agents ?? [], agent?.map(parseAgent) ?? []);
  if (agents.length > 0) return withArgs(agents, args);
  const chosen = await chooseAgents(team).catch((error: unknown) => {
    throw new Refusal(messageOf(error));
  });
  return withArgs(chosen, args);
}

async function runFor(
  project: Project,
  planFile: string,
  flags: Flags,
  interruption: AbortSignal,
): Promise<{ run: Run; isOurs: boolean }> {
  const { root } = project;
  const { bySection = false, setup, verify, timeout = null, maxTokens = null, lastReview } = flags;
  const plan = loadPlan(planFile, { bySection });
  const known = await earlierRun(root, plan, flags.team);
  if (known && !needsStart(known)) return { run: known, isOurs: false };
  const agents = await agentsFor({ root, team: known?.team ?? '' }, flags);
  const request: RunRequest = {
    planFile,
    bySection,
    agents,
    setup,
    verify,
    timeout,
    maxTokens,
    hasLastReview: lastReview,
  };
  const run = await claimRun(root, plan, flags.team, request);
  const isOurs = run.process === processName();
  if (isOurs) await startRun(project, run, request, { tell: notify, interruption });
  return { run, isOurs };
}

function report(team: Team, ending: Ending, { json }: Flags): never {
  const result = resultOf(team, ending);
  printLines(json ? [printableJson(result)] : ['', ...resultLines(result)]);
  process.exit(EXIT_CODES[ending.outcome]);
}

async function run(project: Project, planFile: string, flags: Flags): Promise<never> {
  // However this process ends early, a script must not take that for success.
  process.exitCode = 1;
  const [stop, hangUp] = [new AbortController(), new AbortController()];
  process.on('SIGHUP', () => hangUp.abort());
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());

  const started = await runFor(project, planFile, flags, stop.signal).catch((error: unknown) => {
    const nothing = { team: null, branch: null, review: null, flags: [], tokens: null };
    if (flags.json) print(printableJson({ ...failed(messageOf(error)), ...nothing }));
    throw error;
  });
  const team = { root: project.root, team: started.run.team };
  const ending = await watchRun(team, {
    ...started,
    json: flags.json,
    stop: stop.signal,
    hangUp: hangUp.signal,
  });
  if (ending) report(team, ending, flags);
  notify(
    `The run goes on. The same command shows it again, and this stops it: popcorn down --force --team ${shellWord(team.team)}`,
  );
  process.exit(LEFT_EARLY);
}

export function define(command: Command): void {
  withExample(
    withAgents(withProject(command), SANDBOXED_CLIENTS),
    'popcorn run PLAN.md --agent craftsman=claude --agent expert=codex --setup "npm ci" --verify "npm test"',
    'popcorn run NEXT.md --timeout 4h    # with the same agents, setup and verification',
  )
    .argument('<plan>', 'a Markdown plan; the same one again goes on from where it stopped')
    .option('--verify <command>', 'what each task, and the whole, must pass')
    .option('--setup <command>', 'what makes the new worktree ready for work')
    .option('--timeout <duration>', 'stop after this long, as in 45m or 8h', length)
    .option('--max-tokens <n>', 'stop after this many, cached ones too, as in 20m', tokens)
    .option('--no-last-review', 'have nobody read the whole change at the end')
    .option('--team <name>', 'of the team and its branch (default: after the plan)')
    .option('--json', 'print the feed as JSON lines, and the result as the last')
    .addOption(new Option('--supervise').hideHelp())
    .action(async (plan: string) => {
      const flags = command.optsWithGlobals<Flags>();
      const project = projectToSetUp(command);
      await (flags.supervise ? supervise({ root: project.root, team: plan }) : run(project, plan, flags));
    });
  withBySection(command);
}
