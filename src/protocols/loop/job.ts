import type { ReviewGate, Usage } from './summary.ts';
import { runProgram, type Invocation, type Limit } from '../../platform/program.ts';

/** What the executor is asked for at each gate. */
export const STAGES = { spec: 'spec', plan: 'plan', qa: 'build' } as const satisfies Record<
  ReviewGate,
  string
>;
export type Stage = (typeof STAGES)[ReviewGate];

export interface Job {
  readonly stage: Stage;
  readonly packet: string;
  readonly folder: string;
  /** The absolute path of the document to write. */
  readonly output: string;
  readonly model: string;
  /** The user's own command, for the backend of that name. */
  readonly command: string;
  /** The project's files, relative to `folder`, for a backend that cannot look for itself. */
  readonly listFiles: () => Promise<string[]>;
  readonly limit: Limit;
  readonly log: (lines: string) => void;
}

export interface Outcome {
  /** Null when the backend says that it finished, which does not yet show that it did any work. */
  readonly failure: string | null;
  readonly usage?: Partial<Omit<Usage, 'milliseconds'>>;
  readonly warning?: string;
}

type Call = Pick<Invocation, 'program' | 'args' | 'input' | 'env'>;

/** For a backend that reports nothing but its exit code. */
export async function runForExitCode(
  name: string,
  { folder, log, limit }: Job,
  call: Call,
): Promise<Outcome> {
  const failure = await runProgram({ ...call, cwd: folder, onStdout: log, onStderr: log }, limit);
  return { failure: failure && `${name} ${failure}` };
}
