import { findingText, GATE_NAMES, isBlocking, type Summary } from './summary.ts';

// Why a step cannot be taken. The commands refuse with these, and the console says them instead of asking.

export type StepName =
  'approve' | 'merge' | 'reject' | 'finding' | 'withdraw' | 'allow-delete' | 'resume' | 'abort';

type LoopState = Pick<Summary, 'id' | 'gate' | 'state' | 'reason' | 'branch' | 'findings'>;

export function whyOver({ id, state, branch }: LoopState): string | null {
  if (state === 'done') return `Loop ${id} is already merged.`;
  return state === 'aborted' ? `Loop ${id} was aborted. Its work is on ${branch}.` : null;
}

export function whyNoReview({ id, gate, state, reason }: LoopState): string | null {
  if (gate === 'merge' || gate === 'done') {
    return `Loop ${id} has passed every gate. Merge it with popcorn loop merge ${id}.`;
  }
  if (state === 'review') return null;
  return `Loop ${id} has nothing to approve, because it failed: ${reason ?? ''}. Run popcorn loop resume ${id}, with --review to review the worktree as it is.`;
}

export function whyBlocked({ id, gate, findings }: LoopState): string | null {
  const blockers = findings.filter(isBlocking);
  if (blockers.length === 0) return null;
  return [
    `The ${GATE_NAMES[gate]} gate of loop ${id} cannot be approved.`,
    ...blockers.map((finding) => `  ${findingText(finding)}`),
    `Send it back with popcorn loop reject ${id} --feedback TEXT.`,
  ].join('\n');
}

export function notAtMerge({ id, gate }: LoopState): string {
  return `Loop ${id} is at the ${GATE_NAMES[gate]} gate. It can be merged once its QA gate is approved.`;
}

/** Null when nothing that the board knows stands in the step's way. */
export function whyNot(step: StepName, loop: LoopState): string | null {
  const over = whyOver(loop);
  if (over !== null || step === 'abort') return over;
  if (loop.state === 'running') return `Loop ${loop.id} is running. Wait for its gate, or abort it.`;
  if (step === 'approve') return whyNoReview(loop) ?? whyBlocked(loop);
  if (step === 'merge' && loop.gate !== 'merge') return notAtMerge(loop);
  if (step === 'withdraw' && loop.findings.every(({ number }) => number === undefined)) {
    return `Loop ${loop.id} has no finding of yours to withdraw.`;
  }
  return null;
}

export function hasFailedVerification({ findings, history }: Pick<Summary, 'findings' | 'history'>): boolean {
  const lastVerdict = history.findLast(({ type }) => type === 'verify' || type === 'reject');
  return findings.some(({ code }) => code === 'verification') || lastVerdict?.hasFailed === true;
}
