import { exactDuration } from '../../platform/spans.ts';
import { groupBy } from '../../platform/lists.ts';
import { isoSeconds } from '../../platform/time.ts';
import { KB } from '../../platform/limits.ts';
import { endOf, count, listed, oneLine } from '../../platform/words.ts';
import { changeSummary, sizeText } from '../../protocols/code/diff.ts';
import { isFixedWithNoChange } from '../../protocols/code/report.ts';
import { flagsOf, reviewOf, reviewState } from '../../protocols/pairing/rules/review.ts';
import { lastReviewOf } from '../../protocols/pairing/rules/run.ts';
import type { Task } from '../../protocols/pairing/rules/tasks.ts';
import {
  somePaths,
  verificationState,
  verificationText,
} from '../../protocols/pairing/rules/verification.ts';
import { isTaken } from './advice.ts';
import {
  facts,
  gist,
  heading,
  paragraph,
  quote,
  typed,
  verdict,
  type Block,
  type Inline,
  type Phrase,
} from './blocks.ts';
import { commitName, sumNote } from './changes.ts';
import type { ReviewedTeam } from './reviewed-team.ts';
import { risksOf } from './risks.ts';
import { accountOf, statusOf } from './tasks.ts';

// The top of a review, from which a lead says whether to merge.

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
  if (verification === null) return [verdict('none', 'warning'), ' No command was set to check this work'];
  const state = verificationState(verification);
  const tone = state === 'failed' ? 'danger' : 'warning';
  const { commit } = verification;
  const loose = commit?.uncommitted.length
    ? ` with uncommitted changes to ${somePaths(commit.uncommitted)}`
    : '';
  return [
    verdict(state.replace('_', ' '), state === 'passed' ? 'good' : tone),
    ` ${verificationText(verification)}`,
    ...(commit ? [', on the code of commit ', commitName(commit.hash), loose] : []),
  ];
}

function tasksText({ session }: ReviewedTeam): string {
  const tasks = session.tasks.filter(({ meta }) => !meta?.plan?.removed);
  const done = tasks.filter(({ status }) => status === 'done');
  const approved = done.filter(({ id }) => reviewState(session, id) === 'approved').length;
  return `${done.length} of ${tasks.length} done${approved > 0 ? `, ${approved} approved by a navigator` : ''}`;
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

function codePhrase(team: ReviewedTeam): Phrase {
  const { code, commits, showsCode, board, session } = team;
  const diff = code.whole;
  if (!code.hasSnapshots) return code.notice ?? '';
  const branch = board.teams.find(({ name }) => name === session.team)?.branch;
  return [
    diff.files.length > 0 ? team.link('diff', changeSummary(diff)) : changeSummary(diff),
    `, ${count(commits.length, 'commit')}${branch ? ` on ${branch}` : ''}.`,
    showsCode ? '' : ' Its lines are left out of this review.',
    code.notice === null ? '' : ` ${code.notice}`,
  ];
}

function lastReviewPhrase(team: ReviewedTeam): Phrase | null {
  const review = lastReviewOf(team.session);
  if (review?.isApproved) {
    return [verdict('approved', 'good'), ' by an agent that read the whole change afresh'];
  }
  if (!review?.objections.length) return null;
  const task = team.session.events.findLast(({ name }) => name === 'last_review')?.task;
  return [
    verdict(count(review.objections.length, 'objection'), 'warning'),
    ' by an agent that read the whole change afresh',
    ...(task ? ['; see ', team.link(task)] : []),
  ];
}

function* warnings(team: ReviewedTeam): Generator<Block> {
  const flags = flagsOf(team.session).map(({ agent, task, text }): Phrase => [
    verdict('flag', 'warning'),
    ` ${agent}`,
    ...(task === null ? [] : [' on ', team.link(task)]),
    ': ',
    ...typed(oneLine(text)),
  ]);
  const risks = risksOf(team);
  yield heading(3, 'Before you merge');
  if (risks.length + flags.length > 0) yield { kind: 'list', items: [...flags, ...risks] };
  if (flags.length === 0) {
    yield paragraph(
      `No agent raised a flag${risks.length === 0 ? ', and the record shows no open step' : ''}. `,
      'That does not rule out a fault or a breaking change: read what the tasks say, and the diff.',
    );
  }
  const last = team.session.verification?.last;
  if (last?.failure && team.showsCode) {
    // Release 0195f16 cut it at 4 KB, wherever that fell.
    yield {
      kind: 'output',
      title: 'The end of what the verification printed',
      text: endOf(last.output, 4 * KB - 1),
    };
  }
}

function taskLine(team: ReviewedTeam, task: Task): Inline[] {
  const approver = reviewState(team.session, task.id) && reviewOf(team.session, task.id)?.approval?.agent;
  const drivers = listed(team.driversOf(task));
  const diff = team.code.task(task.id)?.diff;
  return [
    team.link(task.id),
    ' ',
    ...gist(task.title ?? '', 100),
    ' ',
    statusOf(team, task),
    approver ? ` by ${approver}` : '',
    drivers && `${approver ? ',' : ''} driven by ${drivers}`,
    diff ? `, ${sizeText(diff)}` : '',
  ];
}

/** Each task with its driver's own account, since a caveat that nobody flagged may stand there. */
function* taskResults(team: ReviewedTeam, isBrief: boolean): Generator<Block> {
  const { tasks } = team.session;
  if (tasks.length === 0) return;
  yield heading(3, 'What came of each task');
  const results = tasks.map((task) => ({ line: taskLine(team, task), account: accountOf(team, task) }));
  if (isBrief) {
    yield {
      kind: 'list',
      items: results.map(({ line, account }) => (account ? [...line, ': ', ...gist(account, 300)] : line)),
    };
  } else for (const { line, account } of results) yield account ? quote(line, account) : paragraph(...line);
  const note = sumNote(team);
  if (note !== null) yield paragraph(note);
}

function* adviceTaken(team: ReviewedTeam): Generator<Block> {
  const items = team.session.advice.filter(isTaken).flatMap((advice): Phrase[] => {
    const diff = team.code.fix(advice)?.diff;
    if (diff?.files.length === 0) return [];
    const { id, author, text, resolution } = advice;
    const size = diff ? changeSummary(diff) : 'its change was not captured';
    return [
      [
        team.link(id),
        `${author ? ` by ${author}` : ''}: `,
        ...gist(text),
        ' → ',
        ...gist(resolution?.text ?? ''),
        ` (${size})`,
      ],
    ];
  });
  if (items.length > 0) yield* [heading(3, 'Advice that changed the code'), { kind: 'list', items } as const];
}

export function* resultSection(team: ReviewedTeam, isBrief: boolean): Generator<Block> {
  const { goal } = team.session;
  yield heading(2, 'Result', team.anchor('result'));
  yield facts([
    ['Goal', typed(goal?.title ?? 'none was set')],
    ['Tasks', tasksText(team)],
    ['Verification', verificationPhrase(team)],
    ['Last review', lastReviewPhrase(team)],
    ['Code', codePhrase(team)],
    ['Objections', objectionsText(team)],
  ]);
  yield* warnings(team);
  yield* taskResults(team, isBrief);
  yield* adviceTaken(team);
  yield heading(3, 'Cost');
  yield facts([
    ['Time', timeText(team)],
    ['Tokens', tokensText(team)],
  ]);
}
