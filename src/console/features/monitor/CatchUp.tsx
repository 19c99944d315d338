import { useMemo, useState, type ReactElement } from 'react';
import { catchUpOf } from '../../../board/catch-up.ts';
import { episodeText } from '../../../board/episodes.ts';
import { clockTime, DAY, duration, MINUTE } from '../../../platform/time.ts';
import type { Advice } from '../../../protocols/pairing/rules/advice.ts';
import { Dialog, useClose } from '../../components/Dialog.tsx';
import { cell, Row, Section, type Cell } from '../../components/Row.tsx';
import { Scroll } from '../../components/Scroll.tsx';
import { Paragraph, Text } from '../../components/Text.tsx';
import { joined, timeOfDay } from '../../phrases.ts';
import { useUi } from '../../ui.ts';
import { commandKey } from './command-key.ts';

/** For the lead who pressed another key first. */
const FURTHER_BACK = [10 * MINUTE, 60 * MINUTE, 240 * MINUTE, DAY];
/** The Timeline has the rest. */
const MOST_ROWS = 30;

const timeCell = (at: number | null): Cell => cell(timeOfDay(at), 5, 'muted');

interface PartProps<Item> {
  readonly title: string;
  readonly items: readonly Item[];
  readonly children: (item: Item, index: number) => ReactElement;
}

function Part<Item>({ title, items, children }: PartProps<Item>): ReactElement | null {
  if (items.length === 0) return null;
  const earlier = items.length - MOST_ROWS;
  return (
    <Section title={`${title} · ${items.length}`}>
      {earlier > 0 && <Text tone="muted">{`${earlier} more before these`}</Text>}
      {items.slice(-MOST_ROWS).map(children)}
    </Section>
  );
}

function Objection({ item }: { readonly item: Advice }): ReactElement {
  const { id, at, author, text, status, resolution } = item;
  const from = (name: string | null): string => (name === null ? '' : ` by ${name}`);
  return (
    <>
      <Row cells={[timeCell(at), cell(id + from(author))]} text={text} isWhole isMarkdown />
      {resolution ? (
        <Row
          cells={[timeCell(resolution.at), cell(status + from(resolution.author), undefined, 'good')]}
          text={resolution.text}
          isWhole
          isMarkdown
        />
      ) : (
        <Row cells={[cell('', 5)]} text="not answered yet" tone="danger" />
      )}
    </>
  );
}

/** `lastKey` is null when the lead has pressed none since the console opened. */
export function CatchUp({ lastKey }: { readonly lastKey: number | null }): ReactElement {
  const ui = useUi();
  const close = useClose();
  const { board } = ui;
  const [since, setSince] = useState(lastKey ?? performance.timeOrigin);
  const { finished, objections, episodes, others, needs } = useMemo(
    () => catchUpOf(board, since),
    [board, since],
  );
  const further = FURTHER_BACK.find((length) => length > board.now - since + MINUTE);
  const counts = joined([...others].map(([kind, amount]) => `${amount} ${kind.replaceAll('_', ' ')}`));
  const isQuiet = finished.length + objections.length + episodes.length === 0;
  return (
    <Dialog
      title={`Since ${clockTime(since)}, ${duration(board.now - since)} ago`}
      keys={[
        needs.length > 0 && commandKey(ui, { id: 'remedy', word: 'act on the first', subject: {}, close }),
        further !== undefined && { key: 'b', word: 'further back', run: () => setSince(board.now - further) },
      ]}
    >
      <Scroll pagesBySpace>
        <Section
          title={needs.length > 0 ? `Waits for you now · ${needs.length}` : 'Nothing waits for you'}
          isFirst
        >
          {needs.slice(0, MOST_ROWS).map(({ since: at, text }, index) => (
            <Row key={index} cells={[timeCell(at)]} text={text} isWhole isMarkdown />
          ))}
        </Section>
        <Part title="Tasks finished" items={finished}>
          {({ at, task, label, text }, index) => (
            <Row
              key={index}
              cells={[timeCell(at), cell(`${task ?? ''} ${label}`)]}
              text={joined([board.session?.task(task)?.title, text])}
              isWhole
              isMarkdown
            />
          )}
        </Part>
        <Part title="Objections" items={objections}>
          {(item, index) => <Objection key={index} item={item} />}
        </Part>
        <Part title="Stalls, prompts, failures and exits" items={episodes}>
          {(episode, index) => (
            <Row
              key={index}
              cells={[timeCell(episode.isUndated ? null : episode.start)]}
              text={`${episode.agent} ${episodeText(episode)}`}
              isWhole
            />
          )}
        </Part>
        {counts === '' ? (
          isQuiet && <Paragraph tone="muted">Nothing has happened since.</Paragraph>
        ) : (
          <Section title="Also on the Timeline">
            <Paragraph tone="muted">{counts}</Paragraph>
          </Section>
        )}
      </Scroll>
    </Dialog>
  );
}
