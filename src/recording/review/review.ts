import { boardAt } from '../../board/board.ts';
import { factsOf } from '../../board/facts.ts';
import type { Files } from '../../files/reading/files.ts';
import { codeOf } from '../../protocols/code/code.ts';
import { teamEnds, timeAfter, type Moment } from '../moments.ts';
import type { Recording } from '../recording.ts';
import { adviceSections } from './advice.ts';
import { heading, paragraph, type Block } from './blocks.ts';
import { diffSection } from './changes.ts';
import {
  conversationSection,
  escalationSection,
  lastReviewSection,
  retroSection,
  stallSection,
} from './course.ts';
import { payoffSection } from './payoff.ts';
import { resultSection } from './result.ts';
import { anchorIn, ReviewedTeam } from './reviewed-team.ts';
import { taskSection } from './tasks.ts';

export interface ReviewRequest {
  readonly title: string;
  /** Each team's files, and the time at which they were as they are. */
  readonly teams: readonly { readonly files: Files; readonly at: number }[];
  /** Null when there is no recording. */
  readonly moments: readonly Moment[] | null;
  readonly showsCode: boolean;
  /** Only the result, short enough for a pull request. */
  readonly isSummary: boolean;
}

/** Each team of a recording, as it was last on show. */
export function teamsIn(recording: Recording): ReviewRequest['teams'] {
  const teams = teamEnds(recording).map((count) => ({
    files: recording.filesAfter(count),
    at: timeAfter(recording, count),
  }));
  const byName = new Map(teams.map((team) => [team.files.team, team]));
  if (byName.size > 1) byName.delete(null);
  return [...byName.values()];
}

function* loopSection(files: Files | undefined): Generator<Block> {
  const loops = files ? factsOf(files).loops : [];
  if (loops.length === 0) return;
  yield heading(2, 'Loops');
  yield {
    kind: 'table',
    head: ['Loop', 'Gate', 'State'],
    rows: loops.map(({ id, gate, state }) => [id, gate, state]),
  };
}

/** The sections that a reader most wants to reach. */
export function contentsOf({ teams, moments, isSummary }: ReviewRequest): { text: string; anchor: string }[] {
  if (isSummary) return [];
  const names = teams.flatMap(({ files }) => files.team ?? []);
  const replay = moments ? [{ text: 'Replay', anchor: 'replay' }] : [];
  const [only] = names;
  if (only === undefined || names.length > 1) {
    return [...names.map((name) => ({ text: name, anchor: anchorIn(name, 'result') })), ...replay];
  }
  const link = (text: string, id: string): { text: string; anchor: string } => ({
    text,
    anchor: anchorIn(only, id),
  });
  const hasDiff = teams.some(({ files }) => codeOf(files).whole.files.length > 0);
  return [
    link('Result', 'result'),
    ...(hasDiff ? [link('Diff', 'diff')] : []),
    link('Tasks', 'tasks'),
    link('Objections', 'objections'),
    ...replay,
    link('Pairing', 'payoff'),
  ];
}

/** The result comes first, and whether pairing paid last. */
export function* reviewBlocks(request: ReviewRequest): Generator<Block> {
  const { title, teams, moments, showsCode, isSummary } = request;
  const reviewed = teams.flatMap(({ files, at }) => {
    const board = boardAt(files, at);
    return board.session ? [new ReviewedTeam(board, board.session, showsCode, moments)] : [];
  });
  const replay: Block[] = moments ? [{ kind: 'replay', moments }] : [];
  const loops = moments ? [...loopSection(teams.at(-1)?.files)] : [];
  yield heading(1, `Review: ${title}`);
  if (reviewed.length === 0) yield* [paragraph('No team was at work.'), ...replay, ...loops];
  for (const team of reviewed) {
    if (reviewed.length > 1) yield heading(1, `Team ${team.session.team}`);
    yield* resultSection(team, isSummary);
    if (isSummary) continue;
    yield* diffSection(team);
    yield* taskSection(team);
    yield* adviceSections(team);
    yield* lastReviewSection(team);
    yield* conversationSection(team);
    if (team === reviewed[0]) yield* replay;
    yield* escalationSection(team);
    yield* stallSection(team);
    if (team === reviewed.at(-1)) yield* loops;
    yield* retroSection(team);
    yield* payoffSection(team);
  }
}
