import { isPresent } from '../platform/lists.ts';
import { memoGrouped, memoMapped, steadyList } from '../platform/memo-growing.ts';
import { memoLast } from '../platform/memo.ts';
import { wholeSeconds } from '../platform/time.ts';
import type { Message } from '../protocols/messages/messages.ts';
import { agentKey } from '../protocols/names.ts';
import { messagesByAuthor, type ChatMessage } from '../protocols/pairing/formats/chat.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Heartbeat } from '../protocols/report.ts';
import type { HeartbeatsByAgent } from './heartbeats.ts';

/** `delivered` has evidence that the agent's client took the text, and `answered` a reply from after that. */
export type MessageState = 'queued' | 'delivered' | 'answered';

interface Answer {
  readonly at: number | null;
  /** Known where the reply came by chat or by message. */
  readonly text: string | null;
}

export interface TrackedMessage extends Message {
  readonly state: MessageState;
  readonly answer: Answer | null;
}

/** The first item that is late enough, in a list in which all after it are too. */
function firstLate<Item>(items: readonly Item[], isLate: (item: Item) => boolean): Item | undefined {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isLate(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return items[low];
}

/** Where a message's recipient may have answered it. Each list stays the same value until it grows. */
interface Replies {
  readonly chat: readonly ChatMessage[];
  readonly messages: readonly Message[];
  /** Its chat on other tasks or, where it was asked for one, its retro. */
  readonly heartbeats: readonly (readonly Heartbeat[])[];
}

const NONE: readonly never[] = [];

const pairKey = (from: string, to: string): string => `${agentKey(from)}\n${agentKey(to)}`;
const byPair = memoGrouped(({ from, to }: Message) => pairKey(from, to));
const byWhat = memoGrouped(({ what }: Heartbeat) => what);

/** A thread is the messages that have the same `Replies`. */
function threadKey({ from, to, task, team, category }: Message): string {
  return [pairKey(from, to), task, team, category === 'RETRO'].join('\n');
}

const byThread = memoGrouped(threadKey);

function repliesTo(
  message: Message,
  all: readonly Message[],
  heartbeats: HeartbeatsByAgent,
  session: Session | null,
): Replies {
  const { from, to, task, team, category } = message;
  const runs = team === null ? NONE : (heartbeats.get(agentKey(to)) ?? NONE);
  return {
    chat: (task !== null && session && messagesByAuthor(session.chat(task)).get(agentKey(to))) || NONE,
    messages: byPair(all).get(pairKey(to, from)) ?? NONE,
    heartbeats: runs.map((run) => byWhat(run).get(category === 'RETRO' ? 'retro' : 'chat')).filter(isPresent),
  };
}

function areSame(a: Replies, b: Replies): boolean {
  const haveSameHeartbeats =
    a.heartbeats.length === b.heartbeats.length &&
    a.heartbeats.every((run, index) => run === b.heartbeats[index]);
  return a.chat === b.chat && a.messages === b.messages && haveSameHeartbeats;
}

function answerTo({ chatLine, category }: Message, takenAt: number, replies: Replies): Answer | undefined {
  const second = wholeSeconds(takenAt);
  // Chat is timed to the second, so a reply is told by its line where the delivery noted one.
  const reply =
    firstLate(replies.chat, ({ at, lastLine }) =>
      chatLine === null ? (at ?? 0) >= second : lastLine > chatLine,
    ) ?? firstLate(replies.messages, ({ at }) => at > takenAt);
  if (reply) return reply;
  for (const run of replies.heartbeats) {
    const heartbeat = firstLate(run, ({ at }) => (category === 'RETRO' ? at >= second : at > takenAt));
    if (heartbeat) return { at: heartbeat.at, text: null };
  }
  return undefined;
}

/** The last result for each message, so that one which has not changed stays the same value. */
const lastTracked = new WeakMap<Message, TrackedMessage>();

function track(message: Message, replies: Replies): TrackedMessage {
  // An acknowledgement proves that the message arrived, and answers nothing.
  const takenAt = message.deliveredAt ?? message.acknowledgedAt;
  const reply = takenAt === null ? undefined : answerTo(message, takenAt, replies);
  const known = lastTracked.get(message);
  if (known && known.answer?.at === reply?.at && known.answer?.text === reply?.text) return known;
  const unanswered = takenAt === null ? 'queued' : 'delivered';
  const answer = reply ? { at: reply.at, text: reply.text } : null;
  const tracked: TrackedMessage = { ...message, answer, state: answer ? 'answered' : unanswered };
  lastTracked.set(message, tracked);
  return tracked;
}

type Thread = readonly Message[];

const lastOfThread = new WeakMap<Thread, { replies: Replies; tracked: readonly TrackedMessage[] }>();

function trackThread(thread: Thread, replies: Replies): readonly TrackedMessage[] {
  const known = lastOfThread.get(thread);
  if (known && areSame(known.replies, replies)) return known.tracked;
  const tracked = thread.map((message) => track(message, replies));
  lastOfThread.set(thread, { replies, tracked });
  return tracked;
}

const steadyThreads = steadyList<readonly TrackedMessage[]>((a, b) => a === b);

const threadKeys = memoMapped(threadKey);

/** Puts the threads, which come in the order of their keys, back into the order of the messages. */
const inOrder = memoLast((messages: readonly Message[], threads: readonly (readonly TrackedMessage[])[]) => {
  const rests = new Map([...byThread(messages).keys()].map((key, index) => [key, threads[index]?.values()]));
  return threadKeys(messages)
    .map((key) => rests.get(key)?.next().value)
    .filter(isPresent);
});

/** Each message with its state. Only the threads that have gained a message or a reply are gone through again. */
export function trackMessages(
  messages: readonly Message[],
  heartbeats: HeartbeatsByAgent,
  session: Session | null,
): readonly TrackedMessage[] {
  const threads = [...byThread(messages).values()].map((thread) =>
    thread[0] ? trackThread(thread, repliesTo(thread[0], messages, heartbeats, session)) : NONE,
  );
  return inOrder(messages, steadyThreads(threads));
}
