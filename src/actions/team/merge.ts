import { Failure, Refusal } from '../../platform/errors.ts';
import { git, isAncestor } from '../../platform/git.ts';
import { KB } from '../../platform/limits.ts';
import { runProgram, shellCommand } from '../../platform/program.ts';
import { printable } from '../../platform/sanitize.ts';
import { excerpt, listed, shellWord } from '../../platform/words.ts';
import { workFolder, type Branch } from '../../protocols/branch/branch.ts';
import { changesBetween } from '../../protocols/branch/content.ts';
import { cleanUp, land, type MergeSteps } from '../../protocols/branch/land.ts';
import { cleanMainTip } from '../../protocols/branch/merging.ts';
import { relocated } from '../../protocols/branch/relocate.ts';
import { undoLanding } from '../../protocols/branch/undo.ts';
import { hasWorktree, tipOf } from '../../protocols/branch/worktree.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';
import {
  ownerOf,
  readBranch,
  requireCheckedOut,
  saveBranch,
  worktreeContent,
} from '../../protocols/pairing/own-branch.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { changesSince } from '../../protocols/pairing/verification/code.ts';
import { hasVerification, readRecord } from '../../protocols/pairing/verification/record.ts';
import { VERIFY_MINUTES } from '../../protocols/pairing/rules/verification.ts';
import { followMove } from './moved.ts';

export interface MergeOptions {
  /** Makes a fresh checkout ready for the verification, as `npm ci` does. */
  readonly setup?: string | null;
  /** Runs a command on the merged result, if not plainly in a shell. Gives why it failed, or null. */
  readonly runCheck?: (
    command: string,
    folder: string,
    onOutput: (lines: string) => void,
  ) => Promise<string | null>;
  readonly interruption?: AbortSignal;
}

const OUTPUT_SHOWN = 2 * KB;

function treeOf({ top }: Branch, commit: string): Promise<string> {
  return git(top, ['rev-parse', `${commit}^{tree}`]);
}

/** The work in the team's worktree that is not on its branch. */
export async function uncommittedPaths(team: Team, record: Branch): Promise<string[]> {
  if (!hasWorktree(record)) return [];
  await requireCheckedOut(team, record);
  const products = (readRecord(team)?.products ?? []).map((path) => record.prefix + path);
  const tip = `refs/heads/${record.branch}`;
  const changes = await changesBetween(record, tip, await worktreeContent(team, record));
  return changes.map(({ path }) => path).filter((path) => !products.includes(path));
}

/** What is merged is the branch, so work that is not on it would be left behind. */
async function requireCommitted(team: Team, record: Branch): Promise<void> {
  const paths = await uncommittedPaths(team, record);
  if (paths.length === 0) return;
  throw new Refusal(
    `${record.worktree} has uncommitted changes: ${excerpt(listed(paths), 300)}. Commit or remove them, then merge again.`,
  );
}

/** Whether the merge gives exactly the code on which the team's verification has passed. */
async function isVerified(team: Team, record: Branch, tip: string, merged: string): Promise<boolean> {
  const verification = readRecord(team);
  const folder = workFolder(record);
  if (verification?.last?.failure !== null || verification.folder !== folder || !hasWorktree(record)) {
    return false;
  }
  const isSame = (await treeOf(record, tip)) === (await treeOf(record, merged));
  return isSame && changesSince(folder, verification.code).length === 0;
}

async function verifyIn(
  folder: string,
  team: Team,
  { mainBranch }: Branch,
  options: MergeOptions,
): Promise<void> {
  const command = readRecord(team)?.command;
  if (command === undefined) {
    if (!hasVerification(team)) return;
    throw new Refusal(
      `The verification of team ${team.team} is not known here, so ${mainBranch} was not moved.`,
    );
  }
  const limit = {
    minutes: VERIFY_MINUTES,
    interruption: options.interruption ?? new AbortController().signal,
  };
  const inShell: MergeOptions['runCheck'] = (line, cwd, onOutput) =>
    runProgram({ ...shellCommand(line), cwd, onStdout: onOutput, onStderr: onOutput }, limit);
  const steps = [
    ...(options.setup ? [{ line: options.setup, run: inShell }] : []),
    { line: command, run: options.runCheck ?? inShell },
  ];
  for (const { line, run } of steps) {
    let output = '';
    const failure = await run(line, folder, (lines) => {
      output = `${output}\n${printable(lines)}`.slice(-OUTPUT_SHOWN);
    });
    if (failure === null) continue;
    throw new Failure(
      `In a fresh checkout of the merged result, ${excerpt(line, 80)} ${failure}, so ${mainBranch} was not moved.${output}`,
    );
  }
}

function resumeCommand({ team }: Team): string {
  return `popcorn finish --merge --team ${shellWord(team)}`;
}

function stepsOf(team: Team, record: Branch, tip: string, options: MergeOptions): MergeSteps {
  const { top, branch, mainBranch, worktree } = record;
  const goal = readSession(team).goal?.title;
  return {
    title: branch,
    message: `Merge ${branch}${goal ? `: ${excerpt(goal, 60)}` : ''}`,
    resolution: [
      `  cd ${shellWord(worktree)} && git merge ${shellWord(mainBranch)}`,
      `Commit the resolution, then run ${resumeCommand(team)}.`,
    ],
    resumeCommand: resumeCommand(team),
    verify: async (folder, merged) => {
      if (!(await isVerified(team, record, tip, merged))) await verifyIn(folder, team, record, options);
    },
    recheck: async () => {
      if ((await tipOf(top, branch)) !== tip) throw new Refusal(`${branch} moved meanwhile. Merge again.`);
    },
    remember: (landing) => saveBranch(team, { ...record, landing }),
  };
}

async function merge(team: Team, record: Branch, options: MergeOptions): Promise<string> {
  const { top, branch, mainBranch } = record;
  const tip = await tipOf(top, branch);
  if (tip === null) return `${branch} is gone, so there is nothing to merge.`;
  await requireCommitted(team, record);
  let outcome = `${mainBranch} has all of ${branch} already.`;
  if (!(await isAncestor(top, tip, `refs/heads/${mainBranch}`))) {
    await undoLanding(record, resumeCommand(team));
    const merged = await land(record, await cleanMainTip(record), tip, stepsOf(team, record, tip, options));
    outcome = `Merged ${branch} into ${mainBranch} as ${merged.slice(0, 12)}.`;
  }
  const remains = await cleanUp(ownerOf(team, record), await treeOf(record, tip));
  return `${outcome} ${remains === null ? 'Its worktree and branch were removed' : remains}.`;
}

/**
 * Merges the team's own branch into the one that it began from, once the result is verified, and removes
 * its worktree and branch. Its agents must have ended. Gives what to tell the lead.
 */
export async function mergeTeam(team: Team, options: MergeOptions = {}): Promise<string> {
  followMove(team.root);
  const known = readBranch(team);
  if (known === null) {
    throw new Refusal(
      `Team ${team.team} has no branch of its own, so there is nothing for popcorn to merge.`,
    );
  }
  return merge(team, { ...known, ...(await relocated(team.root, known)) }, options);
}
