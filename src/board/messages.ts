import type { Message } from '../protocols/messages/messages.ts';
import { agentKey, sameAgent } from '../protocols/names.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { SECOND } from '../platform/time.ts';
import { oneLine } from '../platform/words.ts';
import type { SignsByAgent } from './signs.ts';

export type MessageState = 'queued' | 'delivered' | 'answered';

export interface TrackedMessage extends Message {
  readonly state: MessageState;
  /** The reply's text is known where it came by chat or by message. */
  readonly answer: { readonly at: number | null; readonly text: string | null } | null;
}

/** Chat is timed to the second, so within it a reply is told by its place after the message's own copy. */
function replyInChat(
  { from, to, at, text, task }: Message,
  session: Session | null,
): TrackedMessage['answer'] {
  const chat = session?.chat(task) ?? [];
  const start = oneLine(text);
  const copy = chat.findLastIndex(
    (each) =>
      each.from === from &&
      (each.at ?? 0) <= at &&
      at - (each.at ?? 0) < 2 * SECOND &&
      oneLine(each.text).includes(start),
  );
  const reply = copy === -1 ? undefined : chat.slice(copy + 1).find((each) => sameAgent(each.from, to));
  return reply ? { at: reply.at, text: reply.text } : null;
}

function answerTo(
  message: Message,
  all: readonly Message[],
  signs: SignsByAgent,
  session: Session | null,
): TrackedMessage['answer'] {
  const { at, from, to, category, acknowledgedAt } = message;
  const reply =
    replyInChat(message, session) ??
    all.find((other) => other.at > at && sameAgent(other.from, to) && sameAgent(other.to, from));
  if (reply) return { at: reply.at, text: reply.text };
  if (acknowledgedAt !== null) return { at: acknowledgedAt, text: null };
  const isReply = (what: string, when: number): boolean =>
    category === 'RETRO'
      ? what === 'retro' && when > at - SECOND
      : what === 'chat' && message.team !== null && when > at;
  const later = signs
    .get(agentKey(to))
    ?.flatMap((run) => run.find((sign) => isReply(sign.what, sign.at)) ?? [])[0];
  return later ? { at: later.at, text: null } : null;
}

export function trackMessages(
  messages: readonly Message[],
  signs: SignsByAgent,
  session: Session | null,
): TrackedMessage[] {
  return messages.map((message) => {
    const answer = answerTo(message, messages, signs, session);
    return {
      ...message,
      answer,
      state: answer ? 'answered' : message.deliveredAt === null ? 'queued' : 'delivered',
    };
  });
}
