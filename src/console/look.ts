import type { Board } from '../board/board.ts';
import type { TimelineFilter } from '../board/timeline.ts';
import type { Pane, Subject } from './pane.ts';

/** Everything that a view needs to say what it shows. */
export interface Look {
  readonly board: Board;
  /** The board's time in coarse steps, so that all ages change together and seldom. */
  readonly now: number;
  /** The ID of the focused pane, once the lead has chosen one. */
  readonly focus: string | undefined;
  readonly filter: TimelineFilter;
  /** The loop's document that the lead has turned to. */
  readonly document: string | null;
  /** Faults of the console's own, such as a recording that stopped. */
  readonly warnings: readonly string[];
  /** The first key of a command, or null when it is not on offer. */
  readonly keyOf: (command: string) => string | null;
  readonly subjectIn: (pane: Pane) => Subject;
}
