import { existsSync } from 'node:fs';
import { attempt, messageOf } from '../../platform/errors.ts';
import { runningPid } from '../../platform/processes.ts';
import { git } from '../../platform/git.ts';
import { delay, SECOND } from '../../platform/time.ts';
import { runnerOf } from '../../protocols/loop/claim.ts';
import { commitOf, nestedRepositories, snapshot } from '../../protocols/loop/git/content.ts';
import { requireNotLanded } from '../../protocols/loop/git/merging.ts';
import { removeCheckout, trialFolder } from '../../protocols/loop/git/worktree.ts';
import { TEXT_FILES } from '../../protocols/loop/places.ts';
import { recordFolder } from '../../protocols/loop/record.ts';
import { retroOf } from '../../protocols/loop/retro.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import { GATE_NAMES } from '../../protocols/loop/summary.ts';

const PATIENCE = 20 * SECOND;

/** Asks a step that is under way to stop, and waits until it has. */
export async function stopRunner(root: string, id: string): Promise<void> {
  const folder = recordFolder(root, id);
  const runner = runnerOf(folder);
  const pid = runningPid(runner ?? '');
  if (pid === null) return;
  // A suspended process has to be woken to take the request.
  for (const signal of ['SIGTERM', 'SIGCONT']) attempt(() => process.kill(pid, signal));
  const deadline = Date.now() + PATIENCE;
  while (runnerOf(folder) === runner && Date.now() < deadline) await delay(25);
}

/** Commits the worktree to the branch and removes it. Gives why it had to stay, if it did. */
async function withFile(runner: Runner): Promise<string | null> {
  const { record } = runner;
  const { id, top, branch, gate, worktree, gitFolder } = record;
  if (gitFolder !== null && existsSync(worktree)) {
    try {
      const body = `Unfinished: loop ${id} was aborted at the ${GATE_NAMES[gate]} gate.`;
      await git(top, [
        'update-ref',
        `refs/heads/${branch}`,
        await commitOf(record, await snapshot(runner), body),
      ]);
      const [nested] = await nestedRepositories(runner);
      if (nested !== undefined) {
        return `${worktree} was kept, because ${nested} is a git repository of its own`;
      }
    } catch (error) {
      return `${worktree} was kept, because its work could not be committed: ${messageOf(error)}`;
    }
  }
  await removeCheckout(record, worktree);
  return null;
}

/** Ends the loop. Its branch stays, with all the work so far. */
export async function abort(runner: Runner): Promise<void> {
  const { gate } = runner.record;
  await requireNotLanded(runner.record);
  await removeCheckout(runner.record, trialFolder(runner.record));
  const reason = await withFile(runner);
  runner
    .set({ state: 'aborted', reason })
    .note({ type: 'abort', text: `aborted at the ${GATE_NAMES[gate]} gate` });
  runner.show(TEXT_FILES.retro, retroOf(runner.record)).save();
}
