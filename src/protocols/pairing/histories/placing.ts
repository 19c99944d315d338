import type { BlocksDoc } from '../../../files/reading/blocks.ts';
import { memoEach } from '../../../platform/memo.ts';
import { memoGrowing } from '../../../platform/memo-growing.ts';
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
export const inFileOrder = memoEach((drives: readonly Drive[]) => {
  const startOf = new Map(drives.toReversed().map(({ task, at }) => [task, at]));
  return memoGrowing<Entry, readonly Entry[]>([], (placed, added) => {
    let order = placed.at(-1)?.order ?? 0;
    return placed.concat(
      added.map((each) => {
        order = each.at === null ? Math.max(order, (startOf.get(each.task ?? '') ?? -999) + 999) : each.order;
        return each.at === null ? { ...each, order } : each;
      }),
    );
  });
});

export function isOwnDoing(event: SessionEvent | null | undefined, agent: string | null): boolean {
  return !event?.by || sameAgent(event.by, agent);
}
