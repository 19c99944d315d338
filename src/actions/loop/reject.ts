import { Refusal } from '../../platform/errors.ts';
import { count } from '../../platform/words.ts';
import { inspect, requireSameGate } from '../../protocols/loop/gates/review.ts';
import { readDocument } from '../../protocols/loop/gates/documents.ts';
import { restoreGit } from '../../protocols/loop/git/use.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import {
  correctionsAt,
  GATE_NAMES,
  gateToCorrect,
  isForExecutor,
  MAX_CORRECTIONS,
} from '../../protocols/loop/summary.ts';
import { advance } from './advance.ts';
import { checkText } from './checks.ts';

export interface Rejection {
  readonly feedback: string;
  /** The supervisor's answer when the loop has stopped to ask. */
  readonly again?: boolean;
}

/** Sends the gate's work back with a correction packet, and runs the executor on it. */
export async function reject(runner: Runner, rejection: Rejection): Promise<void> {
  const feedback = checkText(rejection.feedback, '--feedback');
  await requireSameGate(runner);
  const { id, worktree, reason, errors, history, approvals } = runner.record;
  const gate = gateToCorrect(runner.record.gate);
  const corrections = correctionsAt(runner.record, gate);
  if (corrections >= MAX_CORRECTIONS && rejection.again !== true) {
    throw new Refusal(
      [
        `Loop ${id} has stopped after ${count(corrections, 'correction')} at the ${GATE_NAMES[gate]} gate. How should it go on?`,
        `  Fix it yourself in ${worktree}, then: popcorn loop resume ${id} --review`,
        `  Send it back once more: popcorn loop reject ${id} --feedback TEXT --again`,
        `  End it, and keep the branch: popcorn loop abort ${id}`,
      ].join('\n'),
    );
  }

  await inspect(runner);
  const findings = runner.record.findings.filter(isForExecutor);
  const rejected = gate === 'qa' ? runner.record.digest : readDocument(runner.record, gate).text;
  await restoreGit(runner);
  const number = history.filter(({ type }) => type === 'reject').length + 1;
  const correction = { number, feedback, findings, errors: `${reason ?? ''}\n${errors}`.trim() };
  runner.set({
    gate,
    order: { gate, correction, contentBefore: null },
    approvals: approvals.filter((approval) => approval.gate !== gate),
    checked: [],
    rejected: { ...runner.record.rejected, [gate]: rejected ?? '' },
    // MINOR findings are the supervisor's own to fix, so they stay behind.
    raised: runner.record.raised.filter(
      (raised) => raised.gate !== gate || raised.finding.severity === 'MINOR',
    ),
  });
  await advance(
    runner.note({ type: 'reject', text: `${GATE_NAMES[gate]} rejected: ${feedback}`, feedback, findings }),
  );
}
