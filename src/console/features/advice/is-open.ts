import { memoEach } from '../../../platform/memo.ts';
import type { Advice } from '../../../protocols/pairing/rules/advice.ts';

const openIds = memoEach(
  (advice: readonly Advice[]) =>
    new Set(advice.filter(({ status }) => status === 'OPEN').map(({ id }) => id)),
);

export function isOpenAdvice(advice: readonly Advice[], id: string | undefined): boolean {
  return id !== undefined && openIds(advice).has(id);
}
