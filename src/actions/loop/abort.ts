import { existsSync } from 'node:fs';
import { problemOf } from '../../files/write-failure.ts';
import { attempt, Failure } from '../../platform/errors.ts';
import { runningPid } from '../../platform/processes.ts';
import { git } from '../../platform/git.ts';
import { delay, SECOND } from '../../platform/time.ts';
import { runnerOf } from '../../protocols/loop/claim.ts';
import { commitOf, snapshot } from '../../protocols/branch/content.ts';
import { retireWorktree } from '../../protocols/branch/retire.ts';
import { undoLanding } from '../../protocols/branch/undo.ts';
import { leaveBranch, removeCheckout, trialFolder } from '../../protocols/branch/worktree.ts';
import { TEXT_FILES } from '../../protocols/loop/places.ts';
import { recordFolder } from '../../protocols/loop/record.ts';
import { retroOf } from '../../protocols/loop/retro.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import { GATE_NAMES } from '../../protocols/loop/summary.ts';
import { excerpt } from '../../platform/words.ts';
import { requireNotLanded, resumeCommand } from '../../protocols/loop/git/work.ts';

const TIMEOUT = 20 * SECOND;

/** Asks a step that is under way to stop, and waits until it has. */
export async function stopRunner(root: string, id: string): Promise<void> {
  const folder = recordFolder(root, id);
  const runner = runnerOf(folder);
  const pid = runningPid(runner ?? '');
  if (pid === null) return;
  // A suspended process has to be woken to take the request.
  for (const signal of ['SIGTERM', 'SIGCONT']) attempt(() => process.kill(pid, signal));
  const deadline = Date.now() + TIMEOUT;
  while (runnerOf(folder) === runner && Date.now() < deadline) await delay(25);
}

/** Commits the worktree to the branch, and removes it. Gives what remains outside the branch, if anything. */
async function keepWork(runner: Runner): Promise<string | null> {
  const { record } = runner;
  const { id, top, branch, gate, worktree, gitFolder } = record;
  // No executor has run in a worktree that was never finished.
  if (gitFolder === null || !existsSync(worktree)) {
    await removeCheckout(record, worktree);
    return null;
  }
  let tree: string;
  try {
    tree = await snapshot(runner);
    const body = `Unfinished: loop ${id} was aborted at the ${GATE_NAMES[gate]} gate.`;
    await git(top, [
      'update-ref',
      `refs/heads/${branch}`,
      await commitOf(record, tree, `${excerpt(record.objective, 72)}\n\n${body}`),
    ]);
  } catch (error) {
    return `${worktree} was kept, because its work could not be committed: ${problemOf(error)}`;
  }
  const remains = await retireWorktree(runner, tree);
  if (existsSync(worktree)) await leaveBranch(record);
  return remains;
}

/** Ends the loop. Its branch stays, with all the work so far. */
export async function abort(runner: Runner): Promise<void> {
  const { id, gate, branch } = runner.record;
  await requireNotLanded(runner.record);
  await undoLanding(runner.record, resumeCommand(runner.record));
  await removeCheckout(runner.record, trialFolder(runner.record));
  const reason = await keepWork(runner);
  runner
    .set({ state: 'aborted', reason, landing: null })
    .note({ type: 'abort', text: `aborted at the ${GATE_NAMES[gate]} gate` });
  try {
    runner.show(TEXT_FILES.retro, retroOf(runner.record)).save();
  } catch (error) {
    throw new Failure(
      `Loop ${id} is not yet marked as aborted: ${problemOf(error)}. Its work is on ${branch}, and ${reason ?? 'its worktree was removed'}. Run popcorn loop abort ${id} again.`,
    );
  }
}
