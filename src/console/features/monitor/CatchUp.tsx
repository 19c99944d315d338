import { useMemo, useState, type ReactElement } from 'react';
import { catchUpOf, lastHeardFromLead } from '../../../board/catch-up.ts';
import { episodeText, type Episode } from '../../../board/episodes.ts';
import { clockTime, DAY, duration, MINUTE } from '../../../platform/time.ts';
import type { Advice } from '../../../protocols/pairing/rules/advice.ts';
import type { Entry } from '../../../protocols/report.ts';
import {
  cell,
  commandKey,
  Dialog,
  Paragraph,
  Rows,
  Scroll,
  Section,
  Text,
  type Cell,
  type Row,
} from '../../components/index.ts';
import { joined, timeCell } from '../../phrases.ts';
import type { State } from '../../store.ts';
import { useUi } from '../../ui.ts';
import { conversationRows } from '../messages/index.tsx';

/** For the lead who pressed another key first. */
const FURTHER_BACK = [10 * MINUTE, 60 * MINUTE, 240 * MINUTE, DAY, 7 * DAY];
/** The Timeline has the rest. */
const MAX_ROWS = 30;

function Part<Item>(props: {
  title: string;
  items: readonly Item[];
  rowsOf: (item: Item) => Row | Row[];
}): ReactElement | null {
  const { title, items, rowsOf } = props;
  if (items.length === 0) return null;
  const earlier = items.length - MAX_ROWS;
  return (
    <Section title={`${title} · ${items.length}`}>
      {earlier > 0 && <Text tone="muted">{`${earlier} more before these`}</Text>}
      <Rows rows={items.slice(-MAX_ROWS).flatMap(rowsOf)} />
    </Section>
  );
}

function happened(at: number | null, what: Cell | null, text: string): Row {
  return { cells: [timeCell(at), what], text, isMarkdown: true };
}

function objectionRows({ id, at, author, text, status, resolution }: Advice): Row[] {
  const from = (name: string | null): string => (name === null ? '' : ` by ${name}`);
  const answer: Row = resolution
    ? happened(resolution.at, cell(status + from(resolution.author), 'good'), resolution.text)
    : { cells: [cell('')], text: 'not answered yet', tone: 'danger' };
  return [happened(at, cell(id + from(author)), text), answer];
}

function episodeRow(episode: Episode): Row {
  return {
    cells: [timeCell(episode.isUndated ? null : episode.start)],
    text: `${episode.agent} ${episodeText(episode)}`,
  };
}

/** The first keys in a new console are a look around, and no sign of having seen what came before. */
const LOOKING_AROUND = MINUTE;

/** `keys` is null when the lead has pressed none since the console opened. */
export function CatchUp({ keys }: { keys: State['pressed'] }): ReactElement {
  const ui = useUi();
  const { board } = ui;
  const [since, setSince] = useState(() =>
    keys && board.now - keys.first > LOOKING_AROUND ? keys.last : lastHeardFromLead(board),
  );
  const { finished, objections, flags, conversations, episodes, others, needs } = useMemo(
    () => catchUpOf(board, since),
    [board, since],
  );
  const further = FURTHER_BACK.find((length) => length > board.now - since + MINUTE);
  const counts = joined([...others].map(([kind, amount]) => `${amount} ${kind.replaceAll('_', ' ')}`));
  const isQuiet =
    finished.length + flags.length + conversations.length + objections.length + episodes.length === 0;
  const finishedRow = ({ at, task, label, text }: Entry): Row =>
    happened(at, cell(`${task ?? ''} ${label}`), board.session?.task(task)?.title ?? text);
  return (
    <Dialog
      title={`Since ${clockTime(since)}, ${duration(board.now - since)} ago`}
      keys={[
        needs.length > 0 && commandKey(ui, 'remedy', { word: 'act on the first', closes: true }, {}),
        further !== undefined && { key: 'b', word: 'further back', run: () => setSince(board.now - further) },
      ]}
    >
      <Scroll>
        <Section
          title={needs.length > 0 ? `Waits for you now · ${needs.length}` : 'Nothing waits for you'}
          isFirst
        >
          <Rows rows={needs.slice(0, MAX_ROWS).map((need) => happened(need.since, null, need.text))} />
        </Section>
        <Part title="Flags" items={flags} rowsOf={({ at, agent, text }) => happened(at, cell(agent), text)} />
        <Part title="Answers to you" items={conversations} rowsOf={conversationRows} />
        <Part title="Tasks finished" items={finished} rowsOf={finishedRow} />
        <Part title="Objections" items={objections} rowsOf={objectionRows} />
        <Part title="Stalls, prompts, failures and exits" items={episodes} rowsOf={episodeRow} />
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
