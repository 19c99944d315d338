import type { BlocksDoc } from '../../../files/reading/blocks.ts';
import type { ReadFile } from '../../../files/reading/files.ts';
import { memoLast } from '../../../platform/memo.ts';
import { memoGrouped, memoMapped } from '../../../platform/memo-growing.ts';
import { memoPaired, type Pair } from '../memo-paired.ts';
import { entry, type Entry, type History } from '../../report.ts';
import { chatOf, type ChatMessage } from '../formats/chat.ts';
import type { SessionEvent } from '../formats/events.ts';
import type { Drive } from '../rules/rotation.ts';
import { boardTaskId } from '../task-id.ts';
import { inFileOrder, isOwnDoing, isUnfinished } from './placing.ts';

const byTask = memoGrouped(({ task }: SessionEvent) => task);
const NO_EVENTS: readonly SessionEvent[] = [];
const NO_DRIVES: readonly Drive[] = [];

// A message's time is to the second. Its event places it among the others of that second.
const withEvents = memoPaired(
  ({ from, at }: ChatMessage) => `${from} ${at ?? 0}`,
  ({ agent, at }: SessionEvent) => `${agent ?? ''} ${at ?? 0}`,
);

type ChatPair = Pair<ChatMessage, SessionEvent>;

const chatEntriesFrom = new WeakMap<ChatMessage, (pairs: readonly ChatPair[]) => readonly Entry[]>();

function chatEntry({ item: { at, from, kind, text }, partner: event }: ChatPair, task: string | null): Entry {
  const isOwn = isOwnDoing(event, from);
  return entry({ at, order: event?.order, kind: 'chat', label: kind, agent: from, task, text, isOwn });
}

const knownHistories = new WeakMap<BlocksDoc, { events: readonly SessionEvent[]; history: History }>();

function chatHistory({ path, key, doc }: ReadFile<BlocksDoc>, chatEvents: readonly SessionEvent[]): History {
  const messages = doc ? chatOf(doc) : [];
  const [first] = messages;
  if (!doc || !first) return { source: path, entries: [], isUnfinished: isUnfinished(doc) };
  const task = boardTaskId(key);
  const events = byTask(chatEvents).get(task) ?? NO_EVENTS;
  const known = knownHistories.get(doc);
  if (known?.events === events) return known.history;
  const toEntries = chatEntriesFrom.get(first) ?? memoMapped((pair: ChatPair) => chatEntry(pair, task));
  chatEntriesFrom.set(first, toEntries);
  const entries = inFileOrder(NO_DRIVES)(toEntries(withEvents(messages, events)));
  const history = { source: path, entries, isUnfinished: isUnfinished(doc) };
  knownHistories.set(doc, { events, history });
  return history;
}

export const chatHistories = memoLast(
  (chats: readonly ReadFile<BlocksDoc>[], events: readonly SessionEvent[]) =>
    chats.map((file) => chatHistory(file, events)),
);
