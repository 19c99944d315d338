import type { ReactElement } from 'react';
import type { TrackedMessage } from '../../../board/messages.ts';
import { awaitsAck } from '../../../protocols/messages/messages.ts';
import { acknowledge } from '../../../protocols/messages/operations.ts';
import { LEAD } from '../../../protocols/names.ts';
import { selectionIn } from '../../components/cursor.ts';
import { List } from '../../components/List.tsx';
import { Markdown } from '../../components/Markdown.tsx';
import { Pane, useRoom } from '../../components/Pane.tsx';
import { Panes } from '../../components/Panes.tsx';
import { linesFor } from '../../components/lines.ts';
import { cell, Fact, Row } from '../../components/Row.tsx';
import { Text } from '../../components/Text.tsx';
import { ago, MESSAGE_TONES, timeOfDay, widest } from '../../phrases.ts';
import { selected, type Subject } from '../../subject.ts';
import { useUi, type Feature } from '../../ui.ts';

function subjectOf(message: TrackedMessage, now: number): Subject {
  const { id, category, from, to, at, text, deliveredAt, route, isRelayed, answer } = message;
  const waiting = isRelayed
    ? 'not yet; its lead agent has been asked to resume it'
    : 'not that popcorn knows';
  const body = (
    <>
      <Fact label="queued">{`${ago(now, at)}, from ${from} to ${to}`}</Fact>
      <Fact label="delivered">
        {deliveredAt === null ? waiting : `${ago(now, deliveredAt)}, by ${route ?? ''}`}
      </Fact>
      <Fact label="answered">{answer && [ago(now, answer.at), answer.text].filter(Boolean).join(': ')}</Fact>
      <Text> </Text>
      <Markdown text={text} />
    </>
  );
  return { agent: to, message: id, detail: { title: `${category} ${id}`, body } };
}

function MessagesPane(): ReactElement {
  const ui = useUi();
  const { messages } = ui.board;
  const { width, height } = useRoom();
  const near = messages.slice(-200);
  const isWide = width >= 60;
  const nameWidth = widest(
    near.flatMap(({ from, to }) => [from, to]),
    12,
  );
  const kindWidth = widest(
    near.map(({ category }) => category),
    20,
  );
  const textOf = ({ text }: TrackedMessage): string => text.slice(0, width * height);
  return (
    <Pane title="Messages">
      <List
        selection={selectionIn(ui, 'messages', messages, ({ id }) => id, { follows: true })}
        linesOf={(message) => linesFor(textOf(message), width)}
        subjectOf={(message) => subjectOf(message, ui.now)}
        whenEmpty="No nudges or messages yet."
      >
        {(message) => (
          <Row
            cells={[
              cell(timeOfDay(message.at), 5, 'muted'),
              cell(message.state, 9, MESSAGE_TONES[message.state]),
              cell(message.from, isWide ? nameWidth : undefined, 'muted'),
              cell(`→ ${message.to}`, isWide ? nameWidth + 2 : undefined),
              isWide && cell(message.category.toLowerCase(), kindWidth, 'muted'),
              awaitsAck(message) && cell('ack due', undefined, 'warning'),
            ]}
            text={textOf(message)}
            isWhole
            isMarkdown
          />
        )}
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
