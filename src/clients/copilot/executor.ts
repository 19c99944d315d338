import { runForExitCode, type Job, type Outcome } from '../../protocols/loop/job.ts';

/** Copilot CLI, which may write and has no shell. */
export function runCopilot(job: Job): Promise<Outcome> {
  return runForExitCode('copilot', job, {
    program: 'copilot',
    args: ['--model', job.model, '-s', '--no-ask-user', '--allow-tool=write', '--deny-tool=shell'],
    input: job.packet,
    env: { COPILOT_ALLOW_ALL: undefined },
  });
}
