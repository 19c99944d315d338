import { runForExitCode, type Job, type Outcome } from '../../protocols/loop/job.ts';

/** agy in its sandbox. It takes the packet as an argument, and has no dependable ban on git. */
export function runAgy(job: Job): Promise<Outcome> {
  return runForExitCode('agy', job, {
    program: 'agy',
    args: [
      ...['--model', job.model, '--mode', 'accept-edits', '--sandbox', '--add-dir', job.folder],
      ...['--print-timeout', `${Math.ceil(job.limit.minutes)}m`, '-p', job.packet.replaceAll('\0', '')],
    ],
  });
}
