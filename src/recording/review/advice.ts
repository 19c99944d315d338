import { exactDuration } from '../../platform/spans.ts';
import { count, listed } from '../../platform/words.ts';
import { changeSummary } from '../../protocols/code/diff.ts';
import { isFixedWithNoChange } from '../../protocols/code/report.ts';
import type { Advice } from '../../protocols/pairing/rules/advice.ts';
import { heading, paragraph, quote, verdict, type Block, type Inline } from './blocks.ts';
import { commitList, diffBlocks } from './changes.ts';
import type { Period, ReviewedTeam } from './reviewed-team.ts';

const MAX_REMARKS = 30;
/** A longer file is not repeated whole under each objection that names it. */
const LONGEST_FILE = 400;

export const isTaken = ({ status }: Advice): boolean => status === 'FIXED' || status === 'INCORPORATED';

export function outcomeOf(team: ReviewedTeam, advice: Advice): Inline {
  const { status, isBlocking } = advice;
  if (isFixedWithNoChange(team.code, advice)) return verdict('FIXED with no change', 'danger');
  if (status === 'OPEN') return verdict(status, isBlocking ? 'danger' : 'warning');
  return verdict(status, isTaken(advice) ? 'good' : 'neutral');
}

/** From its raising to its answer, or to the end. Null where the files do not hold the times. */
export function openPeriod(team: ReviewedTeam, { at, status, resolution }: Advice): Period | null {
  const until = status === 'OPEN' ? team.end : (resolution?.at ?? null);
  return at === null || until === null ? null : { from: at, until };
}

/** What the pair said while it stood. */
function* remarks(team: ReviewedTeam, advice: Advice): Generator<Block> {
  const period = openPeriod(team, advice);
  if (period === null) return;
  const from = advice.event?.order ?? period.from;
  const until = advice.resolution?.event?.order ?? period.until;
  for (const { kind, agent, at, text } of team.entriesBetween(advice.task, { from, until }, MAX_REMARKS)) {
    if (kind !== 'chat' && kind !== 'checkpoint') continue;
    yield quote(
      [`${agent ?? 'Someone'}, in ${kind === 'chat' ? 'the chat' : 'a checkpoint'}, `, team.time(at)],
      text,
    );
  }
}

function* evidence(team: ReviewedTeam, advice: Advice): Generator<Block> {
  if (!team.showsCode) return;
  const excerpts = team.code.excerpts(advice);
  for (const excerpt of excerpts) {
    const { path, first, last } = excerpt;
    const lines = first === last ? `line ${first}` : `lines ${first} to ${last}`;
    yield { kind: 'excerpt', title: `${path}, ${lines}, when it was raised`, excerpt };
  }
  if (advice.type !== 'OBJECTION') return;
  const files = team.code.filesNamedBy(advice);
  for (const file of files) {
    const isAllShown = excerpts.some(
      ({ path, lines }) => path === file.path && lines.length === file.lines.length,
    );
    if (isAllShown || file.lines.length > LONGEST_FILE) continue;
    yield { kind: 'excerpt', title: `All of ${file.path}, when it was raised`, excerpt: file, isAside: true };
  }
  const soFar = excerpts.length === 0 ? team.code.taskWhenRaised(advice) : null;
  if (!soFar?.files.length) return;
  yield paragraph(`It names no line. By then the task had changed this, ${changeSummary(soFar)}:`);
  yield* diffBlocks(team, soFar, true);
}

function* answer(team: ReviewedTeam, advice: Advice): Generator<Block> {
  const { status, resolution } = advice;
  if (status === 'OPEN') yield paragraph('It has not been answered.');
  else {
    const by = resolution?.author ? ` by ${resolution.author}` : '';
    yield quote([`Answered ${status}${by}, `, team.time(resolution?.at)], resolution?.text ?? '');
  }
}

function* fix(team: ReviewedTeam, advice: Advice): Generator<Block> {
  const change = team.code.fix(advice);
  const isObjection = advice.type === 'OBJECTION';
  if (!isObjection && !isTaken(advice)) return;
  if (change === null) {
    if (isObjection && team.code.hasSnapshots) yield paragraph('No snapshots were taken for it.');
    return;
  }
  const { diff, commits, uncertain } = change;
  const span = advice.status === 'OPEN' ? 'since it was raised' : 'between its raising and its answer';
  if (diff.files.length === 0) yield paragraph(`The code did not change ${span}.`);
  else {
    yield paragraph(`What changed ${span}, ${changeSummary(diff)}:`);
    yield* diffBlocks(team, diff, !isObjection);
  }
  if (commits.length > 0) {
    yield paragraph(`${count(commits.length, 'commit')} ${span}:`);
    yield commitList(commits);
  }
  if (uncertain.length > 0) {
    yield paragraph(
      `${listed(uncertain)} changed before a snapshot could read it, so this may hold too much or too little.`,
    );
  }
}

function* adviceBlocks(team: ReviewedTeam, advice: Advice): Generator<Block> {
  const { id, type, author, task, at, text, status } = advice;
  const isObjection = type === 'OBJECTION';
  yield heading(3, [isObjection ? `${id} ` : `${type} ${id} `, outcomeOf(team, advice)], team.anchor(id));
  const onTask = task !== null && team.session.task(task) ? [' on ', team.link(task)] : [];
  const period = isObjection ? openPeriod(team, advice) : null;
  const blocked =
    period &&
    `; ${status === 'OPEN' ? 'has blocked' : 'blocked'} for ${exactDuration(period.until - period.from)}`;
  yield quote(
    [`Raised by ${author ?? 'an unknown author'}`, ...onTask, ', ', team.time(at), blocked ?? ''],
    text,
  );
  yield* evidence(team, advice);
  if (isObjection) yield* remarks(team, advice);
  yield* answer(team, advice);
  yield* fix(team, advice);
}

export function* adviceSections(team: ReviewedTeam): Generator<Block> {
  const { advice } = team.session;
  const objections = advice.filter(({ type }) => type === 'OBJECTION');
  yield heading(2, 'Objections', team.anchor('objections'));
  if (objections.length === 0) yield paragraph('None was raised.');
  for (const item of objections) yield* adviceBlocks(team, item);
  if (advice.length > objections.length) yield heading(2, 'Other advice', team.anchor('advice'));
  for (const item of advice) if (item.type !== 'OBJECTION') yield* adviceBlocks(team, item);
}
