import { isPresent } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { excerpt, shellWord } from '../../platform/words.ts';
import { agentKey, isTeammate, LEAD, sameAgent } from '../names.ts';
import { isFinished } from '../pairing/rules/tasks.ts';
import type { Session } from '../pairing/session.ts';
import { entry, nudgeRemedy, type Entry, type Need, type Report } from '../report.ts';
import { awaitsAck, POPCORN, type Message } from './messages.ts';

function summaryOf({ from, category, about, text }: Message): string {
  return `${from}'s ${category}${about === null ? '' : ` on ${about}`}: ${excerpt(text, 400)}`;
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
function standingBlocks(messages: readonly Message[]): readonly Message[] {
  const bySender = new Map<string, Message[]>();
  for (const message of messages) {
    const sender = agentKey(message.from);
    const recipient = agentKey(message.to);
    const unanswered = bySender.get(recipient)?.filter(({ to }) => !sameAgent(to, message.from));
    if (unanswered) bySender.set(recipient, unanswered);
    if (message.category !== 'BLOCKED') bySender.delete(sender);
    else if (bySender.has(sender)) bySender.get(sender)?.push(message);
    else bySender.set(sender, [message]);
  }
  return [...bySender.values()].flat();
}

/** A message that has a copy in a task's chat is on the timeline through that, and our own notice through its cause. */
function entryOf({ id, at, from, to, category, text, task }: Message): Entry | null {
  if (task !== null || from === POPCORN) return null;
  return entry({
    at,
    kind: category === 'NUDGE' ? 'nudge' : 'message',
    label: category.toLowerCase(),
    agent: from,
    text: `@${to} ${text}`,
    isOwn: isTeammate(from),
    key: id,
  });
}

const entriesOf = memo((messages: readonly Message[]) => messages.map(entryOf).filter(isPresent));

/** One ending may answer several nudges. */
const answersIn = memo((messages: readonly Message[]): Entry[] => {
  const answers = messages.flatMap(({ to: agent, task, closingWords }) =>
    closingWords?.text ? entry({ ...closingWords, kind: 'answer', agent, task, isOwn: false }) : [],
  );
  return [...new Map(answers.map((each) => [each.key, each])).values()].sort((a, b) => a.order - b.order);
});

const heartbeatsOf = memo((messages: readonly Message[]) =>
  messages.flatMap(({ to, acknowledgedAt: at }) =>
    at === null ? [] : { agent: to, at, what: 'ack', times: 0 },
  ),
);

export function inboxReport(messages: readonly Message[], session: Session | null = null): Report {
  const blocks = standingBlocks(messages).filter(
    ({ acknowledgedAt, about }) => acknowledgedAt !== null && !isFinished(session?.task(about)?.status),
  );
  return {
    histories: [
      { source: 'inbox', entries: entriesOf(messages) },
      { source: 'answers', entries: answersIn(messages) },
    ],
    heartbeats: heartbeatsOf(messages),
    needs: messages.filter(awaitsAck).map(ackDue).concat(blocks.map(stillBlocked)),
  };
}
