import { pairUp, groupBy } from '../../../platform/lists.ts';
import type { BlocksDoc } from '../../../files/reading/blocks.ts';
import type { ReadFile } from '../../../files/reading/files.ts';
import { memo } from '../../../platform/memo.ts';
import { entry, type History } from '../../report.ts';
import { chatOf } from '../formats/chat.ts';
import type { SessionEvent } from '../formats/events.ts';
import { boardTaskId } from '../task-id.ts';
import { inFileOrder, isOwnDoing, isUnfinished } from './placing.ts';

const NO_EVENTS: readonly SessionEvent[] = [];

function chatHistory({ path, key, doc }: ReadFile<BlocksDoc>, events: readonly SessionEvent[]): History {
  const task = boardTaskId(key);
  // A message's time is to the second. Its event places it among the others of that second.
  const entries = pairUp(
    doc ? chatOf(doc) : [],
    ({ from, at }) => `${from} ${at ?? 0}`,
    events,
    ({ agent, at }) => `${agent ?? ''} ${at ?? 0}`,
  ).map(([{ at, from, kind, text }, event]) =>
    entry({
      at,
      order: event?.order,
      kind: 'chat',
      label: kind,
      agent: from,
      task,
      text,
      isOwn: isOwnDoing(event, from),
    }),
  );
  return { source: path, entries: inFileOrder(entries, []), isUnfinished: isUnfinished(doc) };
}

export const chatHistories = memo(
  (chats: readonly ReadFile<BlocksDoc>[], events: readonly SessionEvent[]) => {
    const byTask = groupBy(events, ({ task }) => task);
    return chats.map((file) => chatHistory(file, byTask.get(boardTaskId(file.key)) ?? NO_EVENTS));
  },
);
