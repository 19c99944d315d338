import { exactDuration } from '../../platform/spans.ts';
import { groupBy } from '../../platform/lists.ts';
import { count } from '../../platform/words.ts';
import { isFixedWithNoChange } from '../../protocols/code/report.ts';
import { agentKey } from '../../protocols/names.ts';
import type { Advice } from '../../protocols/pairing/rules/advice.ts';
import { isTaken, openPeriod } from './advice.ts';
import { heading, paragraph, type Block } from './blocks.ts';
import type { ReviewedTeam } from './reviewed-team.ts';

/** Objections that stood at the same time blocked once. */
function timeBlocked(team: ReviewedTeam, objections: readonly Advice[]): string {
  const periods = objections.flatMap((each) => openPeriod(team, each) ?? []).sort((a, b) => a.from - b.from);
  if (periods.length === 0) return objections.length === 0 ? '0s' : 'not known';
  let total = 0;
  let countedUntil = -Infinity;
  for (const { from, until } of periods) {
    total += Math.max(0, until - Math.max(from, countedUntil));
    countedUntil = Math.max(countedUntil, until);
  }
  return `${periods.length < objections.length ? 'at least ' : ''}${exactDuration(total)}`;
}

function tally(
  team: ReviewedTeam,
  advice: readonly Advice[],
): { objections: Advice[]; upheld: number; rejected: number } {
  const objections = advice.filter(({ type }) => type === 'OBJECTION');
  return {
    objections,
    upheld: objections.filter((each) => isTaken(each) && !isFixedWithNoChange(team.code, each)).length,
    rejected: objections.filter(({ status }) => status === 'REJECTED').length,
  };
}

/** Every navigator has a row, and so has anyone else who gave advice. */
function rows(team: ReviewedTeam): string[][] {
  const { tasks, advice } = team.session;
  const navigators = tasks.flatMap(({ navigator }) => navigator ?? []);
  const authorOf = ({ author }: Advice): string => author ?? 'unknown';
  const names = new Map([...navigators, ...advice.map(authorOf)].map((name) => [agentKey(name), name]));
  const navigated = groupBy(navigators, agentKey);
  const given = groupBy(advice, (each) => agentKey(authorOf(each)));
  return [...names].map(([key, name]) => {
    const own = given.get(key) ?? [];
    const { objections, upheld, rejected } = tally(team, own);
    const other = own.filter(({ type }) => type !== 'OBJECTION');
    return [
      name,
      String(navigated.get(key)?.length ?? 0),
      String(upheld),
      String(rejected),
      String(objections.length - upheld - rejected),
      timeBlocked(team, objections),
      `${other.filter(isTaken).length} of ${other.length}`,
    ];
  });
}

export function* payoffSection(team: ReviewedTeam): Generator<Block> {
  const { objections, upheld, rejected } = tally(team, team.session.advice);
  const unsettled = objections.length - upheld - rejected;
  yield heading(2, 'Did pairing pay?', team.anchor('payoff'));
  if (objections.length === 0) {
    yield paragraph('No objection was raised, so none caught a fault and none cost time.');
  } else {
    yield paragraph(
      `Of ${count(objections.length, 'objection')}, the driver upheld ${upheld} and rejected ${rejected}. `,
      unsettled > 0 ? `Neither is true of ${unsettled}: open, only noted, or FIXED with no change. ` : '',
      `Time blocked: ${timeBlocked(team, objections)}`,
      team.period ? ` of ${exactDuration(team.period.until - team.period.from)}.` : '.',
    );
  }
  const head = [
    'Navigator',
    'Tasks navigated',
    'Upheld',
    'Rejected',
    'Neither',
    'Time blocked',
    'Other advice taken',
  ];
  const body = rows(team);
  if (body.length > 0) yield { kind: 'table', head, rows: body };
}
