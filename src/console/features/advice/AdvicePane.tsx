import type { ReactElement } from 'react';
import { memoEach } from '../../../platform/memo.ts';
import { duration } from '../../../platform/time.ts';
import type { Advice } from '../../../protocols/pairing/rules/advice.ts';
import { selectionIn } from '../../components/cursor.ts';
import { sum } from '../../components/bands.ts';
import { shareLines } from '../../components/lines.ts';
import { List } from '../../components/List.tsx';
import { Markdown } from '../../components/Markdown.tsx';
import { Pane, useRoom } from '../../components/Pane.tsx';
import { cell, Row, Section, shapeOf, type Cells } from '../../components/Row.tsx';
import { Paragraph, Text } from '../../components/Text.tsx';
import { age, ago, joined, widest } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi } from '../../ui.ts';

const SETTLED_SHOWN = 3;

/** Blocking first, then the rest that is open, then what is resolved, newest first. */
const queueOf = memoEach((advice: readonly Advice[]) => {
  const blocking = advice.filter(({ isBlocking }) => isBlocking);
  const open = [...blocking, ...advice.filter(({ isBlocking, status }) => !isBlocking && status === 'OPEN')];
  return { open, items: [...open, ...advice.filter(({ status }) => status !== 'OPEN').reverse()] };
});

/** The code that a piece of advice names, as it was then. */
function NamedLines({
  item,
  withContext = false,
}: {
  readonly item: Advice;
  readonly withContext?: boolean;
}): ReactElement[] {
  return useUi()
    .board.code.excerpts(item)
    .flatMap(({ path, lines }, excerpt) =>
      (withContext ? lines : lines.filter(({ isNamed }) => isNamed).slice(0, 3)).map(
        ({ number, text, isNamed }, index) => (
          <Row
            key={`${excerpt} ${number}`}
            cells={[
              cell(`${withContext && isNamed ? '▸' : ''}${number}`.padStart(4), undefined, 'muted'),
              cell('│', 1, 'muted'),
            ]}
            text={text.replaceAll('\t', '  ')}
            tone={isNamed ? 'code' : 'muted'}
            isWhole={withContext}
            aside={index === 0 && withContext && <Text tone="muted">{path}</Text>}
          />
        ),
      ),
    );
}

function AdviceDetail({ id }: { readonly id: string }): ReactElement | null {
  const {
    board: { session, code },
    now,
  } = useUi();
  const item = session?.advice.find((each) => each.id === id);
  if (!session || !item) return null;
  const { status, author, at, text, resolution } = item;
  const blocked = session.currentTask ? `${session.currentTask.id}, and of every other task` : 'every task';
  const lasted = typeof resolution?.at === 'number' && at !== null && `after ${duration(resolution.at - at)}`;
  return (
    <>
      <Paragraph tone="muted">
        {joined([`by ${author ?? 'an unknown author'}`, ago(now, at), `ADVICE.md:${item.line}`])}
      </Paragraph>
      {item.isBlocking && <Paragraph tone="danger">Blocks the completion of {blocked}.</Paragraph>}
      <Text> </Text>
      <Markdown text={text} />
      {code.excerpts(item).length > 0 && (
        <Section title="The code, as it was">
          <NamedLines item={item} withContext />
        </Section>
      )}
      <Section
        title={
          status === 'OPEN'
            ? 'Not answered yet'
            : joined([status, resolution?.author && `by ${resolution.author}`, lasted])
        }
      >
        {resolution && <Markdown text={resolution.text} />}
      </Section>
    </>
  );
}

export function adviceSubject({ id, type }: Advice): Subject {
  return { advice: id, detail: { title: `${type} ${id}`, body: <AdviceDetail id={id} /> } };
}

export function AdvicePane(): ReactElement {
  const ui = useUi();
  const { session, now } = ui;
  const room = useRoom();
  const { items, open } = queueOf(session.advice);
  const selection = selectionIn(ui, 'advice', items, ({ id }) => id);
  const near = items.slice(Math.max(0, selection.index - 40), selection.index + 40);
  const isWide = room.width >= 70;
  const stateOf = ({ isBlocking, status, type }: Advice): string =>
    isBlocking
      ? `BLOCKS ${session.currentTask?.id ?? 'all'}`
      : (status === 'OPEN' ? type : status).toLowerCase();
  const authorOf = ({ author, resolution }: Advice): string => (resolution ?? { author }).author ?? '';
  const ageOf = ({ at, resolution }: Advice): string => age(now, (resolution ?? { at }).at);
  const [idWidth, stateWidth, ageWidth, authorWidth] = [({ id }: Advice) => id, stateOf, ageOf, authorOf].map(
    (textOf) => (isWide ? widest(near.map(textOf), 16) : undefined),
  );
  function cellsOf(item: Advice): Cells {
    const isOpen = item.status === 'OPEN';
    const tone = item.isBlocking ? 'danger' : 'muted';
    const hasRoom = isWide || item.isBlocking;
    return [
      cell(item.isBlocking ? '■' : isOpen ? '○' : '✓', 1, tone),
      cell(item.id, idWidth, isOpen && !item.isBlocking ? undefined : tone),
      (hasRoom || !isOpen) && cell(stateOf(item), stateWidth, tone),
      hasRoom && cell(ageOf(item), ageWidth, 'muted'),
      hasRoom && cell(authorOf(item), authorWidth, 'muted'),
    ];
  }

  // What blocks is always whole. The rest that is open is wrapped while there is room, and what is settled fills up.
  const { isZoomed } = ui.state;
  const most = isZoomed ? room.height : Math.max(3, Math.floor(room.height * 0.6));
  const textOf = ({ text, resolution }: Advice): string =>
    (resolution?.text || text).slice(0, room.width * room.height);
  const linesWanted = (item: Advice): number => shapeOf(cellsOf(item), textOf(item), room.width).lines;
  const shares = shareLines(open.slice(0, most).map(linesWanted), most);
  const isWhole = (item: Advice): boolean => item.isBlocking || isZoomed;
  const linesOf = (item: Advice, index: number): number =>
    isWhole(item) ? linesWanted(item) : (shares[index] ?? 1);
  return (
    <Pane
      title={`Advice · ${open.length} open`}
      status={session.ledgerFault !== null && <Text tone="danger">cannot be read</Text>}
    >
      <List
        selection={selection}
        height={isZoomed ? undefined : Math.min(most, sum(shares) + SETTLED_SHOWN)}
        linesOf={linesOf}
        subjectOf={adviceSubject}
        whenEmpty={session.ledgerFault === null ? 'No advice yet.' : `ADVICE.md: ${session.ledgerFault}.`}
      >
        {(item, index) => (
          <Row
            cells={cellsOf(item)}
            text={textOf(item)}
            tone={item.status === 'OPEN' ? undefined : 'muted'}
            lines={isWhole(item) ? Infinity : linesOf(item, index)}
            isMarkdown
          >
            {item.isBlocking && <NamedLines item={item} />}
          </Row>
        )}
      </List>
    </Pane>
  );
}
