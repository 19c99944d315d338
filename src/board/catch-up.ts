import type { Advice } from '../protocols/pairing/rules/advice.ts';
import type { Entry, Need } from '../protocols/report.ts';
import { wholeSeconds } from '../platform/time.ts';
import type { Board } from './board.ts';
import { episodesOf, type Episode } from './episodes.ts';
import { endsAfter, timelineOf } from './timeline.ts';

/** What the lead has missed. */
export interface CatchUp {
  /** The tasks that were completed or abandoned. */
  readonly finished: readonly Entry[];
  /** Those that were raised or answered. */
  readonly objections: readonly Advice[];
  readonly episodes: readonly Episode[];
  /** How many entries of each other kind there were. */
  readonly others: ReadonlyMap<string, number>;
  readonly needs: readonly Need[];
}

const ENDS_TASK = ['complete', 'abandon'];
const TOLD_APART = [...ENDS_TASK, 'stall', 'prompt', 'failure', 'exit'];

export function catchUpOf(board: Board, since: number): CatchUp {
  const entries = timelineOf(board.histories).filter((entry) => endsAfter(entry, since));
  const isNew = (at: number | null | undefined): boolean => (at ?? -Infinity) >= wholeSeconds(since);
  const others = new Map<string, number>();
  for (const { kind } of entries) {
    if (!TOLD_APART.includes(kind)) others.set(kind, (others.get(kind) ?? 0) + 1);
  }
  return {
    finished: entries.filter(({ kind }) => ENDS_TASK.includes(kind)),
    objections: (board.session?.advice ?? []).filter(
      ({ type, at, resolution }) => type === 'OBJECTION' && (isNew(at) || isNew(resolution?.at)),
    ),
    episodes: episodesOf(board, board).filter(({ start, end }) => isNew(end ?? start)),
    others,
    needs: board.needs,
  };
}
