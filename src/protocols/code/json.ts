import type { Task } from '../pairing/rules/tasks.ts';
import type { Code } from './code.ts';
import { pathsOf } from './diff.ts';
import { unseenLines } from './report.ts';

/** A task's `code` in `status --json`; null where no snapshot was taken for it. */
export function taskCodeJson(
  code: Code,
  task: Pick<Task, 'id' | 'navigator'>,
): Record<string, unknown> | null {
  const own = code.task(task.id);
  if (own === null) return null;
  const { diff, commits, uncommitted } = own;
  return {
    added: diff.added,
    removed: diff.removed,
    files: pathsOf(diff),
    commits: commits.map(({ hash, subject }) => ({ hash, subject })),
    uncommitted,
    unseenLines: unseenLines(code, task),
    unshown: code.unshown(task.id).map(({ path }) => path),
  };
}
