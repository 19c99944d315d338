import { Refusal } from '../../platform/errors.ts';
import { unique } from '../../platform/lists.ts';
import { checkModel } from './backend.ts';
import { reopenIfChanged } from '../../protocols/loop/gates/review.ts';
import { judgeGitUse } from '../../protocols/loop/git/use.ts';
import { requireWorktree } from '../../protocols/loop/git/work.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import { gateToCorrect } from '../../protocols/loop/summary.ts';
import { advance } from './advance.ts';
import { checkMinutes, checkText } from './checks.ts';
import { chosenConstraints, type ConstraintRequest } from './guidance.ts';
import { merge } from './merge.ts';

export interface ResumeRequest extends ConstraintRequest {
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
  runner.set({
    constraints: unique([...runner.record.constraints, ...chosenConstraints(runner.root, request)]),
  });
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
