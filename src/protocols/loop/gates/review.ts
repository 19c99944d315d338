import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, Refusal } from '../../../platform/errors.ts';
import { KB } from '../../../platform/limits.ts';
import { isAncestor } from '../../../platform/git.ts';
import { SECOND } from '../../../platform/time.ts';
import { count } from '../../../platform/words.ts';
import { fileDigest } from '../digest.ts';
import { changesBetween, forkPoint, snapshot } from '../../branch/content.ts';
import { undoLanding } from '../../branch/undo.ts';
import { judgeGitUse } from '../git/use.ts';
import { TEXT_FILES } from '../places.ts';
import type { LoopRecord } from '../record.ts';
import type { Runner } from '../runner.ts';
import { GATE_NAMES, gateToCorrect, isBlocking, type ReviewGate } from '../summary.ts';
import type { Approval } from '../survey.ts';
import { reopenedText } from '../wording.ts';
import { checkBuild } from './build.ts';
import { checkDocument, readDocument } from './documents.ts';
import { diffBetween, requireNotLanded, requireWorktree, resumeCommand } from '../git/work.ts';

function documentChanges(
  { rejected, documents }: LoopRecord,
  gate: 'spec' | 'plan',
  text: string,
): string | null {
  const before = rejected[gate];
  if (before === undefined) return null;
  const path = documents[gate];
  const patch = createTwoFilesPatch(`a/${path}`, `b/${path}`, before, text, undefined, undefined, {
    headerOptions: FILE_HEADERS_ONLY,
    timeout: 2 * SECOND,
  });
  return before === text ? '' : (patch ?? null);
}

async function buildChanges(record: LoopRecord, tree: string): Promise<string | null> {
  const before = record.rejected.qa;
  // No commit holds the rejected tree, so git drops it after some weeks.
  return before === undefined ? null : diffBetween(record, before, tree).catch(() => null);
}

/** Checks the present gate's content as it is now, and readies its copy for the reviewer. */
export async function inspect(runner: Runner): Promise<void> {
  const { record } = runner;
  const gate = gateToCorrect(record.gate);
  if (gate !== 'qa') {
    const document = readDocument(record, gate);
    const text = document.text ?? '';
    runner.set({ digest: document.digest, checked: checkDocument(gate, document) });
    runner.show(TEXT_FILES[gate], text).show(TEXT_FILES.changes, documentChanges(record, gate, text));
    return;
  }
  const [tree, fork] = await Promise.all([snapshot(runner), forkPoint(record)]);
  const diff = await diffBetween(record, fork, tree);
  runner.set({ digest: tree, fork, checked: await checkBuild(runner, fork, tree, diff) });
  runner.show(TEXT_FILES.diff, diff).show(TEXT_FILES.changes, await buildChanges(record, tree));
}

/** Brings the reviewer's copy up to date with what has been changed by hand at a gate. */
export async function refresh(runner: Runner): Promise<void> {
  const shown = ({ digest, fork, checked }: LoopRecord): string => JSON.stringify([digest, fork, checked]);
  const before = runner.record;
  if (before.state !== 'review' || before.gate === 'merge') return;
  requireWorktree(before);
  await inspect(runner);
  if (shown(runner.record) !== shown(before)) runner.save();
}

/** Puts what was last looked at up for review. */
export function awaitReview(runner: Runner): void {
  const blockers = runner.record.findings.filter(isBlocking).length;
  const blocked = blockers === 0 ? '' : `, blocked by ${count(blockers, 'finding')}`;
  runner.set({ state: 'review', reason: null });
  runner.note({ type: 'review', text: `at the ${GATE_NAMES[runner.record.gate]} gate${blocked}` }).save();
}

// The board checks these files at every survey, so they are few and small. The steps check everything.
const MAX_WATCHED_FILES = 50;
const LARGEST_WATCHED_FILE = 256 * KB;

/** An approval of what was last looked at. */
export async function approvalOf(record: LoopRecord, gate: ReviewGate): Promise<Approval> {
  const { worktree, documents } = record;
  const digest = record.digest ?? '';
  if (gate !== 'qa') return { gate, digest, files: [[documents[gate], digest]] };
  const fork = record.fork ?? (await forkPoint(record));
  const watched = (await changesBetween(record, fork, digest))
    .filter(({ path }) => {
      const stats = attempt(() => lstatSync(join(worktree, path)));
      return !stats || (stats.isFile() && stats.size <= LARGEST_WATCHED_FILE);
    })
    .slice(0, MAX_WATCHED_FILES);
  return { gate, digest, fork, files: watched.map(({ path }) => [path, fileDigest(worktree, path)]) };
}

/** Why an approval no longer holds; null while it does. */
async function whyOutdated(runner: Runner, { gate, digest, fork }: Approval): Promise<string | null> {
  const { record } = runner;
  const present = gate === 'qa' ? await snapshot(runner) : readDocument(record, gate).digest;
  if (present !== digest) return reopenedText(gate);
  if (gate !== 'qa') return null;
  const forkNow = await forkPoint(record);
  // An approval from before forks were pinned covers the commit at which the loop began.
  const isSameDiff =
    fork === undefined ? await isAncestor(record.top, record.base, forkNow) : fork === forkNow;
  if (isSameDiff) return null;
  return `the loop now leaves ${record.mainBranch} at another commit than when it was approved, which changes its diff and reopens the QA gate`;
}

/** Goes back to the first gate whose approved content has changed, if there is one, and says whether it did. */
export async function reopenIfChanged(runner: Runner): Promise<boolean> {
  const { approvals } = runner.record;
  for (const [index, approval] of approvals.entries()) {
    const reason = await whyOutdated(runner, approval);
    if (reason === null) continue;
    runner.set({ gate: approval.gate, state: 'review', reason, approvals: approvals.slice(0, index) });
    await inspect(runner);
    runner.note({ type: 'reopen', text: reason }).save();
    return true;
  }
  return false;
}

/** Comes before every decision. One that was meant for another gate than the loop is really at is refused. */
export async function requireSameGate(runner: Runner): Promise<void> {
  const { id } = runner.record;
  await requireNotLanded(runner.record);
  await undoLanding(runner.record, resumeCommand(runner.record));
  runner.set({ landing: null });
  requireWorktree(runner.record);
  await judgeGitUse(runner);
  if (!(await reopenIfChanged(runner))) return;
  throw new Refusal(
    `In loop ${id}, ${runner.record.reason ?? ''}. Read it again with popcorn loop show ${id}, then approve or reject it.`,
  );
}
