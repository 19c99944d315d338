import { memoEach, memoLast } from '../../platform/memo.ts';
import { excerpt, shellWord } from '../../platform/words.ts';
import { agentKey, isTeammate, LEAD, sameAgent } from '../names.ts';
import { isFinished } from '../pairing/rules/tasks.ts';
import type { Session } from '../pairing/session.ts';
import { entry, nudgeRemedy, type Entry, type Need, type Report } from '../report.ts';
import { awaitsAck, POPCORN, type Message } from './messages.ts';

function summaryOf({ from, category, about, text }: Message): string {
  return `${from}'s ${category}${about === null ? '' : ` on ${about}`}: ${excerpt(text)}`;
}

function ackDue(message: Message): Need {
  const { id, at, from, to, category } = message;
  const request = `${from} is waiting on you. Read their ${category}, then: popcorn agent ack ${id} --as ${shellWord(to)}`;
  return {
    kind: 'ack_due',
    ...(category === 'BLOCKED' && { rankAs: 'blocked' }),
    subject: id,
    text: `${to} has not acknowledged ${summaryOf(message)}`,
    since: at,
    remedy: sameAgent(to, LEAD) ? { action: 'ack', message: id } : nudgeRemedy(to, request),
  };
}

function stillBlocked(message: Message): Need {
  const { id, at, from, to } = message;
  return {
    kind: 'blocked',
    subject: id,
    text: `${to} has acknowledged, and not answered, ${summaryOf(message)}`,
    since: at,
    remedy: sameAgent(to, LEAD)
      ? nudgeRemedy(from, '')
      : nudgeRemedy(to, `${from} is still blocked, and needs your answer.`),
  };
}

/** A BLOCKED stands until its recipient writes back, or its sender writes of something else. */
const standingBlocks = memoEach((messages: readonly Message[]): Message[] => {
  const bySender = new Map<string, Message[]>();
  for (const message of messages) {
    const sender = agentKey(message.from);
    const recipient = agentKey(message.to);
    const awaited = bySender.get(recipient);
    if (awaited)
      bySender.set(
        recipient,
        awaited.filter(({ to }) => !sameAgent(to, message.from)),
      );
    if (message.category !== 'BLOCKED') bySender.delete(sender);
    else if (bySender.has(sender)) bySender.get(sender)?.push(message);
    else bySender.set(sender, [message]);
  }
  return [...bySender.values()].flat();
});

const entryOf = memoEach(({ id, at, from, to, category, text }: Message): Entry =>
  entry({
    at,
    kind: category === 'NUDGE' ? 'nudge' : 'message',
    label: category.toLowerCase(),
    agent: from,
    text: `@${to} ${text}`,
    isOwn: isTeammate(from) && from !== POPCORN,
    key: id,
  }),
);

const inInboxes = memoLast((messages: readonly Message[]) => ({
  // A message that has a copy in a task's chat is on the timeline through that.
  histories: [{ source: 'inbox', entries: messages.filter(({ task }) => task === null).map(entryOf) }],
  signs: messages.flatMap(({ to, acknowledgedAt }) =>
    acknowledgedAt === null ? [] : [{ agent: to, at: acknowledgedAt, what: 'ack', times: 0 }],
  ),
  needs: messages.filter(awaitsAck).map(ackDue),
}));

export function inboxReport(messages: readonly Message[], session: Session | null = null): Report {
  const report = inInboxes(messages);
  const blocks = standingBlocks(messages).filter(
    ({ acknowledgedAt, about }) => acknowledgedAt !== null && !isFinished(session?.task(about)?.status),
  );
  return { ...report, needs: [...report.needs, ...blocks.map(stillBlocked)] };
}
