import { runExecutor } from './run-executor.ts';
import { findAdrs } from '../../protocols/loop/gates/adrs.ts';
import { awaitReview, inspect, reopenIfChanged } from '../../protocols/loop/gates/review.ts';
import { verifyWorktree } from '../../protocols/loop/gates/verify.ts';
import { createWorktree } from '../../protocols/branch/worktree.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import { gateToCorrect } from '../../protocols/loop/summary.ts';

async function prepareWorktree(runner: Runner): Promise<void> {
  runner.begin(`making a worktree on ${runner.record.branch}`);
  const gitFolder = await createWorktree(runner.record);
  runner.set({ gitFolder, adrs: await findAdrs(runner.record) }).save();
}

/** Does whatever is still owed for the present gate, and stops there. It can pick up after any interruption. */
export async function advance(runner: Runner): Promise<void> {
  if (runner.record.gitFolder === null) await prepareWorktree(runner);
  const { order, delivered } = runner.record;
  const gate = gateToCorrect(runner.record.gate);
  if (order?.gate === gate) await runExecutor(runner, order);
  // After a gate has reopened, work that was delivered for the later ones is reviewed again, not redone.
  else if (!delivered.includes(gate)) {
    await runExecutor(runner, { gate, correction: null, contentBefore: null });
  }
  if (await reopenIfChanged(runner)) return;
  if (gate === 'qa') await verifyWorktree(runner);
  await inspect(runner);
  awaitReview(runner);
}
