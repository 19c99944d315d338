import type { Command } from 'commander';
import { resolve } from 'node:path';
import { start, type StartRequest } from '../../../actions/loop/start.ts';
import { messageOf } from '../../../platform/errors.ts';
import { answerCaller } from '../../../protocols/loop/detached.ts';
import { loadLoops } from '../../../protocols/loop/loops.ts';
import { earlierLessons } from '../../../protocols/loop/retro.ts';
import { withRunner, type Runner, type Supervisor } from '../../../protocols/loop/runner.ts';
import { projectOf, projectToSetUp } from '../../options.ts';
import { notify, printLines } from '../../output.ts';
import { loadLoop, loopLines } from './view.ts';

/** Runs a step with progress on stderr, then prints where the loop stands. */
async function supervise(
  root: string,
  id: string,
  step: (supervisor: Supervisor) => Promise<void>,
): Promise<void> {
  // The command may have been typed inside the worktree, which a merge or an abort removes.
  process.chdir(root);
  const interruption = new AbortController();
  // Every signal is taken, not only the first: a second Ctrl-C must not cut short the ending of the executor.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort());
  try {
    await step({ accepted: () => answerCaller(null), progress: notify, signal: interruption.signal });
  } catch (error) {
    answerCaller(messageOf(error));
    throw error;
  }
  printLines(loopLines(root, loadLoop(root, id)));
}

export function takeStep(
  command: Command,
  id: string,
  step: (runner: Runner) => Promise<void> | void,
): Promise<void> {
  const { root } = projectOf(command);
  return supervise(root, id, (supervisor) => withRunner(root, id, supervisor, step));
}

function offerLessons(root: string, id: string, { fromRetros, constraint = [] }: StartRequest): void {
  const lessons = fromRetros
    ? []
    : earlierLessons(loadLoops(root)).filter((text) => !constraint.includes(text));
  if (lessons.length === 0) return;
  notify(
    [
      "Earlier loops' retros suggest these constraints:",
      ...lessons.map((text) => `  - ${text}`),
      `Add them with popcorn loop resume ${id} --from-retros, or one with --constraint TEXT.`,
    ].join('\n'),
  );
}

export async function startLoop(id: string, options: StartRequest, command: Command): Promise<void> {
  const project = projectToSetUp(command);
  const request = {
    ...options,
    persona: options.persona === undefined ? undefined : resolve(options.persona),
  };
  await supervise(project.root, id, (supervisor) => start(project, id, supervisor, request));
  offerLessons(project.root, id, request);
}
