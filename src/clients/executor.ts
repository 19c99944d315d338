import { shellCommand } from '../platform/program.ts';
import { runForExitCode, type Job, type Outcome } from '../protocols/loop/job.ts';
import type { BackendName } from '../protocols/loop/record.ts';
import { runAgy } from './agy/executor.ts';
import { runClaude } from './claude/executor.ts';
import { runCodex } from './codex/executor.ts';
import { runCopilot } from './copilot/executor.ts';
import { runLlama } from './llama/executor.ts';

/** A client that does one stage of a loop, with nobody to talk to. */
export interface Executor {
  /** The program on the PATH that shows it to be installed. */
  readonly program: string | null;
  readonly run: (job: Job) => Promise<Outcome>;
}

function runCommand(job: Job): Promise<Outcome> {
  return runForExitCode('the --run command', job, {
    ...shellCommand(job.command),
    input: job.packet,
    env: { POPCORN_STAGE: job.stage, POPCORN_OUTPUT: job.output, POPCORN_MODEL: job.model || undefined },
  });
}

export const EXECUTORS: Record<BackendName, Executor> = {
  claude: { program: 'claude', run: runClaude },
  codex: { program: 'codex', run: runCodex },
  copilot: { program: 'copilot', run: runCopilot },
  agy: { program: 'agy', run: runAgy },
  llama: { program: 'llama-server', run: runLlama },
  command: { program: null, run: runCommand },
};
