import { sameAgent } from '../../names.ts';
import type { Session } from '../session.ts';
import { blockingAdvice, type Advice } from './advice.ts';
import { openEscalations } from './escalations.ts';
import { readyOf } from './notes.ts';
import { reviewOf, type Review } from './review.ts';
import { blockersOf, type Task } from './tasks.ts';
import { answerersOf } from './addressees.ts';

// While a task is under way, the next move is always one agent's, or the checks'.

export type Move =
  | { readonly kind: 'ready' | 'drive' | 'fix_checks' | 'resubmit' | 'verdict' }
  | { readonly kind: 'answer'; readonly advice: readonly Advice[] };

export type Turn = Move & {
  readonly task: Task;
  readonly agent: string;
  /** The same for as long as the same thing is awaited, so that a reminder of it is given once. */
  readonly key: string;
};

const CHANGES_CODE = ['FIXED', 'INCORPORATED'];

/** Advice that a reviewer gave in place of an approval. */
function adviceSince({ advice }: Session, { driver }: Task, { submission }: Review): Advice[] {
  return advice.filter(
    ({ type, author, event, at }) =>
      type !== 'FYI' && !sameAgent(author, driver) && (event?.order ?? at ?? 0) > submission.order,
  );
}

function nextMove(session: Session, task: Task, review: Review | null): Move | null {
  const objections = blockingAdvice(session.advice);
  if (objections.length > 0) return { kind: 'answer', advice: objections };
  if (review === null) {
    const navigator = session.teammate(task.navigator);
    return { kind: navigator?.task === task.id && readyOf(session, navigator) === null ? 'ready' : 'drive' };
  }
  if (review.checks?.state === 'running') return null;
  if (review.checks?.state === 'failed') return { kind: 'fix_checks' };
  const advice = adviceSince(session, task, review);
  const open = advice.filter(({ status }) => status === 'OPEN');
  if (open.length > 0) return { kind: 'answer', advice: open };
  return { kind: advice.some(({ status }) => CHANGES_CODE.includes(status)) ? 'resubmit' : 'verdict' };
}

function whoseMove(session: Session, { navigator }: Task, move: Move): string | null {
  const [advice] = move.kind === 'answer' ? move.advice : [];
  if (advice) return answerersOf(session, advice)[0] ?? null;
  return move.kind === 'ready' || move.kind === 'verdict' ? navigator : null;
}

/** Null while no task is driven, the checks run, or the team waits for the lead. */
export function turnOf(session: Session): Turn | null {
  const task = session.currentTask;
  if (!task?.driver || session.isClosed || session.isShuttingDown) return null;
  if (session.pausedAt !== null || openEscalations(session).length > 0) return null;
  const review = reviewOf(session, task.id);
  const move = nextMove(session, task, review);
  if (move === null) return null;
  const agent = whoseMove(session, task, move) ?? task.driver;
  const about = move.kind === 'answer' ? move.advice.at(-1)?.id : review?.submissions.length;
  return { ...move, task, agent, key: `${task.id} ${move.kind} ${about ?? 0}` };
}

/** The task that can start once the current one has ended. */
export function upcomingTask({ tasks, currentTask }: Session): Task | undefined {
  return tasks.find(
    (task) => task.status === 'open' && blockersOf(task, tasks).every((id) => id === currentTask?.id),
  );
}
