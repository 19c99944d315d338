import { parseTime, wholeSeconds } from '../../../platform/time.ts';
import { sameAgent } from '../../names.ts';
import { eventsNamed, payloadText } from '../formats/events.ts';
import type { Session } from '../session.ts';
import { isFinished } from './tasks.ts';

// What `popcorn run` has done with a team, as its events tell.

export function isPlanDone({ tasks }: Session): boolean {
  return tasks.some(({ status }) => status === 'done') && tasks.every(({ status }) => isFinished(status));
}

/** Whether a run has the team in its charge, and will end it. */
export function isUnattended({ events }: Session): boolean {
  return eventsNamed(events, 'run').at(-1)?.payload.stage === 'start';
}

/** When the run will try again with an agent that broke down at `since`. Null when it has not said. */
export function retryTime(session: Session, agent: string, since: number): number | null {
  const event = eventsNamed(session.events, 'recovery').findLast((each) => sameAgent(each.agent, agent));
  const isForThis = event && isUnattended(session) && (event.at ?? 0) >= wholeSeconds(since);
  return isForThis ? parseTime(payloadText(event, 'at')) : null;
}

/** The reading of the whole change, after the last task. */
export interface LastReview {
  readonly reviewer: string;
  /** The commit that the branch started from. */
  readonly base: string;
  readonly objections: readonly string[];
  readonly isApproved: boolean;
  /** The verdict has been acted on. */
  readonly isOver: boolean;
}

export function lastReviewOf({ events }: Session): LastReview | null {
  const steps = eventsNamed(events, 'last_review');
  const at = (stage: string): typeof steps => steps.filter(({ payload }) => payload.stage === stage);
  const [start] = at('start');
  if (!start?.agent) return null;
  return {
    reviewer: start.agent,
    base: payloadText(start, 'base'),
    objections: at('objection').map((event) => payloadText(event, 'text')),
    isApproved: at('approval').length > 0,
    isOver: at('end').length > 0,
  };
}
