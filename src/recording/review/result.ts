import { exactDuration } from '../../platform/spans.ts';
import { groupBy } from '../../platform/lists.ts';
import { isoSeconds } from '../../platform/time.ts';
import { KB } from '../../platform/limits.ts';
import { endOf, count, listed } from '../../platform/words.ts';
import { changeSummary, diffOfSnapshots, sizeText } from '../../protocols/code/diff.ts';
import { isFixedWithNoChange } from '../../protocols/code/report.ts';
import { verificationState, verificationText } from '../../protocols/pairing/rules/verification.ts';
import { facts, heading, paragraph, quote, verdict, type Block, type Phrase } from './blocks.ts';
import type { ReviewedTeam } from './reviewed-team.ts';
import { risksOf } from './risks.ts';
import { statusOf, taskPeriod } from './tasks.ts';

const number = (amount: number): string => amount.toLocaleString('en-US');

function timeText({ period, session }: ReviewedTeam): string {
  if (period === null) return 'not known';
  const start = isoSeconds(period.from).slice(0, 16).replace('T', ' ');
  const state = session.isClosed ? 'closed' : 'still open';
  return `${exactDuration(period.until - period.from)} from ${start} UTC; the team is ${state}`;
}

function tokensText({ board }: ReviewedTeam): string {
  const agents = board.agents.flatMap(({ name, tokens }) => (tokens === null ? [] : [{ name, tokens }]));
  if (agents.length === 0) return 'not known';
  const total = agents.reduce((sum, { tokens }) => sum + tokens, 0);
  return `${number(total)}: ${agents.map(({ name, tokens }) => `${name} ${number(tokens)}`).join(', ')}`;
}

function verificationPhrase({ session: { verification } }: ReviewedTeam): Phrase {
  if (verification === null) return 'none was set';
  const state = verificationState(verification);
  const tone = state === 'failed' ? 'danger' : 'warning';
  return [
    verdict(state.replace('_', ' '), state === 'passed' ? 'good' : tone),
    ` ${verificationText(verification)}`,
  ];
}

function objectionsText({ session, code }: ReviewedTeam): string {
  const objections = session.advice.filter(({ type }) => type === 'OBJECTION');
  const outcomes = [
    ...groupBy(objections, (each) =>
      isFixedWithNoChange(code, each) ? 'called fixed with no change' : each.status.toLowerCase(),
    ),
  ];
  if (objections.length === 0) return 'none';
  return `${objections.length}: ${listed(outcomes.map(([status, each]) => `${each.length} ${status}`))}`;
}

function codeText({ code, showsCode }: ReviewedTeam): string {
  if (!code.hasSnapshots) return code.notice ?? '';
  const tasks = [...code.marks.tasks.values()];
  const snapshots = tasks.flatMap((task) => task.snapshots).sort((a, b) => a.number - b.number);
  const commits = tasks.reduce((sum, task) => sum + task.commits.length, 0);
  const summary = `${changeSummary(diffOfSnapshots(code.journal, snapshots))}, ${count(commits, 'commit')}.`;
  return [summary, showsCode ? '' : 'Its lines are left out of this review.', code.notice ?? '']
    .join(' ')
    .trim();
}

function taskTable(team: ReviewedTeam): Block {
  const rows = team.session.tasks.map((task): Phrase[] => {
    const period = taskPeriod(team, task);
    const diff = team.code.task(task.id)?.diff;
    const tokens = team.tokensByTask.get(task.id);
    return [
      [team.link(task.id), ` ${task.title ?? ''}`],
      statusOf(task),
      listed(team.driversOf(task)),
      task.navigator ?? '',
      period ? exactDuration(period.until - period.from) : '',
      tokens === undefined ? '' : number(tokens),
      diff ? sizeText(diff) : '',
    ];
  });
  const head = ['Task', 'Status', 'Driver', 'Navigator', 'Time', 'Tokens', 'Lines'];
  const isUsed = head.map((_, column) => rows.some((row) => row[column] !== ''));
  const used = <Cell>(row: readonly Cell[]): Cell[] => row.filter((_, column) => isUsed[column]);
  return { kind: 'table', head: used(head), rows: rows.map(used) };
}

export function* resultSection(team: ReviewedTeam): Generator<Block> {
  const { goal, tasks, verification } = team.session;
  const done = tasks.filter(({ status }) => status === 'done');
  yield heading(2, 'Result', team.anchor('result'));
  yield facts([
    ['Goal', goal?.title ?? 'none was set'],
    ['Tasks', `${done.length} of ${tasks.length} done`],
    ['Code', codeText(team)],
    ['Objections', objectionsText(team)],
    ['Verification', verificationPhrase(team)],
    ['Time', timeText(team)],
    ['Tokens', tokensText(team)],
  ]);
  if (tasks.length > 0) yield taskTable(team);
  const risks = risksOf(team);
  yield heading(3, 'Still open or at risk');
  yield risks.length > 0 ? { kind: 'list', items: risks } : paragraph('Nothing.');
  if (verification?.last?.failure && team.showsCode) {
    yield {
      kind: 'output',
      title: 'The end of what the verification printed',
      // Release 0195f16 cut it at 4 KB, wherever that fell.
      text: endOf(verification.last.output, 4 * KB - 1),
    };
  }
  if (goal?.background) yield quote('Background to the goal', goal.background);
}
