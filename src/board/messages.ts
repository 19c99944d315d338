import { groupBy } from '../platform/lists.ts';
import { memoEach } from '../platform/memo.ts';
import { wholeSeconds } from '../platform/time.ts';
import type { Message } from '../protocols/messages/messages.ts';
import { agentKey } from '../protocols/names.ts';
import type { ChatMessage } from '../protocols/pairing/formats/chat.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Sign } from '../protocols/report.ts';
import type { SignsByAgent } from './signs.ts';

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
function firstLate<Item>(items: readonly Item[] = [], isLate: (item: Item) => boolean): Item | undefined {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isLate(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return items[low];
}

const pairKey = (from: string, to: string): string => `${agentKey(from)}\n${agentKey(to)}`;
const byPair = memoEach((all: readonly Message[]) => groupBy(all, ({ from, to }) => pairKey(from, to)));
const byAuthor = memoEach((chat: readonly ChatMessage[]) => groupBy(chat, ({ from }) => agentKey(from)));
const byWhat = memoEach((run: readonly Sign[]) => groupBy(run, ({ what }) => what));

/** Chat is timed to the second, so a reply is told by its line where the delivery noted one. */
function replyInChat(
  { to, task, chatLine }: Message,
  takenAt: number,
  session: Session | null,
): Answer | undefined {
  if (task === null || session === null) return undefined;
  return firstLate(byAuthor(session.chat(task)).get(agentKey(to)), ({ at, lastLine }) =>
    chatLine === null ? (at ?? 0) >= wholeSeconds(takenAt) : lastLine > chatLine,
  );
}

function replyInSigns(
  { to, category, team }: Message,
  takenAt: number,
  signs: SignsByAgent,
): Answer | undefined {
  if (team === null) return undefined;
  const isRetro = category === 'RETRO';
  for (const run of signs.get(agentKey(to)) ?? []) {
    const sign = firstLate(byWhat(run).get(isRetro ? 'retro' : 'chat'), ({ at }) =>
      isRetro ? at >= wholeSeconds(takenAt) : at > takenAt,
    );
    if (sign) return { at: sign.at, text: null };
  }
  return undefined;
}

/** The last result for each message, so that one which has not changed stays the same value. */
const tracked = new WeakMap<Message, TrackedMessage>();

export function trackMessages(
  messages: readonly Message[],
  signs: SignsByAgent,
  session: Session | null,
): TrackedMessage[] {
  return messages.map((message) => {
    const { from, to, deliveredAt, acknowledgedAt } = message;
    // An acknowledgement proves that the message arrived, and answers nothing.
    const takenAt = deliveredAt ?? acknowledgedAt;
    const reply =
      takenAt === null
        ? undefined
        : (replyInChat(message, takenAt, session) ??
          firstLate(byPair(messages).get(pairKey(to, from)), ({ at }) => at > takenAt) ??
          replyInSigns(message, takenAt, signs));
    const known = tracked.get(message);
    if (known && known.answer?.at === reply?.at && known.answer?.text === reply?.text) return known;
    const unanswered = takenAt === null ? 'queued' : 'delivered';
    const answer = reply ? { at: reply.at, text: reply.text } : null;
    const result: TrackedMessage = { ...message, answer, state: answer ? 'answered' : unanswered };
    tracked.set(message, result);
    return result;
  });
}
