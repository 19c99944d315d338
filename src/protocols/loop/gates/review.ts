import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, Refusal } from '../../../platform/errors.ts';
import { KB } from '../../../platform/limits.ts';
import { count, excerpt, listed } from '../../../platform/words.ts';
import { covers } from '../../holds/scope.ts';
import { fileDigest } from '../digest.ts';
import {
  changesBetween,
  diffBetween,
  forkPoint,
  nestedRepositories,
  snapshot,
  type Change,
} from '../git/content.ts';
import { requireNotLanded } from '../git/merging.ts';
import { judgeGitUse } from '../git/use.ts';
import { requireWorktree } from '../git/worktree.ts';
import { TEXT_FILES } from '../places.ts';
import type { LoopRecord } from '../record.ts';
import type { Runner } from '../runner.ts';
import { GATE_NAMES, gateToCorrect, isBlocking, type Finding, type ReviewGate } from '../summary.ts';
import type { Approval } from '../survey.ts';
import { reopenedText } from '../wording.ts';
import { checkDocument, readDocument } from './documents.ts';

function checkBuild(
  { allowedDeletions, verified }: LoopRecord,
  tree: string,
  changes: readonly Change[],
): Finding[] {
  const findings: Finding[] = [];
  const { failure = null, touched = [] } = verified?.digest === tree ? verified : {};
  if (failure !== null) findings.push({ severity: 'CRITICAL', code: 'verification', text: failure });
  const deleted = changes
    .filter(({ path, isDeletion }) => isDeletion && !allowedDeletions.some((scope) => covers(scope, path)))
    .map(({ path }) => path);
  if (deleted.length > 0) {
    const text = `deletion was not allowed for ${count(deleted.length, 'file')}: ${excerpt(deleted.join(', '), 1000)}`;
    findings.push({ severity: 'CRITICAL', code: 'deletion', text });
  }
  if (verified?.digest !== tree) {
    const text = 'the worktree has changed since it was verified, so approving verifies it again';
    findings.push({ severity: 'WARNING', code: 'unverified', text });
  }
  if (touched.length > 0) {
    const text = `the verification itself changed ${excerpt(listed(touched), 300)}, which would be merged too`;
    findings.push({ severity: 'WARNING', code: 'verification_wrote', text });
  }
  return findings;
}

/** What the worktree holds and the diff cannot show. */
async function checkUnseen(runner: Runner, diff: string): Promise<Finding[]> {
  const nested = (await nestedRepositories(runner)).map((path): Finding => ({
    severity: 'CRITICAL',
    code: 'nested_repository',
    text: `${path} is a git repository of its own, so its files cannot be reviewed or merged. Remove ${path}.git`,
  }));
  const binaries = [...diff.matchAll(/^Binary files .* and b\/(.+) differ$/gm)].map(([, path = '']) => path);
  const text = `the diff does not show what is in ${excerpt(listed(binaries), 300)}, which git takes for binary`;
  return binaries.length > 0 ? [...nested, { severity: 'WARNING', code: 'binary', text }] : nested;
}

/** Checks the present gate's content as it is now, and readies its copy for the reviewer. */
export async function look(runner: Runner): Promise<void> {
  const { record } = runner;
  const gate = gateToCorrect(record.gate);
  if (gate !== 'qa') {
    const document = readDocument(record, gate);
    runner.set({ digest: document.digest, checked: checkDocument(gate, document) });
    runner.show(TEXT_FILES[gate], document.text ?? '');
    return;
  }
  const [tree, from] = await Promise.all([snapshot(runner), forkPoint(record)]);
  const [changes, diff] = await Promise.all([
    changesBetween(record, from, tree),
    diffBetween(record, from, tree),
  ]);
  const checked = [...checkBuild(record, tree, changes), ...(await checkUnseen(runner, diff))];
  runner.set({ digest: tree, checked }).show(TEXT_FILES.diff, diff);
}

/** Brings the reviewer's copy up to date with what has been changed by hand at a gate. */
export async function refresh(runner: Runner): Promise<void> {
  const { state, gate, digest } = runner.record;
  if (state !== 'review' || gate === 'merge') return;
  requireWorktree(runner.record);
  await look(runner);
  if (runner.record.digest !== digest) runner.save();
}

/** Puts what was last looked at up for review. */
export function awaitReview(runner: Runner): void {
  const blockers = runner.record.findings.filter(isBlocking).length;
  const blocked = blockers === 0 ? '' : `, blocked by ${count(blockers, 'finding')}`;
  runner.set({ state: 'review', reason: null });
  runner.note({ type: 'review', text: `at the ${GATE_NAMES[runner.record.gate]} gate${blocked}` }).save();
}

// The board checks these files at every survey, so they are few and small. The steps check everything.
const MOST_WATCHED_FILES = 50;
const LARGEST_WATCHED_FILE = 256 * KB;

/** An approval of what was last looked at. */
export async function approvalOf(record: LoopRecord, gate: ReviewGate): Promise<Approval> {
  const { worktree, documents } = record;
  const digest = record.digest ?? '';
  if (gate !== 'qa') return { gate, digest, files: [[documents[gate], digest]] };
  const watched = (await changesBetween(record, await forkPoint(record), digest))
    .filter(({ path }) => {
      const stats = attempt(() => lstatSync(join(worktree, path)));
      return !stats || (stats.isFile() && stats.size <= LARGEST_WATCHED_FILE);
    })
    .slice(0, MOST_WATCHED_FILES);
  return { gate, digest, files: watched.map(({ path }) => [path, fileDigest(worktree, path)]) };
}

/** Goes back to the first gate whose approved content has changed, if there is one, and says whether it did. */
export async function reopenIfChanged(runner: Runner): Promise<boolean> {
  const { approvals } = runner.record;
  for (const [index, { gate, digest }] of approvals.entries()) {
    const present = gate === 'qa' ? await snapshot(runner) : readDocument(runner.record, gate).digest;
    if (present === digest) continue;
    runner.set({ gate, state: 'review', reason: reopenedText(gate), approvals: approvals.slice(0, index) });
    await look(runner);
    runner.note({ type: 'reopen', text: reopenedText(gate) }).save();
    return true;
  }
  return false;
}

/** Comes before every decision. One that was meant for another gate than the loop is really at is refused. */
export async function requireSameGate(runner: Runner): Promise<void> {
  const { id } = runner.record;
  await requireNotLanded(runner.record);
  runner.set({ landing: null });
  requireWorktree(runner.record);
  await judgeGitUse(runner);
  if (!(await reopenIfChanged(runner))) return;
  throw new Refusal(
    `In loop ${id}, ${runner.record.reason ?? ''}. Read it again with popcorn loop show ${id}, then approve or reject it.`,
  );
}
