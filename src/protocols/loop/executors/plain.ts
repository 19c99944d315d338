import type { Executor, Job, Outcome } from './executor.ts';
import { runProgram, shellCommand, type Invocation } from './program.ts';

// Backends that report nothing but their exit code.

type Call = Pick<Invocation, 'program' | 'args' | 'input' | 'env'>;

async function runPlain(name: string, { folder, log, limit }: Job, call: Call): Promise<Outcome> {
  const failure = await runProgram({ ...call, cwd: folder, onStdout: log, onStderr: log }, limit);
  return { failure: failure && `${name} ${failure}` };
}

export const copilot: Executor = (job) =>
  runPlain('copilot', job, {
    program: 'copilot',
    args: ['--model', job.model, '-s', '--no-ask-user', '--allow-tool=write', '--deny-tool=shell'],
    input: job.packet,
    env: { COPILOT_ALLOW_ALL: undefined },
  });

export const agy: Executor = (job) =>
  runPlain('agy', job, {
    program: 'agy',
    args: [
      ...['--model', job.model, '--mode', 'accept-edits', '--sandbox', '--add-dir', job.folder],
      ...['--print-timeout', `${Math.ceil(job.limit.minutes)}m`, '-p', job.packet.replaceAll('\0', '')],
    ],
  });

export const command: Executor = (job) =>
  runPlain('the --run command', job, {
    ...shellCommand(job.command),
    input: job.packet,
    env: { POPCORN_STAGE: job.stage, POPCORN_OUTPUT: job.output, POPCORN_MODEL: job.model || undefined },
  });
