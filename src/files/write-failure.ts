import { causeOf, errorCode, messageOf, Refusal } from '../platform/errors.ts';

function sandboxRemedy(folder: string, code: string | undefined): string {
  // Linux sandboxes mount read-only, and macOS ones deny the call.
  if (code !== 'EROFS' && code !== 'EPERM') return '';
  return ` In a sandbox, ask for approval to run this outside it, or start the client with --add-dir ${folder}.`;
}

/** A write in `folder` that failed, and left everything as it was. */
export class WriteRefusal extends Refusal {
  /** What went wrong, without the promise that nothing changed: for a caller that has already written. */
  readonly problem: string;
  readonly code: string | undefined;

  constructor(what: string, folder: string, error: unknown) {
    const problem = `Cannot write ${what}: ${causeOf(error)}`;
    super(`${problem}. Nothing was changed.${sandboxRemedy(folder, errorCode(error))}`);
    this.problem = problem;
    this.code = errorCode(error);
  }
}

export function problemOf(error: unknown): string {
  return error instanceof WriteRefusal ? error.problem : messageOf(error).replace(/\.$/, '');
}
