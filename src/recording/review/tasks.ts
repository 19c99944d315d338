import { exactDuration } from '../../platform/spans.ts';
import { groupBy, isPresent } from '../../platform/lists.ts';
import { listed } from '../../platform/words.ts';
import { changeSummary, pathsOf } from '../../protocols/code/diff.ts';
import { unseenPhrase } from '../../protocols/code/report.ts';
import { isFinished, type Task } from '../../protocols/pairing/rules/tasks.ts';
import { reviewOf, reviewState, submittedNotes } from '../../protocols/pairing/rules/review.ts';
import type { Entry } from '../../protocols/report.ts';
import { outcomeOf } from './advice.ts';
import {
  code,
  facts,
  heading,
  joined,
  paragraph,
  quote,
  typed,
  verdict,
  type Block,
  type Inline,
  type Phrase,
} from './blocks.ts';
import { commitList, diffBlocks } from './changes.ts';
import type { Period, ReviewedTeam } from './reviewed-team.ts';

export function statusOf({ session }: ReviewedTeam, { id, status, meta }: Task): Inline {
  const review = reviewState(session, id);
  if (meta?.taken_back) return verdict('taken back', 'warning');
  if (review === 'approved') return verdict('approved', 'good');
  if (review === 'submitted') return verdict('under review', 'warning');
  if (status === 'done') return verdict('done', 'neutral');
  return verdict(
    status?.replace('_', ' ') ?? 'status unknown',
    status === 'abandoned' ? 'neutral' : 'warning',
  );
}

/** From the first thing that its pair did to its end. */
function taskPeriod(team: ReviewedTeam, { id, status }: Task): Period | null {
  const entries = team.entriesOf(id).filter(({ kind, at }) => kind !== 'task' && at !== null);
  const from = (entries.find(({ kind }) => kind === 'claim') ?? entries[0])?.at ?? null;
  const ending = entries.findLast(({ kind }) => kind === 'complete' || kind === 'abandon');
  const until = isFinished(status) ? (ending?.at ?? null) : team.end;
  return status === 'open' || from === null || until === null ? null : { from, until };
}

const NOTE_LABELS: Partial<Record<string, string>> = {
  ready: 'READY',
  checkpoint: 'Checkpoint',
  complete: 'Completed',
  abandon: 'Abandoned',
};

/** By a message's kind. An assignment only repeats the task, and nudges have a section of their own. */
const CHAT_LABELS: Partial<Record<string, string | null>> = {
  submit: 'Submitted',
  approve: 'Approved',
  assign: null,
  nudge: null,
};

function labelOf({ kind, label }: Entry): string | null {
  if (kind !== 'chat') return NOTE_LABELS[kind] ?? null;
  return Object.hasOwn(CHAT_LABELS, label) ? (CHAT_LABELS[label] ?? null) : 'Said in the chat';
}

/** Without the start that the line above it repeats: the author's name, or the outcome `done`. */
function ownWords({ kind, agent, text }: Entry): string {
  const signature = `${agent ?? ''}: `;
  if (kind === 'complete') return text.replace(/^done(\s+|$)/, '');
  return text.startsWith(signature) ? text.slice(signature.length) : text;
}

/** What its driver said of the work, when it submitted or completed it. */
export function accountOf(team: ReviewedTeam, { id, meta }: Task): string {
  if (meta?.abandon_note) return meta.abandon_note;
  const review = reviewOf(team.session, id);
  if (review) return submittedNotes(review);
  const ending = team.entriesOf(id).findLast(({ kind }) => kind === 'complete' || kind === 'abandon');
  return ending ? ownWords(ending) : '';
}

function noteBlock(team: ReviewedTeam, entry: Entry): Block | null {
  const { kind, agent, at, task, advice } = entry;
  const by = agent === null ? '' : ` by ${agent}`;
  if (advice !== undefined) {
    return paragraph(
      team.link(advice),
      ` ${kind === 'advice' ? 'raised' : 'answered'}${by}, `,
      team.time(at),
      '.',
    );
  }
  const label = labelOf(entry);
  if (label === null) return null;
  const diff = kind === 'checkpoint' ? team.code.checkpoint(entry) : null;
  const source = [`${label}${by}, `, team.time(at), diff ? `; ${changeSummary(diff)}` : ''];
  // The note of an approved task is made from its submission and its verdict, which stand above it.
  const words = kind === 'complete' && reviewOf(team.session, task)?.approval ? '' : ownWords(entry);
  return words === '' ? paragraph(...source, '.') : quote(source, words);
}

function notes(team: ReviewedTeam, task: string | null): Block[] {
  return team.entriesOf(task).flatMap((entry) => noteBlock(team, entry) ?? []);
}

const MAX_EDITED_FILES = 50;

function someFiles(files: readonly Phrase[]): Inline[] {
  const more = files.length > MAX_EDITED_FILES ? [`${files.length - MAX_EDITED_FILES} more`] : [];
  return joined([...files.slice(0, MAX_EDITED_FILES), ...more]);
}

/** Who edited which file how often. Hooks log only the clients' own edit tools, and the diff tells the rest. */
function editsPhrase(team: ReviewedTeam, task: string | null): Inline[] | null {
  const logged = team.editsByTask.get(task) ?? [];
  const phrases = [...groupBy(logged, ({ agent }) => agent)].map(([agent, edits]) => {
    const files = [...groupBy(edits, ({ text }) => text)].map(([path, { length }]) =>
      length > 1 ? [code(path), ` ×${length}`] : code(path),
    );
    return [`${agent ?? 'Someone'}: `, ...someFiles(files)];
  });
  const known = new Set(logged.map(({ text }) => text.replace(/ \(soft lock: .*\)$/, '')));
  const others = pathsOf(team.code.task(task ?? '')?.diff ?? { files: [] }).filter(
    (path) => !known.has(path),
  );
  if (others.length > 0) phrases.push(['through a shell or by hand: ', ...someFiles(others.map(code))]);
  return phrases.length > 0 ? joined(phrases, '; ') : null;
}

function seenPhrase(team: ReviewedTeam, task: Task): Phrase | null {
  if (!team.code.task(task.id)?.diff.files.length) return null;
  const unseen = unseenPhrase(team.code, task);
  if (unseen !== null) return `${unseen} never shown`;
  const look = team.lastLook(task);
  const after = [look?.wasCommitted && 'the commit', look?.wasCompleted && "the task's end"].filter(
    isPresent,
  );
  return look && after.length > 0
    ? [`every line, but the last only after ${listed(after)}, at `, team.time(look.at)]
    : 'every line';
}

function checksPhrase({ session }: ReviewedTeam, { id }: Task): Phrase | null {
  const checks = reviewOf(session, id)?.checks;
  if (!checks) return null;
  if (checks.state === 'running') return 'had not ended';
  if (checks.state === 'passed') return [code(checks.command), ' passed'];
  return [
    code(checks.command),
    ` ${checks.failure}${checks.failedBefore ? ', and was failing before the task' : ''}`,
  ];
}

function tokensOf({ tokensByTask }: ReviewedTeam, { id }: Task): string | null {
  return tokensByTask.get(id)?.toLocaleString('en-US') ?? null;
}

function* codeOfTask(team: ReviewedTeam, task: Task): Generator<Block> {
  const own = team.code.task(task.id);
  if (own === null) return;
  if (own.commits.length > 0) {
    yield heading(4, 'Commits');
    yield commitList(own.commits);
  }
  yield heading(4, `Diff: ${changeSummary(own.diff)}`);
  if (own.uncommitted.length > 0) {
    yield paragraph('Not committed: ', ...joined(own.uncommitted.map(code)), '.');
  }
  yield* diffBlocks(team, own.diff, true);
}

function* taskBlocks(team: ReviewedTeam, task: Task): Generator<Block> {
  const { id, title, description, doneWhen, navigator, advisor } = task;
  const period = taskPeriod(team, task);
  const advice = (team.adviceByTask.get(id) ?? []).map((each) => [
    team.link(each.id),
    ' ',
    outcomeOf(team, each),
  ]);
  yield heading(3, [`${id} `, ...typed(title ?? ''), ' ', statusOf(team, task)], team.anchor(id));
  if (description) yield quote('Description', description);
  yield facts([
    ['Done when', doneWhen && typed(doneWhen)],
    ['Driver', listed(team.driversOf(task)) || null],
    ['Navigator', navigator],
    ['Advisor', advisor],
    ['Time', period && [`${exactDuration(period.until - period.from)}, from `, team.time(period.from)]],
    ['Tokens', tokensOf(team, task)],
    ['Checks', checksPhrase(team, task)],
    ['Seen by the navigator', seenPhrase(team, task)],
    ['Edits', editsPhrase(team, id)],
    ['Advice', advice.length > 0 ? joined(advice) : null],
  ]);
  yield* notes(team, id);
  yield* codeOfTask(team, task);
}

export function* taskSection(team: ReviewedTeam): Generator<Block> {
  const { goal, tasks } = team.session;
  yield heading(2, 'Tasks', team.anchor('tasks'));
  if (goal?.background) yield quote('Background to the goal', goal.background);
  if (tasks.length === 0) yield paragraph('There are none.');
  for (const task of tasks) yield* taskBlocks(team, task);
  const edits = editsPhrase(team, null);
  if (edits !== null || team.entriesOf(null).some(({ kind }) => kind === 'checkpoint')) {
    yield heading(3, 'Outside any task');
    if (edits !== null) yield facts([['Edits', edits]]);
    yield* notes(team, null);
  }
}
