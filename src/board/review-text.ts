import { reviewOf, type Checks } from '../protocols/pairing/rules/review.ts';
import type { Session } from '../protocols/pairing/session.ts';

export interface ReviewStage {
  readonly word: 'checks running' | 'checks failed' | 'in review';
  readonly checks: Checks | null;
}

/** How far a task that is under way has got since its submission. Null before that, and after its verdict. */
export function reviewStageOf(session: Session, id: string | undefined): ReviewStage | null {
  const review =
    id !== undefined && session.task(id)?.status === 'in_progress' ? reviewOf(session, id) : null;
  if (review === null || review.approval !== null) return null;
  const { checks } = review;
  return { word: checks && checks.state !== 'passed' ? `checks ${checks.state}` : 'in review', checks };
}

/** As in "npm test failed: it exited with 1". */
export function checksText(checks: Checks | null): string {
  if (checks === null) return 'none are set';
  if (checks.state === 'running') return 'running';
  const { command, state, failure, failedBefore } = checks;
  return `${command} ${state}${failure && `: it ${failure}`}${failure && failedBefore ? ', and failed before this task too' : ''}`;
}
