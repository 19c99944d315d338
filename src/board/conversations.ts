import { memo } from '../platform/memo.ts';
import { isLeadsNudge } from '../protocols/messages/messages.ts';
import { agentKey } from '../protocols/names.ts';
import type { Board } from './board.ts';
import type { MessageState, TrackedMessage } from './messages.ts';

export interface Line {
  readonly from: string;
  readonly at: number | null;
  readonly text: string;
}

/** What the lead said to an agent, between the question that led to it and the answer. */
export interface Conversation {
  readonly agent: string;
  readonly task: string | null;
  readonly state: MessageState;
  /** Oldest first. */
  readonly lines: readonly Line[];
}

/** Of nudges that share their answer. */
export function conversationOf(nudges: readonly [TrackedMessage, ...TrackedMessage[]]): Conversation {
  const [{ to: agent, task, state, question, answer }] = nudges;
  const lines = [
    ...(question ? [{ from: agent, ...question }] : []),
    ...nudges.map(({ from, at, text }) => ({ from, at, text })),
    ...(answer?.text ? [{ from: agent, at: answer.at, text: answer.text }] : []),
  ];
  return { agent, task, state, lines };
}

const conversationsIn = memo((messages: readonly TrackedMessage[]): readonly Conversation[] => {
  const groups = new Map<string, [TrackedMessage, ...TrackedMessage[]]>();
  for (const nudge of messages.filter(isLeadsNudge)) {
    const key = JSON.stringify([agentKey(nudge.to), nudge.answer?.text, nudge.answer?.at ?? nudge.id]);
    groups.set(key, [...(groups.get(key) ?? []), nudge] as [TrackedMessage, ...TrackedMessage[]]);
  }
  return [...groups.values()].map(conversationOf);
});

/** The lead's conversations with agents, oldest first. */
export function conversationsOf({ messages }: Pick<Board, 'messages'>): readonly Conversation[] {
  return conversationsIn(messages);
}
