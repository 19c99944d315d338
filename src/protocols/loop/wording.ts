import { duration } from '../../platform/time.ts';
import { GATE_NAMES, type ReviewGate, type Usage } from './summary.ts';

// Sentences that the board and the commands share.

export const INTERRUPTED = 'interrupted before the step ended';

export function reopenedText(gate: ReviewGate): string {
  return `${gate === 'qa' ? 'the worktree' : `the ${gate}`} changed after it was approved, which reopens the ${GATE_NAMES[gate]} gate`;
}

/** `2m, 9000 tokens in, 900 out, $0.0270`, leaving out what is not known. */
export function usageText({ milliseconds, inputTokens, outputTokens, costUsd }: Usage): string {
  return [
    duration(milliseconds),
    inputTokens !== null && `${inputTokens} tokens in`,
    outputTokens !== null && `${outputTokens} out`,
    costUsd !== null && `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}`,
  ]
    .filter(Boolean)
    .join(', ');
}
