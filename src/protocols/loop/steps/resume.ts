import { Refusal } from '../../../platform/errors.ts';
import { unique } from '../../../platform/lists.ts';
import { checkModel } from '../executors/choice.ts';
import { reopenIfChanged } from '../gates/review.ts';
import { judgeGitUse } from '../git/use.ts';
import { requireWorktree } from '../git/worktree.ts';
import type { Runner } from '../runner.ts';
import { gateToCorrect } from '../summary.ts';
import { advance } from './advance.ts';
import { checkMinutes, checkText } from './checks.ts';
import { merge } from './merge.ts';

export interface ResumeRequest {
  /** Review the worktree as it is, instead of running the executor again. */
  readonly review?: boolean;
  readonly model?: string;
  readonly timeLimit?: number;
  readonly run?: string;
  readonly verify?: string;
}

/** A loop often fails for one of its settings, so each can be put right. */
function changeSettings(runner: Runner, { model, timeLimit, run, verify }: ResumeRequest): void {
  const { backend } = runner.record;
  if (run !== undefined && backend !== 'command') {
    throw new Refusal(`--run is for the backend command, and this loop uses ${backend}.`);
  }
  if (run !== undefined) runner.set({ run: checkText(run, '--run') });
  if (model !== undefined) runner.set({ model: checkModel(model) });
  if (timeLimit !== undefined) runner.set({ timeLimitMinutes: checkMinutes(timeLimit) });
  if (verify !== undefined) {
    runner.set({ verify: checkText(verify, '--verify'), verified: null });
    runner.note({ type: 'note', text: 'the verification command was changed' });
  }
}

/** Takes up the step that failed or was interrupted. At a gate, it looks at the content again. */
export async function resume(runner: Runner, request: ResumeRequest): Promise<void> {
  changeSettings(runner, request);
  const { gate, state, gitFolder, landing, delivered } = runner.record;
  if (landing !== null) return merge(runner);
  if (gitFolder !== null) {
    requireWorktree(runner.record);
    await judgeGitUse(runner);
    if (await reopenIfChanged(runner)) return;
  }
  if (gate === 'merge') {
    if (state === 'failed') await merge(runner);
    else runner.save();
    return;
  }
  if (request.review) runner.set({ order: null, delivered: unique([...delivered, gateToCorrect(gate)]) });
  await advance(runner);
}
