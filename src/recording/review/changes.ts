import { count } from '../../platform/words.ts';
import {
  changeSummary,
  diffOfSnapshots,
  sizeText,
  type Diff,
  type FileDiff,
} from '../../protocols/code/diff.ts';
import type { Commit } from '../../protocols/code/formats/records.ts';
import { OMISSION_TEXTS } from '../../protocols/code/unified.ts';
import { code, fileAnchor, heading, paragraph, typed, type Block, type Inline } from './blocks.ts';
import type { ReviewedTeam } from './reviewed-team.ts';

const sizeOf = (file: FileDiff): string =>
  file.omitted === null ? sizeText(file) : `not shown: ${OMISSION_TEXTS[file.omitted]}`;

/** The diff, or only its files where the review may show no code. */
export function diffBlocks(team: ReviewedTeam, diff: Diff, isFolded = false): Block[] {
  if (diff.files.length === 0) return [];
  if (team.showsCode) return [{ kind: 'diff', diff, isFolded }];
  return [{ kind: 'list', items: diff.files.map((file) => [code(file.path), ` ${sizeOf(file)}`]) }];
}

export const commitName = (hash: string): Inline => code(hash.slice(0, 8));

export function commitList(commits: readonly Commit[]): Block {
  return {
    kind: 'list',
    items: commits.map(({ hash, subject, author }) => [
      commitName(hash),
      ' ',
      ...typed(subject),
      ` (${author})`,
    ]),
  };
}

/** Why the tasks' sizes do not add up to that of the whole. Null when they do. */
export function sumNote({ code }: ReviewedTeam): string | null {
  const diff = code.whole;
  const tasks = [...code.marks.tasks];
  const sizes = tasks.flatMap(([id]) => code.task(id)?.diff ?? []);
  const added = sizes.reduce((sum, size) => sum + size.added, 0);
  const removed = sizes.reduce((sum, size) => sum + size.removed, 0);
  if (tasks.length === 0 || (added === diff.added && removed === diff.removed)) return null;
  const inTasks = new Set(tasks.flatMap(([, { snapshots }]) => snapshots));
  const others = code.journal.snapshots.slice(1).filter((snapshot) => !inTasks.has(snapshot));
  const outside = diffOfSnapshots(code.journal, others);
  const sum = `The tasks add up to ${sizeText({ added, removed })}, and the whole is ${sizeText(diff)}: a line that was changed again later counts only once there.`;
  return outside.files.length === 0
    ? sum
    : `${sum} It also holds ${changeSummary(outside)} that no task made.`;
}

/** All that the session changed. */
export function* diffSection(team: ReviewedTeam): Generator<Block> {
  const {
    commits,
    code: { whole: diff },
  } = team;
  if (diff.files.length === 0) return;
  const anchor = team.anchor('diff');
  yield heading(2, 'Diff', anchor);
  yield paragraph(
    `From the session's start to its end: ${changeSummary(diff)}, ${count(commits.length, 'commit')}.`,
  );
  if (!team.showsCode) return yield* diffBlocks(team, diff);
  yield {
    kind: 'list',
    items: diff.files.map((file, index) => [
      { kind: 'link', text: file.path, anchor: fileAnchor(anchor, index) },
      ` ${sizeOf(file)}`,
    ]),
  };
  yield { kind: 'diff', diff, anchor };
}
