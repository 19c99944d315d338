import { groupBy } from '../../platform/lists.ts';
import { MINUTE, wholeSeconds } from '../../platform/time.ts';
import type { Message } from '../messages/messages.ts';
import { sameAgent, UNKNOWN } from '../names.ts';
import type { Hold } from '../report.ts';
import { covers, isGlob, normalScope, overlaps } from './scope.ts';

export function isExpired({ expiresAt }: Hold, now: number): boolean {
  return expiresAt !== null && expiresAt <= now;
}

/** Two agents' holds that overlap. The later one invades. */
export interface Incursion {
  readonly held: Hold;
  readonly invading: Hold;
}

export function incursionsAmong(holds: readonly Hold[]): Incursion[] {
  const ordered = holds.toSorted((a, b) => (a.since ?? 0) - (b.since ?? 0));
  // Most pairs differ in their top folder, which is much quicker to see than whether they overlap.
  const tops = ordered
    .map(({ scope }) => scope.split('/')[0] ?? '')
    .map((top) => (top === '.' || isGlob(top) ? null : top));
  return ordered.flatMap((invading, index) =>
    ordered
      .slice(0, index)
      .filter(
        (held, earlier) =>
          (tops[earlier] === tops[index] || tops[earlier] === null || tops[index] === null) &&
          !sameAgent(held.agent, invading.agent) &&
          overlaps(held.scope, invading.scope),
      )
      .map((held) => ({ held, invading })),
  );
}

export interface EditMade {
  readonly agent: string;
  readonly path: string;
  readonly at: number;
}

/** The other agent's hold on whose ground the edit lands, unless the editor held that ground first. */
export function groundOf(edit: EditMade, holds: readonly Hold[]): Hold | undefined {
  const path = normalScope(edit.path);
  const inForce = holds.filter(
    (hold) =>
      !isExpired(hold, edit.at) && wholeSeconds(hold.since ?? 0) <= edit.at && covers(hold.scope, path),
  );
  const [first] = inForce.sort((a, b) => (a.since ?? 0) - (b.since ?? 0));
  return first && !sameAgent(first.agent, edit.agent) ? first : undefined;
}

/** An explanation may come a little before the edit that it explains. */
const NOTICE_HOLDS_FOR = 30 * MINUTE;

function isExplained(edit: EditMade, hold: Hold, messages: readonly Message[]): boolean {
  return messages.some(
    ({ category, from, to, at, text }) =>
      category === 'INFO' &&
      sameAgent(from, edit.agent) &&
      sameAgent(to, hold.agent) &&
      (at >= edit.at - NOTICE_HOLDS_FOR || text.includes(edit.path)),
  );
}

export interface SilentIncursion {
  readonly edit: EditMade;
  readonly hold: Hold;
}

/** Edits inside another agent's hold that no INFO message explains; the latest for each agent and file. */
export function silentIncursions(
  edits: readonly EditMade[],
  holds: readonly Hold[],
  messages: readonly Message[],
): SilentIncursion[] {
  if (holds.length === 0) return [];
  const byFile = groupBy(
    edits.filter(({ agent }) => agent !== UNKNOWN),
    ({ agent, path }) => `${agent}\n${path}`,
  );
  return [...byFile.values()].flatMap((repeats) => {
    const edit = repeats.at(-1);
    const hold = edit && groundOf(edit, holds);
    // Edits are timed to the second, and in the second of a rotation the former driver was still at work.
    const isAtRotation = hold?.source === 'write_set' && wholeSeconds(hold.since ?? 0) === edit?.at;
    return edit && hold && !isAtRotation && !isExplained(edit, hold, messages) ? [{ edit, hold }] : [];
  });
}
