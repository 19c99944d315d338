import { sizeText, type Diff } from '../../protocols/code/diff.ts';
import type { Commit } from '../../protocols/code/formats/records.ts';
import { code, type Block } from './blocks.ts';
import type { ReviewedTeam } from './reviewed-team.ts';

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
