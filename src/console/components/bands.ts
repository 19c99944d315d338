import { sum } from '../../platform/lists.ts';

/** Panes side by side. */
export interface Band {
  readonly panes: readonly string[];
  /** Shares out the width, by default evenly. */
  readonly widths?: readonly number[];
  /** Its share of the height that the other bands leave. Without one it is as tall as its content. */
  readonly grow?: number;
  /** Lines of content that it keeps when there is too little room, by default one. */
  readonly least?: number;
  /** Where bands compete for lines, it takes three for every one of theirs. */
  readonly isUrgent?: boolean;
}

/** `total` in whole cells. Ink would make fractions, and round a border and its content different ways. */
export function divided(total: number, shares: readonly number[]): number[] {
  const edge = (count: number): number => Math.round((total * sum(shares.slice(0, count))) / sum(shares));
  return shares.map((_, index) => edge(index + 1) - edge(index));
}

export interface Claim {
  readonly least: number;
  readonly wanted: number;
  readonly grow: number;
  readonly isUrgent: boolean;
}

/** Each gets its least. Those that want more then take a line in turn, and those that grow share the rest. */
export function heightsFor(claims: readonly Claim[], total: number): number[] {
  const granted = claims.map((claim) => ({ ...claim, lines: claim.least }));
  let spare = total - sum(claims.map(({ least }) => least));
  for (let round = 0; round < total * 3; round += 1) {
    const waiting = granted.filter(
      ({ lines, wanted, isUrgent }) => lines < wanted && (isUrgent || round % 3 === 2),
    );
    const served = waiting.slice(0, spare);
    for (const each of served) each.lines += 1;
    spare -= served.length;
  }
  const growth = claims.map(({ grow }) => grow);
  const rest = divided(spare, sum(growth) > 0 ? growth : claims.map(() => 1));
  return granted.map(({ lines }, index) => lines + (rest[index] ?? 0));
}
