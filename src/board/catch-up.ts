import { LEAD, sameAgent } from '../protocols/names.ts';
import type { Advice } from '../protocols/pairing/rules/advice.ts';
import { flagsOf, type Flag } from '../protocols/pairing/rules/review.ts';
import type { Entry, Need } from '../protocols/report.ts';
import { wholeSeconds } from '../platform/time.ts';
import type { Board } from './board.ts';
import { conversationsOf, type Conversation } from './conversations.ts';
import { episodesOf, type Episode } from './episodes.ts';
import { endsAfter, timelineOf } from './timeline.ts';

/** What the lead has missed. */
export interface CatchUp {
  /** The tasks that were completed or abandoned. */
  readonly finished: readonly Entry[];
  /** Those that were raised or answered. */
  readonly objections: readonly Advice[];
  readonly flags: readonly Flag[];
  /** Those in which an agent has answered. */
  readonly conversations: readonly Conversation[];
  readonly episodes: readonly Episode[];
  /** How many entries of each other kind there were. */
  readonly others: ReadonlyMap<string, number>;
  readonly needs: readonly Need[];
}

const ENDS_TASK = ['complete', 'abandon'];
const BY_HAND = ['nudge', 'decision', 'pause', 'resolved'];
const TOLD_APART = [...ENDS_TASK, 'answer', 'stall', 'prompt', 'failure', 'exit'];

/** For a console that has just been opened: the lead's last word on record, or else the start. */
export function lastHeardFromLead({ histories, now }: Board): number {
  const dated = timelineOf(histories).filter(({ at }) => at !== null);
  // What popcorn does by itself, such as seating a pair, is in the lead's name too.
  const own = dated.findLast(({ agent, label }) => sameAgent(agent, LEAD) && BY_HAND.includes(label));
  return (own ?? dated[0])?.at ?? now;
}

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
    flags: (board.session ? flagsOf(board.session) : []).filter(({ at }) => isNew(at)),
    conversations: conversationsOf(board).filter(
      ({ state, lines }) => state === 'answered' && isNew(lines.at(-1)?.at),
    ),
    episodes: episodesOf(board, board).filter(({ start, end }) => isNew(end ?? start)),
    others,
    needs: board.needs,
  };
}
