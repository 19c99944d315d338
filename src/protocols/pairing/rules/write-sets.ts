import { covers, normalScope } from '../../holds/scope.ts';
import type { Session } from '../session.ts';

/** The lead edits a plan while the pair works, and a driver may tick its boxes. */
export function isPlanFile({ tasks }: Session, path: string): boolean {
  return tasks.some(({ meta }) => `/${meta?.plan?.file ?? ''}`.endsWith(`/${path}`));
}

export function isSessionFile(path: string): boolean {
  return /(^|\/)\.popcorn-xp\//.test(path);
}

export function isInWriteSet(writeSet: readonly string[], written: string): boolean {
  const path = normalScope(written);
  // Other hooks may log a path whole, and agents may give their write set that way.
  const sameEnding = (scope: string): boolean =>
    path.startsWith('/')
      ? `${path}/`.includes(`/${scope}/`)
      : scope.startsWith('/') && scope.endsWith(`/${path}`);
  return writeSet.some((scope) => covers(scope, path) || sameEnding(scope));
}
