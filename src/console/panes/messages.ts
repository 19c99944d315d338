import type { TrackedMessage } from '../../board/messages.ts';
import { awaitsAck } from '../../protocols/messages/messages.ts';
import { cell, paragraph, warning } from '../terminal/line.ts';
import type { Look } from '../look.ts';
import { listRows, type Detail, type Pane } from '../pane.ts';
import { ago, labelled, MESSAGE_TONES, timeOfDay, widest } from '../phrases.ts';

function messageDetail(
  { id, category, from, to, at, text, deliveredAt, route, isRelayed, answer }: TrackedMessage,
  now: number,
): Detail {
  const waiting = isRelayed
    ? 'not yet; its lead agent has been asked to resume it'
    : 'not that popcorn knows';
  return {
    title: `${category} ${id}`,
    lines: (width) => [
      ...labelled('queued', `${ago(now, at)}, from ${from} to ${to}`, width),
      ...labelled(
        'delivered',
        deliveredAt === null ? waiting : `${ago(now, deliveredAt)}, by ${route ?? ''}`,
        width,
      ),
      ...labelled(
        'answered',
        answer && `${ago(now, answer.at)}${answer.text === null ? '' : `: ${answer.text}`}`,
        width,
      ),
      [],
      ...paragraph(text, width),
    ],
  };
}

export function messagesPane({ board: { messages }, now }: Look): Pane {
  const nameWidth = widest(
    messages.flatMap(({ from, to }) => [from, to]),
    12,
  );
  return {
    id: 'messages',
    title: ['Messages'],
    rows: (width) =>
      listRows(messages, {
        id: ({ id }) => id,
        line: (message) => [
          width >= 60 && cell(timeOfDay(message.at), 5, 'muted'),
          cell(message.state, 9, MESSAGE_TONES[message.state]),
          width >= 60 && cell(message.from, nameWidth, 'muted'),
          '→ ',
          cell(message.to, nameWidth),
          width >= 60 && cell(message.category.toLowerCase(), 8, 'muted'),
          awaitsAck(message) && warning('ack due '),
          message.text,
        ],
        subject: (message) => ({
          agent: message.to,
          message: message.id,
          detail: messageDetail(message, now),
        }),
      }),
    whenEmpty: 'No nudges or messages yet.',
    follows: true,
  };
}
