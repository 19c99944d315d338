import { giveVerdict } from '../../actions/run/last-review.ts';
import { HOW_TO_JUDGE, lastReviewerBrief } from '../../briefs/last-reviewer.ts';
import { Refusal } from '../../platform/errors.ts';
import { raiseFlag } from '../../protocols/pairing/operations/review.ts';
import type { Actor } from '../../protocols/pairing/operations/team-write.ts';
import type { LastReview } from '../../protocols/pairing/rules/run.ts';
import type { Session } from '../../protocols/pairing/session.ts';

export interface ReviewersCall {
  readonly verb: string | undefined;
  readonly words: readonly string[];
  readonly text: string;
}

/** `pair` for a run's last reviewer, who has no seat and no partner. */
export async function answerLastReviewer(
  actor: Actor,
  session: Session,
  review: LastReview,
  { verb, words, text }: ReviewersCall,
): Promise<string> {
  const { reviewer } = review;
  if (verb === undefined || verb === 'status' || verb === 'diff') return lastReviewerBrief(session, review);
  if (verb === 'approve') return giveVerdict(actor, reviewer, 'approval', text);
  if (verb === 'advise' && words[0]?.toLowerCase() === 'objection') {
    return giveVerdict(actor, reviewer, 'objection', text);
  }
  if (verb !== 'flag' && verb !== 'advise') throw new Refusal(`You only review. ${HOW_TO_JUDGE}`);
  // The pair has stopped, so lesser advice can reach only the lead.
  await raiseFlag(actor, reviewer, text);
  return 'Flagged for the lead. It is no verdict.';
}
