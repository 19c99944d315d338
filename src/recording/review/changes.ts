import { count } from '../../platform/words.ts';
import { sizeText, type Diff } from '../../protocols/code/diff.ts';
import type { Commit } from '../../protocols/code/formats/records.ts';
import { code, type Block } from './blocks.ts';
import type { ReviewedTeam } from './reviewed-team.ts';

/** `+18 −4 in 2 files`. */
export function changeSummary(diff: Diff): string {
  return diff.files.length === 0 ? 'no change' : `${sizeText(diff)} in ${count(diff.files.length, 'file')}`;
}

/** The diff, or only its files where the review may show no code. */
export function diffBlocks(team: ReviewedTeam, diff: Diff, isFolded = false): Block[] {
  if (diff.files.length === 0) return [];
  if (team.showsCode) return [{ kind: 'diff', diff, isFolded }];
  return [{ kind: 'list', items: diff.files.map((file) => [code(file.path), ` ${sizeText(file)}`]) }];
}

export function commitList(commits: readonly Commit[]): Block {
  return {
    kind: 'list',
    items: commits.map(({ hash, subject, author }) => [code(hash.slice(0, 8)), ` ${subject} (${author})`]),
  };
}
