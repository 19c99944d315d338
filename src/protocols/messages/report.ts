import { excerpt, shellWord } from '../../platform/words.ts';
import { isTeammate, LEAD, sameAgent } from '../names.ts';
import { entry, nudgeRemedy, type Need, type Report } from '../report.ts';
import { awaitsAck, POPCORN, type Message } from './messages.ts';

function ackDue({ id, at, from, to, category, text }: Message): Need {
  return {
    kind: 'ack_due',
    subject: id,
    text: `${to} has not acknowledged ${from}'s ${category}: ${excerpt(text)}`,
    since: at,
    remedy: sameAgent(to, LEAD)
      ? { action: 'ack', message: id }
      : nudgeRemedy(
          to,
          `${from} is waiting on you. Read their ${category}, then: popcorn agent ack ${id} --as ${shellWord(to)}`,
        ),
  };
}

export function inboxReport(messages: readonly Message[]): Report {
  // A message that has a copy in a task's chat is on the timeline through that.
  const entries = messages
    .filter(({ task }) => task === null)
    .map(({ id, at, from, to, category, text }) =>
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
  return {
    histories: [{ source: 'inbox', entries }],
    signs: messages.flatMap(({ to, acknowledgedAt }) =>
      acknowledgedAt === null ? [] : [{ agent: to, at: acknowledgedAt, what: 'ack', times: 0 }],
    ),
    needs: messages.filter(awaitsAck).map(ackDue),
  };
}
