import type { ReactElement } from 'react';
import { conversationOf, type Conversation } from '../../../board/conversations.ts';
import type { MessageState, TrackedMessage } from '../../../board/messages.ts';
import { withoutLauncher } from '../../../protocols/launcher.ts';
import { awaitsAck, isLeadsNudge } from '../../../protocols/messages/messages.ts';
import { acknowledge } from '../../../protocols/messages/operations.ts';
import { LEAD } from '../../../protocols/names.ts';
import {
  cell,
  fact,
  List,
  Pane,
  Panes,
  Markdown,
  Section,
  Rows,
  selectionIn,
  useRoom,
  type Row,
} from '../../components/index.ts';
import { ago, timeCell } from '../../phrases.ts';
import { selected, type Detail } from '../../subject.ts';
import type { Tone } from '../../terminal/theme.ts';
import { useUi, type Feature } from '../../ui.ts';

/** Who said what, and how far the last word has got if it is the lead's. */
export function conversationRows({ lines, state }: Conversation): Row[] {
  return lines.map(({ from, at, text }, index) => ({
    cells: [timeCell(at), cell(from === LEAD ? 'you' : from, from === LEAD ? 'warning' : 'good')],
    text: withoutLauncher(text),
    isMarkdown: true,
    aside: [state !== 'answered' && index === lines.length - 1 && cell(state, 'muted')],
  }));
}

export function messageDetail(message: TrackedMessage, now: number): Detail {
  const { id, category, from, to, at, deliveredAt, route, isRelayed, answer } = message;
  const waiting = isRelayed
    ? 'not yet; its lead agent has been asked to resume it'
    : 'not that popcorn knows';
  const rows = [
    fact('queued', `${ago(now, at)}, from ${from} to ${to}`),
    fact('delivered', deliveredAt === null ? waiting : `${ago(now, deliveredAt)}, by ${route ?? ''}`),
    fact('answered', answer && ago(now, answer.at)),
  ];
  const body = (
    <>
      <Rows rows={rows} />
      <Section>
        <Rows rows={conversationRows(conversationOf([message]))} />
      </Section>
    </>
  );
  return { title: `${category} ${id}`, body };
}

const STATE_TONES: Record<MessageState, Tone> = { queued: 'warning', delivered: 'text', answered: 'good' };

function MessagesPane(): ReactElement {
  const ui = useUi();
  const { messages } = ui.board;
  const { width } = useRoom();
  function rowOf(message: TrackedMessage, index: number): Row {
    const { at, state, from, to, category, text } = message;
    const answer = isLeadsNudge(message) && message.answer?.text;
    const isRepeated = !answer && messages[index + 1]?.text === text;
    return {
      cells: [
        timeCell(at),
        awaitsAck(message) ? cell('ack due', 'warning') : cell(state, STATE_TONES[state]),
        cell(`${from} → ${to}`),
        width >= 60 && cell(category.toLowerCase(), 'muted'),
      ],
      ...(isRepeated
        ? { text: 'as below', tone: 'muted', fit: 'line' }
        : { text: withoutLauncher(text), isMarkdown: true, fit: 'whole' }),
      below: answer && <Markdown tone="good" text={`→ ${to}: ${answer}`} />,
    };
  }
  return (
    <Pane title="Messages">
      <List
        selection={selectionIn(ui, 'messages', messages, ({ id }) => id, { follows: true })}
        subjectOf={(each) => ({ agent: each.to, message: each.id, detail: messageDetail(each, ui.now) })}
        whenEmpty="No nudges or messages yet."
      >
        {rowOf}
      </List>
    </Pane>
  );
}

export const messages: Feature = {
  views: [
    {
      id: 'messages',
      name: 'Messages',
      key: '4',
      isUsed: (board) => board.messages.length > 0,
      Component: () => <Panes panes={{ messages: <MessagesPane /> }} />,
    },
  ],
  commands: [
    {
      id: 'ack',
      keys: ['K'],
      does: 'Acknowledge a message sent to you',
      group: 'Reaching agents',
      writes: true,
      needs: 'project',
      remedy: () => 'acknowledge',
      async run({ root, board }, { message }) {
        await acknowledge({ root, team: board.files.team }, LEAD, selected(message, 'a message'));
        return 'Acknowledged.';
      },
    },
  ],
};
