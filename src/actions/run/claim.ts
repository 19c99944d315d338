import { createHash } from 'node:crypto';
import { basename, extname } from 'node:path';
import { Refusal } from '../../platform/errors.ts';
import { tryGit } from '../../platform/git.ts';
import { processName } from '../../platform/processes.ts';
import { checkTmux } from '../../platform/tmux-sessions.ts';
import { launchFolder } from '../../protocols/launcher.ts';
import { checkName } from '../../protocols/names.ts';
import type { Plan } from '../../protocols/pairing/plan.ts';
import { isClosed, listTeams } from '../../protocols/pairing/teams.ts';
import { readRecord } from '../../protocols/pairing/verification/record.ts';
import { exclusively } from '../exclusively.ts';
import { refuseTeammate } from '../only-lead.ts';
import { readLineups, type LineupAgent } from '../team/lineup.ts';
import { checkSandboxes } from './preflight.ts';
import { branchFor, isUnderWay, readRun, readRuns, writeRun, type Run } from './record.ts';

// Which run a command means: one that is under way, one to go on with, or a new one.

export interface RunRequest {
  readonly planFile: string;
  readonly bySection: boolean;
  readonly agents: readonly LineupAgent[];
  /** Without these two, the last ones count. An empty one is none. */
  readonly setup?: string;
  readonly verify?: string;
  readonly timeout: number | null;
  readonly maxTokens: number | null;
  readonly hasLastReview: boolean;
}

function sourceOf({ file, goal, tasks }: Plan): Run['plan'] {
  const work = tasks.map(({ title, description, doneWhen }) => [title, description, doneWhen]);
  return { path: file, goal, digest: createHash('sha256').update(JSON.stringify(work)).digest('hex') };
}

async function hasBranch(root: string, team: string): Promise<boolean> {
  return (await tryGit(root, ['show-ref', '--verify', '--quiet', `refs/heads/${branchFor(team)}`])).ok;
}

/** A run that is done stays the answer to its plan, until the plan changes or its branch is gone. */
export async function earlierRun(root: string, plan: Plan, named: string | undefined): Promise<Run | null> {
  const { path, goal, digest } = sourceOf(plan);
  const run = readRuns(root).find((each) =>
    named === undefined ? each.plan.path === path && each.plan.goal === goal : each.team === named,
  );
  if (!run || isUnderWay(run)) return run ?? null;
  const isDone = run.ending?.outcome === 'done';
  if (isDone ? run.plan.digest !== digest : isClosed({ root, team: run.team })) return null;
  return (await hasBranch(root, run.team)) ? run : null;
}

const COMMON_NAME = /^(plans?|todo|tasks|readme|spec|roadmap|implementation.plan)$/i;
const MAX_NAME = 24;

/** After the plan's file, or after its goal where the file could be any plan. */
async function newTeam(root: string, { file, goal }: Plan): Promise<string> {
  const title = basename(file, extname(file)).replace(/^\d{4}-?\d\d-?\d\d/, '');
  const words = (COMMON_NAME.test(title) ? goal : title)
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu) ?? ['plan'];
  const fitting = words.filter(
    (_, index) => index === 0 || words.slice(0, index + 1).join('-').length <= MAX_NAME,
  );
  const stem = fitting
    .join('-')
    .slice(0, MAX_NAME)
    .replace(/(-(a|an|the|and|for|of|to|in|on|with))+$/, '')
    .replace(/^(tasks|agent-state)$/, '$1-team');
  const taken = [
    ...listTeams(root).map(({ name }) => name),
    ...readRuns(root)
      .filter(isUnderWay)
      .map(({ team }) => team),
  ];
  let name = stem;
  for (let number = 2; taken.includes(name) || (await hasBranch(root, name)); number += 1) {
    name = `${stem}-${number}`;
  }
  return name;
}

function checkUnused(root: string, team: string): string {
  if (!listTeams(root).some(({ name }) => name === team)) return checkName(team, 'team name');
  throw new Refusal(
    `There is a team named ${team} already, and no run of it to go on with. Choose another name.`,
  );
}

function lastVerification(root: string): string | null {
  const [lineup] = readLineups(root);
  const isOfRun = lineup === undefined || readRun({ root, team: lineup.team }) !== null;
  return (
    (isOfRun ? null : readRecord({ root, team: lineup.team })?.command) ?? readRuns(root)[0]?.verify ?? null
  );
}

const chosen = (typed: string | undefined, last: string | null): string | null =>
  typed === undefined ? last : typed.trim() || null;

/** Gives the run that the command means. Unless it is under way or done, it is now this process's to start. */
export async function claimRun(
  root: string,
  plan: Plan,
  named: string | undefined,
  request: RunRequest,
): Promise<Run> {
  refuseTeammate('starts a run');
  await checkTmux();
  if (!(await tryGit(root, ['rev-parse', '--verify', '--quiet', 'HEAD'])).ok) {
    throw new Refusal(`A run works on a branch, and ${root} is no git repository with a commit.`);
  }
  await checkSandboxes(root, request.agents);
  return exclusively(
    { key: `runs-${basename(launchFolder(root))}`, title: "the project's runs" },
    async () => {
      const known = await earlierRun(root, plan, named);
      if (known && !needsStart(known)) return known;
      if (!known && plan.tasks.every(({ isDone }) => isDone)) {
        throw new Refusal('Every task of the plan is done already.');
      }
      const team =
        known?.team ?? (named === undefined ? await newTeam(root, plan) : checkUnused(root, named));
      const setup = chosen(request.setup, (known ?? readRuns(root)[0])?.setup ?? null);
      const ownVerification = known && (readRecord({ root, team })?.command ?? known.verify);
      const { timeout, maxTokens, hasLastReview } = request;
      return writeRun(root, {
        version: 1,
        team,
        plan: sourceOf(plan),
        setup,
        isSetUp: known?.isSetUp === true && known.setup === setup,
        verify: chosen(request.verify, known ? ownVerification : lastVerification(root)),
        hasLastReview,
        startedAt: Date.now(),
        timeout,
        maxTokens,
        process: processName(),
        ending: null,
      });
    },
  );
}

export function needsStart(run: Run): boolean {
  return !isUnderWay(run) && run.ending?.outcome !== 'done';
}
