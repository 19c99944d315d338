import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '../../platform/config.ts';
import { Refusal } from '../../platform/errors.ts';
import { tryGit } from '../../platform/git.ts';
import { runProgram, shellCommand } from '../../platform/program.ts';
import { requireSameGate } from '../../protocols/loop/gates/review.ts';
import { verify } from '../../protocols/loop/gates/verify.ts';
import { commitOf, nestedRepositories, snapshot } from '../../protocols/loop/git/content.ts';
import { cleanMainTip, fastForward, hasLanded, trialMerge } from '../../protocols/loop/git/merging.ts';
import { hasWorktree, removeCheckout, trialFolder } from '../../protocols/loop/git/worktree.ts';
import { RunLog } from '../../protocols/loop/log.ts';
import { TEXT_FILES } from '../../protocols/loop/places.ts';
import type { LoopRecord } from '../../protocols/loop/record.ts';
import { retroOf } from '../../protocols/loop/retro.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import { GATE_NAMES } from '../../protocols/loop/summary.ts';

function approvedTree({ id, gate, approvals }: LoopRecord): string {
  const approval = approvals.find((each) => each.gate === 'qa');
  if (gate === 'merge' && approval) return approval.digest;
  throw new Refusal(
    `Loop ${id} is at the ${GATE_NAMES[gate]} gate. It can be merged once its QA gate is approved.`,
  );
}

async function verifyAndMove(runner: Runner, mainTip: string, merged: string): Promise<void> {
  const { id, prefix, mainBranch } = runner.record;
  const folder = join(trialFolder(runner.record), prefix);
  mkdirSync(folder, { recursive: true });
  const failure = await verify(runner, folder, 'the merged result');
  if (failure !== null) {
    throw new Refusal(
      `${failure}, so ${mainBranch} was not moved. Read why with popcorn loop show ${id} verification, then reject the loop or mend ${mainBranch}.`,
    );
  }
  if ((await cleanMainTip(runner.record)) !== mainTip) {
    throw new Refusal(`${mainBranch} moved while the merged result was being verified. Merge again.`);
  }
  await requireSameGate(runner);
  runner.set({ landing: merged }).save();
  await fastForward(runner.record, merged);
}

/** Moves the main branch to the verified merge, or refuses and leaves the loop at its gate. */
async function land(runner: Runner): Promise<void> {
  await requireSameGate(runner);
  const { record } = runner;
  const tree = approvedTree(record);
  const mainTip = await cleanMainTip(record);
  const commit = await commitOf(
    record,
    tree,
    `Built by ${record.backend} in loop ${record.id}, and approved at every gate.`,
  );
  try {
    await verifyAndMove(runner, mainTip, await trialMerge(record, trialFolder(record), mainTip, commit));
  } catch (error) {
    if (!(error instanceof Refusal) || runner.record.state !== 'running') throw error;
    runner.set({ state: 'review', reason: error.message, landing: null });
    runner.note({ type: 'fail', text: `not merged: ${error.message}` }).save();
    throw new Refusal(`Loop ${record.id} was not merged: ${error.message}`);
  } finally {
    await removeCheckout(record, trialFolder(record));
  }
}

/** Gives what went wrong, if anything. The merge stands either way. */
async function runPostMerge(runner: Runner, command: string): Promise<string | null> {
  const { id, landing, timeLimitMinutes } = runner.record;
  runner.begin('running the post-merge command');
  const log = new RunLog(runner, TEXT_FILES.log, 'running the post-merge command');
  const failure = await runProgram(
    {
      ...shellCommand(command),
      cwd: runner.root,
      env: { POPCORN_LOOP: id, POPCORN_COMMIT: landing ?? '' },
      onStdout: log.write,
      onStderr: log.write,
    },
    { minutes: timeLimitMinutes, interruption: runner.supervisor.signal },
  );
  log.close(failure ?? 'ended');
  runner.supervisor.signal.throwIfAborted();
  return failure && `the post-merge command ${failure}`;
}

/** Gives why the worktree was kept, if it was. */
async function cleanUp(runner: Runner): Promise<string | null> {
  const { record } = runner;
  // It is still there if an earlier attempt was killed just as the main branch moved.
  await removeCheckout(record, trialFolder(record));
  if (
    hasWorktree(record) &&
    ((await snapshot(runner)) !== approvedTree(record) || (await nestedRepositories(runner)).length > 0)
  ) {
    return `${record.worktree} was kept, because it holds changes that came after the merge`;
  }
  await removeCheckout(record, record.worktree);
  await tryGit(record.top, ['update-ref', '-d', `refs/heads/${record.branch}`]);
  return null;
}

export async function merge(runner: Runner): Promise<void> {
  // Read first, so that a faulty config refuses the merge instead of stranding it halfway.
  const { postMerge } = loadConfig().loop;
  if (!(await hasLanded(runner.record))) await land(runner);
  const { mainBranch, landing, history } = runner.record;
  if (!history.some(({ type }) => type === 'merge')) {
    runner.note({ type: 'merge', text: `merged into ${mainBranch} as ${landing?.slice(0, 12) ?? ''}` });
  }
  const failure = postMerge === undefined ? null : await runPostMerge(runner, postMerge);
  const troubles = [failure, await cleanUp(runner)].filter((trouble) => trouble !== null);
  for (const text of troubles) runner.note({ type: 'note', text });
  runner.set({ gate: 'done', state: 'done', reason: troubles.join('; ') || null, checked: [] });
  runner.show(TEXT_FILES.retro, retroOf(runner.record)).save();
}
