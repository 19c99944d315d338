import { groupBy, isPresent } from '../platform/lists.ts';
import { memo } from '../platform/memo.ts';
import { wholeSeconds } from '../platform/time.ts';
import { isLeadsNudge, type Message } from '../protocols/messages/messages.ts';
import { agentKey } from '../protocols/names.ts';
import { messagesByAuthor, type ChatMessage } from '../protocols/pairing/formats/chat.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Heartbeat } from '../protocols/report.ts';
import type { HeartbeatsByAgent } from './heartbeats.ts';

/** `delivered` has evidence that the agent's client took the text, and `answered` a reply from after that. */
export type MessageState = 'queued' | 'delivered' | 'answered';

interface Answer {
  readonly at: number | null;
  /** Known where the reply came by chat, by message or at the end of a turn. */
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

/** Where a message's recipient may have answered it. */
interface Replies {
  readonly chat: readonly ChatMessage[];
  readonly messages: readonly Message[];
  /** Its chat on other tasks or, where it was asked for one, its retro. */
  readonly heartbeats: readonly (readonly Heartbeat[])[];
}

const NONE: readonly never[] = [];

const pairKey = (from: string, to: string): string => `${agentKey(from)}\n${agentKey(to)}`;
const byPair = memo((all: readonly Message[]) => groupBy(all, ({ from, to }) => pairKey(from, to)));
const byWhat = memo((run: readonly Heartbeat[]) => groupBy(run, ({ what }) => what));

function chatBy(session: Session | null, task: string | null, author: string): readonly ChatMessage[] {
  return (task !== null && session && messagesByAuthor(session.chat(task)).get(agentKey(author))) || NONE;
}

function repliesTo(
  message: Message,
  all: readonly Message[],
  heartbeats: HeartbeatsByAgent,
  session: Session | null,
): Replies {
  const { from, to, task, team, category } = message;
  const runs = team === null ? NONE : (heartbeats.get(agentKey(to)) ?? NONE);
  return {
    chat: chatBy(session, task, to),
    messages: byPair(all).get(pairKey(to, from)) ?? NONE,
    heartbeats: runs.map((run) => byWhat(run).get(category === 'RETRO' ? 'retro' : 'chat')).filter(isPresent),
  };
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

/** Words for the lead, and not for a partner. */
function isForLead({ kind, text }: ChatMessage): boolean {
  return /(^|\W)@lead\b|^lead[:,]/i.test(text) || (/^(answer|reply)$/i.test(kind) && !/(^|\s)@\w/.test(text));
}

const chatForLead = memo((chat: readonly ChatMessage[]) => chat.filter(isForLead));

/** Only what is meant for the lead answers the lead: what is addressed so, or else how the turn ended. */
function answerToLead(
  nudge: Message,
  takenAt: number,
  replies: Replies,
  session: Session | null,
): Answer | undefined {
  const { to, task, closingWords } = nudge;
  const elsewhere = (session?.tasks ?? [])
    .filter(({ id }) => id !== task)
    .flatMap(({ id }) => chatForLead(chatBy(session, id, to)))
    .find(({ at }) => (at ?? 0) > takenAt);
  const own = answerTo(nudge, takenAt, { ...replies, chat: chatForLead(replies.chat), heartbeats: NONE });
  return [own, elsewhere, closingWords?.text ? closingWords : undefined]
    .filter(isPresent)
    .sort((a, b) => (a.at ?? 0) - (b.at ?? 0))[0];
}

export function trackMessages(
  messages: readonly Message[],
  heartbeats: HeartbeatsByAgent,
  session: Session | null,
): readonly TrackedMessage[] {
  return messages.map((message) => {
    // An acknowledgement proves that the message arrived, and answers nothing.
    const takenAt = message.deliveredAt ?? message.acknowledgedAt;
    if (takenAt === null) return { ...message, answer: null, state: 'queued' };
    const replies = repliesTo(message, messages, heartbeats, session);
    const reply = (isLeadsNudge(message) ? answerToLead : answerTo)(message, takenAt, replies, session);
    const answer = reply ? { at: reply.at, text: reply.text } : null;
    return { ...message, answer, state: answer ? 'answered' : 'delivered' };
  });
}
