import { covers, normalScope } from '../../holds/scope.ts';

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
