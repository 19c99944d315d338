import { agentKey } from './names.ts';

/** How many letters must be added, dropped, changed or swapped with a neighbour to turn `a` into `b`. */
function slipsBetween(a: string, b: string): number {
  const rows: number[][] = [];
  const at = (i: number, j: number): number => rows[i]?.[j] ?? Infinity;
  for (let i = 0; i <= a.length; i += 1) {
    const row = [i];
    rows.push(row);
    for (let j = 1; j <= b.length; j += 1) {
      const isSwap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const changed = at(i - 1, j - 1) + Number(a[i - 1] !== b[j - 1]);
      row.push(
        Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, changed, isSwap ? at(i - 2, j - 2) + 1 : Infinity),
      );
    }
  }
  return at(a.length, b.length);
}

/** The known name for which `typed` is most likely a slip; null when none is close. */
export function nearName(typed: string, known: readonly string[]): string | null {
  const key = agentKey(typed.slice(0, 100));
  const mostSlips = key.length > 5 ? 2 : 1;
  const [nearest] = known
    .map((name) => ({ name, slips: slipsBetween(key, agentKey(name)) }))
    .filter(({ slips }) => slips > 0 && slips <= mostSlips && slips < key.length)
    .sort((a, b) => a.slips - b.slips);
  return nearest?.name ?? null;
}

/** A sentence to add to a message, with its leading space; empty when no name is close. */
export function didYouMean(typed: string, known: readonly string[]): string {
  const near = nearName(typed, known);
  return near === null ? '' : ` Did you mean ${near}?`;
}
