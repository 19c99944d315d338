import { exactDuration } from '../../platform/spans.ts';
import { groupBy } from '../../platform/lists.ts';
import { count, listed } from '../../platform/words.ts';
import { changeSummary } from '../../protocols/code/diff.ts';
import { unseenPhrase } from '../../protocols/code/report.ts';
import { isFinished, type Task } from '../../protocols/pairing/rules/tasks.ts';
import type { Entry } from '../../protocols/report.ts';
import { outcomeOf } from './advice.ts';
import {
  code,
  facts,
  heading,
  joined,
  paragraph,
  quote,
  verdict,
  type Block,
  type Inline,
} from './blocks.ts';
import { commitList, diffBlocks } from './changes.ts';
import type { Period, ReviewedTeam } from './reviewed-team.ts';

export function statusOf({ status, meta }: Task): Inline {
  if (meta?.taken_back) return verdict('taken back', 'warning');
  if (status === 'done') return verdict('done', 'good');
  return verdict(
    status?.replace('_', ' ') ?? 'status unknown',
    status === 'abandoned' ? 'neutral' : 'warning',
  );
}

/** From the first thing that its pair did to its end. */
export function taskPeriod(team: ReviewedTeam, { id, status }: Task): Period | null {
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

/** Without the start that the line above it repeats: the author's name, or the outcome `done`. */
function ownWords({ kind, agent, text }: Entry): string {
  const signature = `${agent ?? ''}: `;
  if (kind === 'complete') return text.replace(/^done(\s+|$)/, '');
  return text.startsWith(signature) ? text.slice(signature.length) : text;
}

function* notes(team: ReviewedTeam, task: string | null): Generator<Block> {
  for (const entry of team.entriesOf(task)) {
    const label = NOTE_LABELS[entry.kind];
    if (label === undefined) continue;
    const diff = entry.kind === 'checkpoint' ? team.code.checkpoint(entry) : null;
    const by = entry.agent === null ? '' : ` by ${entry.agent}`;
    const source = [`${label}${by}, `, team.time(entry.at), diff ? `; ${changeSummary(diff)}` : ''];
    const words = ownWords(entry);
    yield words === '' ? paragraph(...source, '.') : quote(source, words);
  }
}

const MAX_EDITED_FILES = 50;

/** Who edited which file how often, as far as hooks have logged it. */
function editsPhrase(team: ReviewedTeam, task: string | null): Inline[] | null {
  const byAgent = groupBy(team.editsByTask.get(task) ?? [], ({ agent }) => agent);
  const phrases = [...byAgent].map(([agent, edits]) => {
    const files = [...groupBy(edits, ({ text }) => text)].map(([path, { length }]) =>
      length > 1 ? [code(path), ` ×${length}`] : code(path),
    );
    const more = files.length > MAX_EDITED_FILES ? [`${files.length - MAX_EDITED_FILES} more`] : [];
    return [`${agent ?? 'Someone'}: `, ...joined([...files.slice(0, MAX_EDITED_FILES), ...more])];
  });
  return phrases.length > 0 ? joined(phrases, '; ') : null;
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
  yield* diffBlocks(team, own.diff);
}

function* taskBlocks(team: ReviewedTeam, task: Task): Generator<Block> {
  const { id, title, description, doneWhen, navigator, advisor } = task;
  const period = taskPeriod(team, task);
  const advice = (team.adviceByTask.get(id) ?? []).map((each) => [
    team.link(each.id),
    ' ',
    outcomeOf(team, each),
  ]);
  const diff = team.code.task(id)?.diff;
  const unseen = unseenPhrase(team.code, task);
  const seen = unseen === null ? 'every line' : `${unseen} never shown`;
  yield heading(3, [`${id} ${title ?? ''} `, statusOf(task)], team.anchor(id));
  if (description) yield quote('Description', description);
  yield facts([
    ['Done when', doneWhen],
    ['Driver', listed(team.driversOf(task)) || null],
    ['Navigator', navigator],
    ['Advisor', advisor],
    ['Time', period && [`${exactDuration(period.until - period.from)}, from `, team.time(period.from)]],
    ['Seen by the navigator', diff?.files.length ? seen : null],
    ['Edits', editsPhrase(team, id)],
    ['Advice', advice.length > 0 ? joined(advice) : null],
  ]);
  yield* notes(team, id);
  yield* codeOfTask(team, task);
}

export function* taskSection(team: ReviewedTeam): Generator<Block> {
  const { tasks } = team.session;
  yield heading(2, 'Tasks', team.anchor('tasks'));
  if (tasks.length === 0) yield paragraph('There are none.');
  for (const task of tasks) yield* taskBlocks(team, task);
  const edits = editsPhrase(team, null);
  if (edits !== null || team.entriesOf(null).some(({ kind }) => kind === 'checkpoint')) {
    yield heading(3, 'Outside any task');
    if (edits !== null) yield facts([['Edits', edits]]);
    yield* notes(team, null);
  }
}
