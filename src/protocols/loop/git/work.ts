import { Refusal } from '../../../platform/errors.ts';
import { git } from '../../../platform/git.ts';
import { MB } from '../../../platform/limits.ts';
import { hasLanded } from '../../branch/merging.ts';
import { hasWorktree } from '../../branch/worktree.ts';
import { isNamedAsCredentials, isPrivate } from '../../code/withheld.ts';
import type { LoopRecord } from '../record.ts';

// A loop's branch, as its supervisor meets it.

const MAX_DIFF = 8 * MB;

export function resumeCommand({ id }: LoopRecord): string {
  return `popcorn loop resume ${id}`;
}

export function requireWorktree(record: LoopRecord): void {
  if (hasWorktree(record)) return;
  const { id, worktree, gitFolder } = record;
  throw new Refusal(
    gitFolder === null
      ? `Loop ${id} has no worktree yet. Make it with popcorn loop resume ${id}.`
      : `The worktree of loop ${id}, ${worktree}, has been removed or pruned. End the loop with popcorn loop abort ${id}.`,
  );
}

export async function requireNotLanded(record: LoopRecord): Promise<void> {
  if (!(await hasLanded(record))) return;
  throw new Refusal(
    `Loop ${record.id} is already on ${record.mainBranch}. Finish it with popcorn loop resume ${record.id}.`,
  );
}

const DIFF_OPTIONS = [
  '-r',
  '--patch-with-stat',
  '--find-renames',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
];

/** The diff is stored and recorded, so a file of credentials is only named. */
function withoutSecrets(worktree: string, diff: string): string {
  const sections = diff.split(/^(?=diff --git )/m).map((section) => {
    const [header = '', body] = section.split(/^(?=--- )/m, 2);
    const paths = [...(body ?? '').matchAll(/^(?:--- "?a|\+\+\+ "?b)\/(.*?)"?\t?$/gm)]
      .slice(0, 2)
      .map(([, path = '']) => path);
    const isSecret = paths.some((path) => isNamedAsCredentials(path) || isPrivate(worktree, path));
    return isSecret ? `${header}Not shown: it may hold secrets\n` : section;
  });
  return sections.join('');
}

/**
 * The work comes first, then the spec and the plan, which the reviewer has read already.
 * Made in the main worktree, where the executor's `.gitattributes` cannot pass code off as binary.
 */
export async function diffBetween(
  { top, worktree, documents }: LoopRecord,
  from: string,
  to: string,
): Promise<string> {
  const parts = await Promise.all(
    ['literal,exclude', 'literal'].map((magic) => {
      const paths = [documents.spec, documents.plan].map((path) => `:(${magic})${path}`);
      return git(top, ['diff-tree', ...DIFF_OPTIONS, from, to, '--', ...paths]);
    }),
  );
  const diff = parts
    .filter(Boolean)
    .map((part) => withoutSecrets(worktree, part))
    .join('\n\n');
  if (diff.length <= MAX_DIFF) return diff && `${diff}\n`;
  return `${diff.slice(0, MAX_DIFF)}\n[Cut at ${MAX_DIFF / MB} MB. All of it: git diff ${from} ${to}]\n`;
}
