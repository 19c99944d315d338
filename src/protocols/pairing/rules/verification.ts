import { duration } from '../../../platform/time.ts';
import { excerpt, listed } from '../../../platform/words.ts';
import type { Verification } from '../formats/json.ts';

export const VERIFY_MINUTES = 60;

export type VerificationState = 'lost' | 'not_run' | 'failed' | 'stale' | 'passed';

export function verificationState({ command, last, changed }: Verification): VerificationState {
  if (command === null) return 'lost';
  if (last === null) return 'not_run';
  if (last.failure !== null) return 'failed';
  return changed.length > 0 ? 'stale' : 'passed';
}

/** The first few of some paths, for a sentence. */
export function somePaths(paths: readonly string[]): string {
  return listed(paths.length > 3 ? [...paths.slice(0, 2), 'more'] : paths);
}

/** As in "npm test passed in 12s". */
export function verificationText(verification: Verification): string {
  const { last, changed } = verification;
  const command = excerpt(verification.command ?? '', 80);
  switch (verificationState(verification)) {
    case 'lost':
      return 'its command is not known for this user and folder';
    case 'not_run':
      return `${command} has not been run`;
    case 'failed':
      return `${command} failed: it ${last?.failure ?? ''}`;
    case 'stale':
      return `${command} passed, but ${somePaths(changed)} changed since`;
    case 'passed':
      return `${command} passed in ${duration(last?.took ?? 0)}`;
  }
}
