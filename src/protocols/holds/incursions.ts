import { groupBy } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { MINUTE, wholeSeconds } from '../../platform/time.ts';
import type { Message } from '../messages/messages.ts';
import { agentKey, sameAgent, UNKNOWN } from '../names.ts';
import { fixedStart, holdsAbove } from './by-folder.ts';
import { isExpired, type Hold } from './hold.ts';
import { covers, normalScope, overlaps } from './scope.ts';

/** Two agents' holds that overlap. The later one invades. */
export interface Incursion {
  readonly held: Hold;
  readonly invading: Hold;
}

function incursionsAmong(holds: readonly Hold[]): Incursion[] {
  const ordered = holds.toSorted((a, b) => (a.since ?? 0) - (b.since ?? 0));
  const places = new Map(ordered.map((hold, place) => [hold, place]));
  const earlierFirst = (a: Hold, b: Hold): number => (places.get(a) ?? 0) - (places.get(b) ?? 0);
  const incursions = ordered.flatMap((hold) => {
    const start = fixedStart(hold.scope);
    return (
      holdsAbove(ordered, start)
        .filter((other) => !sameAgent(other.agent, hold.agent) && overlaps(other.scope, hold.scope))
        // Two with the same start each find the other.
        .filter((other) => fixedStart(other.scope) !== start || earlierFirst(other, hold) < 0)
        .map((other) =>
          earlierFirst(other, hold) < 0 ? { held: other, invading: hold } : { held: hold, invading: other },
        )
    );
  });
  return incursions.sort((a, b) => earlierFirst(a.invading, b.invading) || earlierFirst(a.held, b.held));
}

const incursionsAfter = memo((holds: readonly Hold[], lastExpiry: number) =>
  incursionsAmong(holds.filter((hold) => !isExpired(hold, lastExpiry))),
);

/** It stays the same value until a hold changes or expires. */
export function incursionsAt(holds: readonly Hold[], now: number): Incursion[] {
  let lastExpiry = -Infinity;
  for (const hold of holds) if (isExpired(hold, now)) lastExpiry = Math.max(lastExpiry, hold.expiresAt ?? 0);
  return incursionsAfter(holds, lastExpiry);
}

/** The incursions in which an agent is the one INVADING. */
export function invasionsBy(incursions: readonly Incursion[], agent: string): Incursion[] {
  return incursions.filter(({ invading }) => sameAgent(invading.agent, agent));
}

export interface EditMade {
  readonly agent: string;
  readonly path: string;
  readonly at: number;
}

/** The other agent's hold in which the edit lands, unless the editor held that path first. */
export function invadedHold(edit: EditMade, holds: readonly Hold[]): Hold | undefined {
  const path = normalScope(edit.path);
  const inForce = holdsAbove(holds, path).filter(
    (hold) =>
      !isExpired(hold, edit.at) && wholeSeconds(hold.since ?? 0) <= edit.at && covers(hold.scope, path),
  );
  const [first] = inForce.sort((a, b) => (a.since ?? 0) - (b.since ?? 0));
  return first && !sameAgent(first.agent, edit.agent) ? first : undefined;
}

/** An explanation may come a little before the edit that it explains. */
const NOTICE_HOLDS_FOR = 30 * MINUTE;

const infoByPair = memo((messages: readonly Message[]) =>
  groupBy(
    messages.filter(({ category }) => category === 'INFO'),
    ({ from, to }) => `${agentKey(from)}\n${agentKey(to)}`,
  ),
);

function isExplained(edit: EditMade, hold: Hold, messages: readonly Message[]): boolean {
  const told = infoByPair(messages).get(`${agentKey(edit.agent)}\n${agentKey(hold.agent)}`) ?? [];
  return told.some(({ at, text }) => at >= edit.at - NOTICE_HOLDS_FOR || text.includes(edit.path));
}

/** The log is judged again with each edit, and all but that one were judged against the same holds before. */
const invadedBy = memo(invadedHold);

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
    ({ agent, path }) => `${agentKey(agent)}\n${path}`,
  );
  return [...byFile.values()].flatMap((repeats) => {
    const edit = repeats.at(-1);
    const hold = edit && invadedBy(edit, holds);
    // Edits are timed to the second, and in the second of a rotation the former driver was still at work.
    const isAtRotation = hold?.source === 'write_set' && wholeSeconds(hold.since ?? 0) === edit?.at;
    return edit && hold && !isAtRotation && !isExplained(edit, hold, messages) ? [{ edit, hold }] : [];
  });
}
