import { Failure, Refusal } from '../../platform/errors.ts';
import { approvalOf, awaitReview, inspect, requireSameGate } from '../../protocols/loop/gates/review.ts';
import { findingsBeyond } from '../../protocols/loop/gates/minors.ts';
import { TEXT_FILES } from '../../protocols/loop/places.ts';
import { verifyWorktree } from '../../protocols/loop/gates/verify.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import { whyBlocked, whyNoReview } from '../../protocols/loop/obstacles.ts';
import { GATE_NAMES, gateToCorrect } from '../../protocols/loop/summary.ts';
import { advance } from './advance.ts';

const NEXT = { spec: 'plan', plan: 'qa', qa: 'merge' } as const;

async function verifyAgain(runner: Runner): Promise<void> {
  await verifyWorktree(runner);
  await inspect(runner);
  const blocked = whyBlocked(runner.record);
  if (blocked === null) return;
  awaitReview(runner);
  throw new Failure(blocked);
}

/** Approves the gate's content as it is now. With `seen`, only if that is still the digest of it. */
export async function approve(runner: Runner, seen?: string): Promise<void> {
  await requireSameGate(runner);
  const notUnderReview = whyNoReview(runner.record);
  if (notUnderReview !== null) throw new Refusal(notUnderReview);
  const gate = gateToCorrect(runner.record.gate);
  const { id, digest: shown, fork: shownFork } = runner.record;
  await inspect(runner);
  const { digest, fork, verified, findings } = runner.record;
  // The same files make another diff once the main branch's history has been rewritten.
  const hasOtherFork = gate === 'qa' && shownFork !== null && fork !== shownFork;
  if (hasOtherFork || (seen !== undefined && seen !== digest)) {
    if (hasOtherFork || digest !== shown) runner.save();
    throw new Refusal(
      `What is under review in loop ${id} has changed since you read it. Read it again, then decide.`,
    );
  }
  const blocked = whyBlocked(runner.record);
  if (blocked !== null) throw new Refusal(blocked);
  const hasMinorFix = findings.some(({ severity }) => severity === 'MINOR');
  if (gate === 'qa' && (verified?.digest !== digest || hasMinorFix)) await verifyAgain(runner);

  const approval = await approvalOf(runner.record, gate);
  const raised = await findingsBeyond(runner, gate);
  const edited = digest === shown ? '' : ', with changes made since it was put up for review';
  if (edited) runner.supervisor.progress(`${id}: approved${edited}`);
  runner
    .note({ type: 'approve', text: `${GATE_NAMES[gate]} approved${edited}` })
    .set({ gate: NEXT[gate], approvals: [...runner.record.approvals, approval], raised, checked: [] });
  runner.show(TEXT_FILES.changes, null);
  if (gate === 'qa') runner.set({ state: 'review', reason: null }).save();
  else await advance(runner.set({ digest: null }));
}
