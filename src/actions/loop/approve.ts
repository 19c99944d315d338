import { Failure, Refusal } from '../../platform/errors.ts';
import { isOneOf } from '../../platform/lists.ts';
import { approvalOf, awaitReview, look, requireSameGate } from '../../protocols/loop/gates/review.ts';
import { verifyWorktree } from '../../protocols/loop/gates/verify.ts';
import type { LoopRecord } from '../../protocols/loop/record.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import {
  findingText,
  GATE_NAMES,
  isBlocking,
  REVIEW_GATES,
  type ReviewGate,
} from '../../protocols/loop/summary.ts';
import { advance } from './advance.ts';

const NEXT = { spec: 'plan', plan: 'qa', qa: 'merge' } as const;

function gateUnderReview({ id, gate, state, reason }: LoopRecord): ReviewGate {
  if (!isOneOf(REVIEW_GATES, gate)) {
    throw new Refusal(`Loop ${id} has passed every gate. Merge it with popcorn loop merge ${id}.`);
  }
  if (state === 'review') return gate;
  throw new Refusal(
    `Loop ${id} has nothing to approve, because it failed: ${reason ?? ''}. Run popcorn loop resume ${id}, with --review to review the worktree as it is.`,
  );
}

/** Why the gate cannot be approved; null when it can. */
function obstacle({ id, gate, findings }: LoopRecord): string | null {
  const blockers = findings.filter(isBlocking);
  if (blockers.length === 0) return null;
  return [
    `The ${GATE_NAMES[gate]} gate of loop ${id} cannot be approved.`,
    ...blockers.map((finding) => `  ${findingText(finding)}`),
    `Send it back with popcorn loop reject ${id} --feedback TEXT.`,
  ].join('\n');
}

async function verifyAgain(runner: Runner): Promise<void> {
  await verifyWorktree(runner);
  await look(runner);
  const blocked = obstacle(runner.record);
  if (blocked === null) return;
  awaitReview(runner);
  throw new Failure(blocked);
}

/** Approves the gate's content as it is now. With `seen`, only if that is still the digest of it. */
export async function approve(runner: Runner, seen?: string): Promise<void> {
  await requireSameGate(runner);
  const gate = gateUnderReview(runner.record);
  const { id, digest: shown } = runner.record;
  await look(runner);
  const { digest, verified, findings } = runner.record;
  if (seen !== undefined && seen !== digest) {
    if (digest !== shown) runner.save();
    throw new Refusal(
      `What is under review in loop ${id} has changed since you read it. Read it again, then decide.`,
    );
  }
  const blocked = obstacle(runner.record);
  if (blocked !== null) throw new Refusal(blocked);
  const hasMinorFix = findings.some(({ severity }) => severity === 'MINOR');
  if (gate === 'qa' && (verified?.digest !== digest || hasMinorFix)) await verifyAgain(runner);

  const approval = await approvalOf(runner.record, gate);
  const edited = digest === shown ? '' : ', with changes made since it was put up for review';
  if (edited) runner.supervisor.progress(`${id}: approved${edited}`);
  runner
    .note({ type: 'approve', text: `${GATE_NAMES[gate]} approved${edited}` })
    .set({
      gate: NEXT[gate],
      approvals: [...runner.record.approvals, approval],
      raised: runner.record.raised.filter((raised) => raised.gate !== gate),
      checked: [],
    });
  if (gate === 'qa') runner.set({ state: 'review', reason: null }).save();
  else await advance(runner.set({ digest: null }));
}
