import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '../../platform/config.ts';
import { problemOf, WriteRefusal } from '../../files/write-failure.ts';
import { Failure, Refusal } from '../../platform/errors.ts';
import { GitRefusal, isAncestor, tryGit } from '../../platform/git.ts';
import { runProgram, shellCommand } from '../../platform/program.ts';
import { requireSameGate } from '../../protocols/loop/gates/review.ts';
import { verify } from '../../protocols/loop/gates/verify.ts';
import { commitOf } from '../../protocols/loop/git/content.ts';
import {
  cleanMainTip,
  fastForward,
  hasLanded,
  requireClearWay,
  trialMerge,
} from '../../protocols/loop/git/merging.ts';
import { retireWorktree } from '../../protocols/loop/git/retire.ts';
import { undoLanding } from '../../protocols/loop/git/undo.ts';
import { removeCheckout, tipOf, trialFolder } from '../../protocols/loop/git/worktree.ts';
import { RunLog } from '../../protocols/loop/log.ts';
import { notAtMerge } from '../../protocols/loop/obstacles.ts';
import { TEXT_FILES } from '../../protocols/loop/places.ts';
import type { LoopRecord } from '../../protocols/loop/record.ts';
import { retroOf } from '../../protocols/loop/retro.ts';
import type { Runner } from '../../protocols/loop/runner.ts';

function approvedTree(record: LoopRecord): string {
  const approval = record.approvals.find(({ gate }) => gate === 'qa');
  if (record.gate === 'merge' && approval) return approval.digest;
  throw new Refusal(notAtMerge(record));
}

async function verifyAndMove(runner: Runner, mainTip: string, merged: string): Promise<void> {
  const { id, prefix, mainBranch } = runner.record;
  const folder = join(trialFolder(runner.record), prefix);
  mkdirSync(folder, { recursive: true });
  const failure = await verify(runner, folder, 'the merged result');
  if (failure !== null) {
    throw new Refusal(
      `${failure}, so ${mainBranch} was not moved. Read why with popcorn loop show ${id} verification, then reject the loop or repair ${mainBranch}.`,
    );
  }
  if ((await cleanMainTip(runner.record)) !== mainTip) {
    throw new Refusal(`${mainBranch} moved while the merged result was being verified. Merge again.`);
  }
  await requireSameGate(runner);
  await requireClearWay(runner.record, mainTip, merged);
  runner.set({ landing: merged }).save();
  try {
    await fastForward(runner.record, merged);
  } catch (error) {
    if (await hasLanded(runner.record)) return;
    await undoLanding(runner.record);
    throw new GitRefusal(`${problemOf(error)}\n${mainBranch} and its files are as they were.`);
  }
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
    if (!(error instanceof Refusal) || runner.saved?.state !== 'running') throw error;
    const reason = `${problemOf(error)}.`;
    runner.set({ state: 'review', reason, landing: null });
    runner.note({ type: 'fail', text: `not merged: ${reason}` }).save();
    const isFault = error instanceof WriteRefusal || error instanceof GitRefusal;
    throw new (isFault ? Failure : Refusal)(`Loop ${record.id} was not merged: ${reason}`);
  } finally {
    // The next attempt, or the end of the loop, removes what is left of it.
    await removeCheckout(record, trialFolder(record)).catch(() => undefined);
  }
}

/** Gives what went wrong, if anything. The merge stands either way. */
async function runPostMerge(runner: Runner, command: string): Promise<string | null> {
  const { id, top, prefix, landing, timeLimitMinutes } = runner.record;
  runner.begin('running the post-merge command');
  const log = new RunLog(runner, TEXT_FILES.log, 'running the post-merge command');
  const failure = await runProgram(
    {
      ...shellCommand(command),
      cwd: join(top, prefix, '.'),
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

/** Gives what had to stay, if anything. */
async function cleanUp(runner: Runner): Promise<string | null> {
  const { record } = runner;
  const { top, branch, mainBranch, worktree } = record;
  // It is still there if an earlier attempt was killed just as the main branch moved.
  await removeCheckout(record, trialFolder(record));
  const remains = await retireWorktree(runner, approvedTree(record));
  const tip = await tipOf(top, branch);
  if (tip === null || existsSync(worktree)) return remains;
  const isMerged = await isAncestor(top, tip, `refs/heads/${mainBranch}`);
  if (isMerged && (await tryGit(top, ['update-ref', '-d', `refs/heads/${branch}`, tip])).ok) return remains;
  const why = isMerged ? 'git could not delete it' : `it has commits that ${mainBranch} does not`;
  return [remains, `${branch} was kept, because ${why}`].filter(Boolean).join('; ');
}

async function finish(runner: Runner, postMerge: string | undefined): Promise<void> {
  const failure = postMerge === undefined ? null : await runPostMerge(runner, postMerge);
  const troubles = [failure, await cleanUp(runner)].filter((trouble) => trouble !== null);
  for (const text of troubles) runner.note({ type: 'note', text });
  const landed = runner.record;
  runner.set({ gate: 'done', state: 'done', reason: troubles.join('; ') || null, checked: [] });
  try {
    runner.show(TEXT_FILES.retro, retroOf(runner.record)).save();
  } catch (error) {
    runner.set(landed);
    throw error;
  }
}

export async function merge(runner: Runner): Promise<void> {
  // Read first, so that a faulty config refuses the merge instead of stranding it halfway.
  const { postMerge } = loadConfig().loop;
  if (!(await hasLanded(runner.record))) await land(runner);
  const { mainBranch, landing, history } = runner.record;
  const merged = `merged into ${mainBranch} as ${landing?.slice(0, 12) ?? ''}`;
  if (!history.some(({ type }) => type === 'merge')) runner.note({ type: 'merge', text: merged });
  try {
    await finish(runner, postMerge);
  } catch (error) {
    throw new Failure(`Its work was ${merged}, but finishing failed: ${problemOf(error)}.`);
  }
}
