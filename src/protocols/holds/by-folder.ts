import { groupBy } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import type { Hold } from './hold.ts';
import { withoutOpenEnd } from './scope.ts';

// Two scopes can meet only when the fixed start of one lies within that of the other. Looking holds up
// by that start spares comparing each with all.

/** The segments of a scope before its first pattern. */
export function fixedStart(scope: string): string {
  const segments = withoutOpenEnd(scope).split('/');
  const end = segments.findIndex((segment) => segment === '.' || /[*?[{\\]/.test(segment));
  return (end === -1 ? segments : segments.slice(0, end)).join('/');
}

const byStart = memo((holds: readonly Hold[]) => groupBy(holds, ({ scope }) => fixedStart(scope)));

/** The holds that start at `path`, or in a folder above it. */
export function holdsAbove(holds: readonly Hold[], path: string): Hold[] {
  const segments = path === '' ? [] : path.split('/');
  const starts = ['', ...segments.map((_, index) => segments.slice(0, index + 1).join('/'))];
  return starts.flatMap((start) => byStart(holds).get(start) ?? []);
}
