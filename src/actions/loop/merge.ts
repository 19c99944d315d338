import { join } from 'node:path';
import { loadConfig } from '../../platform/config.ts';
import { problemOf, WriteRefusal } from '../../files/write-failure.ts';
import { Failure, Refusal } from '../../platform/errors.ts';
import { GitRefusal } from '../../platform/git.ts';
import { runProgram, shellCommand } from '../../platform/program.ts';
import { requireSameGate } from '../../protocols/loop/gates/review.ts';
import { verify } from '../../protocols/loop/gates/verify.ts';
import { commitOf } from '../../protocols/branch/content.ts';
import { cleanMainTip, hasLanded } from '../../protocols/branch/merging.ts';
import { RunLog } from '../../protocols/loop/log.ts';
import { notAtMerge } from '../../protocols/loop/obstacles.ts';
import { TEXT_FILES } from '../../protocols/loop/places.ts';
import type { LoopRecord } from '../../protocols/loop/record.ts';
import { retroOf } from '../../protocols/loop/retro.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import { cleanUp, land, type MergeSteps } from '../../protocols/branch/land.ts';
import { resumeCommand } from '../../protocols/loop/git/work.ts';
import { excerpt, shellWord } from '../../platform/words.ts';

function approvedTree(record: LoopRecord): string {
  const approval = record.approvals.find(({ gate }) => gate === 'qa');
  if (record.gate === 'merge' && approval) return approval.digest;
  throw new Refusal(notAtMerge(record));
}

function stepsOf(runner: Runner): MergeSteps {
  const { id, mainBranch, worktree, objective } = runner.record;
  return {
    title: `Loop ${id}`,
    message: `Merge loop ${id}: ${excerpt(objective, 60)}`,
    resolution: [
      `  cd ${shellWord(worktree)} && git add -A && git commit -m 'Work of loop ${id}' && git merge ${shellWord(mainBranch)}`,
      `Commit the resolution, then review it with ${resumeCommand(runner.record)}.`,
    ],
    resumeCommand: resumeCommand(runner.record),
    verify: async (folder) => {
      const failure = await verify(runner, folder, 'the merged result');
      if (failure === null) return;
      throw new Refusal(
        `${failure}, so ${mainBranch} was not moved. Read why with popcorn loop show ${id} verification, then reject the loop or repair ${mainBranch}.`,
      );
    },
    recheck: () => requireSameGate(runner),
    remember: (landing) => runner.set({ landing }).save(),
  };
}

/** Moves the main branch to the verified merge, or refuses and leaves the loop at its gate. */
async function landLoop(runner: Runner): Promise<void> {
  await requireSameGate(runner);
  const { record } = runner;
  const tree = approvedTree(record);
  const mainTip = await cleanMainTip(record);
  const commit = await commitOf(
    record,
    tree,
    `${excerpt(record.objective, 72)}\n\nBuilt by ${record.backend} in loop ${record.id}, and approved at every gate.`,
  );
  try {
    await land(record, mainTip, commit, stepsOf(runner));
  } catch (error) {
    if (!(error instanceof Refusal) || runner.saved?.state !== 'running') throw error;
    const reason = `${problemOf(error)}.`;
    runner.set({ state: 'review', reason, landing: null });
    runner.note({ type: 'fail', text: `not merged: ${reason}` }).save();
    const isFault = error instanceof WriteRefusal || error instanceof GitRefusal;
    throw new (isFault ? Failure : Refusal)(`Loop ${record.id} was not merged: ${reason}`);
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

async function finish(runner: Runner, postMerge: string | undefined): Promise<void> {
  const failure = postMerge === undefined ? null : await runPostMerge(runner, postMerge);
  const troubles = [failure, await cleanUp(runner, approvedTree(runner.record))].filter(
    (trouble) => trouble !== null,
  );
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
  if (!(await hasLanded(runner.record))) await landLoop(runner);
  const { mainBranch, landing, history } = runner.record;
  const merged = `merged into ${mainBranch} as ${landing?.slice(0, 12) ?? ''}`;
  if (!history.some(({ type }) => type === 'merge')) runner.note({ type: 'merge', text: merged });
  try {
    await finish(runner, postMerge);
  } catch (error) {
    throw new Failure(`Its work was ${merged}, but finishing failed: ${problemOf(error)}.`);
  }
}
