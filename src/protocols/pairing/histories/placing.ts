import type { BlocksDoc } from '../../../files/reading/blocks.ts';
import { sameAgent } from '../../names.ts';
import type { Entry } from '../../report.ts';
import type { SessionEvent } from '../formats/events.ts';
import type { Drive } from '../rules/rotation.ts';

/** Whether the file ends in the middle of a line, or in a heading that has no text yet. */
export function isUnfinished(doc: BlocksDoc | null | undefined): boolean {
  const last = doc?.open.at(-1);
  return (
    last !== undefined &&
    last.level > 2 &&
    (doc?.endsMidLine === true || last.body.every((line) => line === ''))
  );
}

/** Gives each entry that has no time the place of the one before it, or of its task's start if that is later. */
export function inFileOrder(entries: readonly Entry[], drives: readonly Drive[]): Entry[] {
  const startOf = new Map(drives.toReversed().map(({ task, at }) => [task, at]));
  let order = 0;
  return entries.map((each) => {
    order = each.at === null ? Math.max(order, (startOf.get(each.task ?? '') ?? -999) + 999) : each.order;
    return each.at === null ? { ...each, order } : each;
  });
}

export function isOwnDoing(event: SessionEvent | null | undefined, agent: string | null): boolean {
  return !event?.by || sameAgent(event.by, agent);
}
