import { problemOf } from '../../files/write-failure.ts';
import { Failure, Refusal } from '../../platform/errors.ts';

/** For steps that follow a change, where a refusal's promise that nothing has changed would be false. */
export async function goOn<Result>(command: string, steps: () => Promise<Result>): Promise<Result> {
  try {
    return await steps();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Failure(
      `${problemOf(error)}. Part of the work is done: repair that, and run ${command} again.`,
    );
  }
}
