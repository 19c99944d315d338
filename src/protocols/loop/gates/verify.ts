import { duration } from '../../../platform/time.ts';
import { runProgram, shellCommand } from '../../../platform/program.ts';
import { changesBetween, snapshot } from '../../branch/content.ts';
import { judgeGitUse, markBeforeRun } from '../git/use.ts';
import { RunLog } from '../log.ts';
import { TEXT_FILES } from '../places.ts';
import { workFolder } from '../../branch/branch.ts';
import type { Runner } from '../runner.ts';

/** Runs the user's `--verify` in `cwd`. Gives why it failed, or null when it passed. */
export async function verify(runner: Runner, cwd: string, subject: string): Promise<string | null> {
  const { record, supervisor } = runner;
  runner.show(TEXT_FILES.verification, '').begin(`verifying ${subject}`);
  const log = new RunLog(runner, TEXT_FILES.verification, `verifying ${subject}`);
  const started = performance.now();
  const cause = await runProgram(
    { ...shellCommand(record.verify), cwd, onStdout: log.write, onStderr: log.write },
    { minutes: record.timeLimitMinutes, interruption: supervisor.signal },
  );
  const took = duration(performance.now() - started);
  log.close(`${cause ?? 'passed'} (${took})`);
  // An interruption is no verdict on the work.
  supervisor.signal.throwIfAborted();
  const failure = cause && `the verification of ${subject} failed: it ${cause}`;
  runner.set({ errors: failure === null ? '' : log.end });
  runner.note({
    type: 'verify',
    text: failure ?? `the verification of ${subject} passed (${took})`,
    hasFailed: failure !== null,
  });
  return failure;
}

export async function verifyWorktree(runner: Runner): Promise<void> {
  const before = await snapshot(runner);
  // It runs code that the executor wrote, so the no-git rule holds here too.
  await markBeforeRun(runner);
  const from = Date.now();
  const failure = await verify(runner, workFolder(runner.record), 'the worktree').finally(() => {
    runner.set({ verificationTimes: [...runner.record.verificationTimes, [from, Date.now()]] });
  });
  await judgeGitUse(runner);
  const digest = await snapshot(runner);
  const touched = digest === before ? [] : await changesBetween(runner.record, before, digest);
  runner.set({ verified: { digest, failure, touched: touched.map(({ path }) => path) } });
}
