import type { Board } from '../../board/board.ts';
import { episodesOf, type Episode } from '../../board/episodes.ts';
import { timelineOf } from '../../board/timeline.ts';
import { spendingOf } from '../../board/tokens.ts';
import { groupBy, unique } from '../../platform/lists.ts';
import { firstIndexWhere } from '../search.ts';
import { isoSeconds, parseTime, wholeSeconds } from '../../platform/time.ts';
import type { Code } from '../../protocols/code/code.ts';
import type { Commit } from '../../protocols/code/formats/records.ts';
import { sameAgent } from '../../protocols/names.ts';
import type { Advice } from '../../protocols/pairing/rules/advice.ts';
import type { Drive } from '../../protocols/pairing/rules/rotation.ts';
import type { Task } from '../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import type { Entry } from '../../protocols/report.ts';
import { episodeKey, type Moment } from '../moments.ts';
import type { Inline } from './blocks.ts';

export interface Period {
  readonly from: number;
  readonly until: number;
}

export function anchorIn(team: string, id: string): string {
  return `${team}-${id}`;
}

/** One team as its review needs it, with each look-up worked out once. */
export class ReviewedTeam {
  readonly board: Board;
  readonly session: Session;
  readonly code: Code;
  /** Whether lines of code may be shown. Names and sizes of files always may. */
  readonly showsCode: boolean;
  readonly commits: readonly Commit[];
  /** From its first entry to its end. */
  readonly period: Period | null;
  /** The time up to which what is still open is counted. */
  readonly end: number;
  readonly adviceByTask: ReadonlyMap<string | null, readonly Advice[]>;
  readonly editsByTask: ReadonlyMap<string | null, readonly Entry[]>;
  readonly episodes: readonly Episode[];
  readonly tokensByTask = new Map<string | null, number>();
  readonly #drivesByTask: ReadonlyMap<string, readonly Drive[]>;
  readonly #entriesByTask: ReadonlyMap<string | null, readonly Entry[]>;

  constructor(board: Board, session: Session, showsCode: boolean, moments: readonly Moment[] | null) {
    const { now } = board;
    this.board = board;
    this.session = session;
    this.code = board.code;
    this.showsCode = showsCode;
    this.commits = board.code.journal.snapshots.slice(1).flatMap(({ commits }) => commits);
    const ownSources = board.histories.filter(
      ({ source }) => ['events', 'log', 'advice'].includes(source) || source.startsWith(`${session.folder}/`),
    );
    const entries = timelineOf(ownSources);
    const closedAt = session.isClosed ? entries.findLast(({ kind }) => kind === 'close')?.at : null;
    const from = entries.find(({ at }) => at !== null)?.at ?? null;
    const lastAt = closedAt ?? entries.findLast(({ at }) => at !== null)?.at ?? null;
    this.end = session.isClosed ? (lastAt ?? now) : now;
    this.period = from === null ? null : { from, until: this.end };
    this.adviceByTask = groupBy(session.advice, ({ task }) => task);
    const edits = board.histories.find(({ source }) => source === 'edits')?.entries ?? [];
    this.editsByTask = groupBy(
      edits.filter(({ kind }) => kind === 'edit'),
      ({ task }) => task,
    );
    // A recording also knows the stalls whose edits have since left the window of the edit log.
    const recorded = (moments ?? []).flatMap(({ team, episode }) =>
      episode && team === session.team ? [episode] : [],
    );
    const episodes = new Map(
      [...recorded, ...episodesOf(board, board)].map((each) => [episodeKey(each), each]),
    );
    this.episodes = [...episodes.values()].sort((a, b) => a.start - b.start);
    for (const { task, tokens } of spendingOf(board)) {
      this.tokensByTask.set(task, (this.tokensByTask.get(task) ?? 0) + tokens);
    }
    this.#drivesByTask = groupBy(session.drives, ({ task }) => task);
    this.#entriesByTask = groupBy(entries, ({ task }) => task);
  }

  /** In the order of driving. */
  driversOf({ id, driver }: Task): string[] {
    const drivers = (this.#drivesByTask.get(id) ?? []).map((drive) => drive.driver);
    return unique(drivers.length === 0 && driver !== null ? [driver] : drivers);
  }

  /** When a task's navigator was last shown some of its code, and what had happened by then. */
  lastLook({ id, navigator }: Task): { at: number; wasCompleted: boolean; wasCommitted: boolean } | null {
    const look = this.code.journal.shown.findLast(
      ({ task, agent }) => task === id && sameAgent(agent, navigator),
    );
    const at = parseTime(look?.at);
    const own = this.code.marks.tasks.get(id);
    if (at === null || !own) return null;
    const committedAt = own.commits.flatMap((commit) => parseTime(commit.at) ?? []);
    return {
      at,
      wasCompleted: own.hasEnded && at > (own.snapshots.at(-1)?.at ?? Infinity),
      // A commit's time is to the second.
      wasCommitted: committedAt.length > 0 && wholeSeconds(at) > Math.max(...committedAt),
    };
  }

  /** Oldest first. */
  entriesOf(task: string | null): readonly Entry[] {
    return this.#entriesByTask.get(task) ?? [];
  }

  /** The entries of a task from `from` to `until`, but no more than `most`. */
  entriesBetween(task: string | null, { from, until }: Period, most: number): readonly Entry[] {
    const entries = this.entriesOf(task);
    const start = firstIndexWhere(entries, ({ order }) => order >= from);
    return entries.slice(start, start + most).filter(({ order }) => order <= until);
  }

  anchor(id: string): string {
    return anchorIn(this.session.team, id);
  }

  link(id: string, text = id): Inline {
    return { kind: 'link', text, anchor: this.anchor(id) };
  }

  /** The time of day in UTC, with the date where that is not the day on which the team began. */
  time(at: number | null | undefined): Inline {
    if (typeof at !== 'number') return 'time unknown';
    const [date = '', clock = ''] = isoSeconds(at).slice(0, -1).split('T');
    const isFirstDay = isoSeconds(this.period?.from ?? at).startsWith(date);
    return { kind: 'time', at, text: isFirstDay ? clock : `${date} ${clock}` };
  }
}
