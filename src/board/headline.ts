import { blockingAdvice } from '../protocols/pairing/rules/advice.ts';
import { flagsOf } from '../protocols/pairing/rules/review.ts';
import { LEAD } from '../protocols/names.ts';
import type { Board } from './board.ts';
import { reviewStageOf, type ReviewStage } from './review-text.ts';
import { whoseTurn } from './whose-turn.ts';

/** The few facts that head every view of the board. */
export interface Headline {
  readonly team: string | null;
  readonly task: string | null;
  /** How far that task's submission has got. */
  readonly review: ReviewStage | null;
  /** How many caveats the agents have left for the lead. */
  readonly flags: number;
  /** `1/3 done`, once there are tasks. */
  readonly progress: string | null;
  /** `expert's turn`, or `your turn` for the lead. Null when no work is open. */
  readonly turn: string | null;
  readonly blocking: number;
  /** The ledger may hold an objection that cannot be read, so "nothing blocks" would be a guess. */
  readonly isInDoubt: boolean;
}

export function headlineOf(board: Board): Headline {
  const { session, needs } = board;
  const next = whoseTurn(board);
  const tasks = session?.tasks.filter(({ status }) => status !== 'abandoned') ?? [];
  const current = session?.isClosed ? null : session?.currentTask;
  return {
    team: session?.team ?? null,
    task: current ? [current.id, current.title].filter(Boolean).join(' ') : null,
    review: session && reviewStageOf(session, current?.id),
    flags: session ? flagsOf(session).length : 0,
    progress:
      tasks.length > 0
        ? `${tasks.filter(({ status }) => status === 'done').length}/${tasks.length} done`
        : null,
    turn: session?.pausedAt ? 'paused' : next && (next === LEAD ? 'your turn' : `${next}'s turn`),
    blocking: blockingAdvice(session?.advice ?? []).length,
    isInDoubt: needs.some(({ kind }) => kind === 'unreadable'),
  };
}
