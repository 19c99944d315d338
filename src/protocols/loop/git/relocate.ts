import { pointerTo, relocated } from '../../branch/relocate.ts';
import type { GitMarks } from '../record.ts';
import type { Runner } from '../runner.ts';

/** Follows a project that has moved, so that its new place does not count as the executor's use of git. */
export async function relocate(runner: Runner): Promise<void> {
  const { record } = runner;
  const { top, gitFolder } = await relocated(runner.root, record);
  runner.set({ top });
  if (gitFolder === null || gitFolder === record.gitFolder) return;
  const { beforeRun, gitToRestore } = record;
  const followed = (marks: GitMarks): GitMarks => ({ ...marks, pointer: pointerTo(gitFolder) });
  runner.set({
    gitFolder,
    beforeRun: beforeRun && { ...beforeRun, own: followed(beforeRun.own) },
    gitToRestore: gitToRestore && followed(gitToRestore),
  });
}
