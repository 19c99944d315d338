import { Refusal } from '../../../platform/errors.ts';
import { linesOf } from '../../../platform/words.ts';
import { whyNot, type StepName } from '../../../protocols/loop/obstacles.ts';
import type { Loop } from '../../../protocols/loop/loops.ts';
import type { Subject } from '../../subject.ts';
import type { Command, Ui } from '../../ui.ts';

export function findLoop({ board }: Ui, subject: Subject): Loop | undefined {
  return board.loops.find(({ id }) => id === subject.loop);
}

export function loopOf(ui: Ui, subject: Subject): Loop {
  const loop = findLoop(ui, subject);
  if (!loop) throw new Refusal('No loop is selected.');
  return loop;
}

/** Runs `popcorn loop …` in a process of its own, so that closing the console ends nothing. */
export async function runStep(folder: string, args: readonly string[], message: string): Promise<string> {
  const { runDetached } = await import('../../../protocols/loop/detached.ts');
  await runDetached(folder, args);
  return message;
}

/** A field as an option of a step. One that was left empty gives none. */
export function option(name: string, value: string): string[] {
  return value.trim() === '' ? [] : [`--${name}=${value.trim()}`];
}

/** The items of a field that takes one on each line. */
export function itemsIn(value: string): string[] {
  return linesOf(value)
    .map((line) => line.trim())
    .filter(Boolean);
}

type StepCommand = Omit<Command, 'group' | 'isApt' | 'run'> & {
  readonly step: StepName;
  /** When the footer names it, if not whenever the step can be taken. */
  readonly suits?: (loop: Loop) => boolean;
  readonly take: (ui: Ui, loop: Loop) => unknown;
};

/** The command for a step. Where the step cannot succeed it says why, and is not hinted. */
export function stepCommand({ step, suits, take, ...command }: StepCommand): Omit<Command, 'group'> {
  return {
    ...command,
    isApt(ui, subject) {
      const loop = findLoop(ui, subject);
      return loop !== undefined && whyNot(step, loop) === null && (suits?.(loop) ?? true);
    },
    run(ui, subject) {
      const loop = loopOf(ui, subject);
      const reason = whyNot(step, loop);
      if (reason !== null) throw new Refusal(reason);
      return take(ui, loop);
    },
  };
}
