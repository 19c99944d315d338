import type { ReactElement } from 'react';
import { isoSeconds } from '../../../platform/time.ts';
import { sizeText } from '../../../protocols/code/diff.ts';
import type { Entry } from '../../../protocols/report.ts';
import { selectionIn } from '../../components/cursor.ts';
import { shareLines } from '../../components/lines.ts';
import { List } from '../../components/List.tsx';
import { Markdown } from '../../components/Markdown.tsx';
import { useRoom } from '../../components/Pane.tsx';
import { cell, Row, shapeOf, widthOfCells, type Cells } from '../../components/Row.tsx';
import { Text } from '../../components/Text.tsx';
import { joined, timeOfDay, widest } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { isSimple } from '../../terminal/simple-text.ts';
import type { Tone } from '../../terminal/theme.ts';
import { useUi } from '../../ui.ts';

const ALARMS = ['objection', 'escalation', 'blocked', 'incursion', 'fail', 'gate'];
const TONES: Partial<Record<string, Tone>> = {
  resolution: 'good',
  complete: 'good',
  ready: 'good',
  advice: 'warning',
  nudge: 'warning',
  edit: 'muted',
  read: 'muted',
  state: 'muted',
};

const isPath = ({ kind }: Entry): boolean => kind === 'edit' || kind === 'read';
const idOf = ({ key, order, text }: Entry): string => `${key} ${order} ${text.slice(0, 80)}`;

/** How wide each column is. One that is 0 is left out. */
interface Columns {
  readonly agentWidth: number;
  readonly taskWidth: number;
  readonly labelWidth: number;
}

function cellsOf(
  { at, agent, task, kind, label }: Entry,
  { agentWidth, taskWidth, labelWidth }: Columns,
): Cells {
  const tone = ALARMS.includes(label.toLowerCase()) ? 'danger' : (TONES[label] ?? TONES[kind]);
  return [
    cell(timeOfDay(at), 5, 'muted'),
    agentWidth > 0 && cell(agent ?? '', labelWidth > 0 ? agentWidth : undefined),
    taskWidth > 0 && cell(task ?? '', taskWidth, 'muted'),
    // A label that is too long pushes the text along, and is not cut.
    cell(label.replaceAll('_', ' '), Math.max(labelWidth, Math.min(label.length, 20)), tone),
  ];
}

/** The end of a path says more than its start. */
function pathIn(path: string, width: number): string {
  return path.length > width && width > 8 && isSimple(path) ? `…${path.slice(1 - width)}` : path;
}

function columnsFor(entries: readonly Entry[], width: number, showsAgent: boolean): Columns {
  const column = (textOf: (entry: Entry) => string | null, most: number): number =>
    widest(
      entries.map((entry) => textOf(entry) ?? ''),
      most,
    );
  return {
    agentWidth: showsAgent ? column(({ agent }) => agent, width < 60 ? 9 : 14) : 0,
    taskWidth: showsAgent && width >= 70 ? column(({ task }) => task, 6) : 0,
    labelWidth: width < 50 ? 0 : column(({ label }) => label, 10),
  };
}

/** Agents start a checkpoint with their name, which has a column or a pane of its own here. */
export function wordsOf({ text, agent }: Entry): string {
  const name = `${agent ?? ''}: `;
  return text.startsWith(name) ? text.slice(name.length) : text;
}

function subjectOf(entry: Entry): Subject {
  const { at, label, agent, task, text, advice } = entry;
  const body = (
    <>
      <Text tone="muted">{joined([agent, task, at === null ? 'time unknown' : isoSeconds(at)])}</Text>
      <Text> </Text>
      <Markdown text={text} />
    </>
  );
  return {
    entry,
    advice,
    ...(agent !== null && { agent }),
    ...(task !== null && { task }),
    detail: { title: label, body },
  };
}

interface Props {
  /** Names the list, for its cursor. */
  readonly id: string;
  readonly entries: readonly Entry[];
  readonly showsAgent?: boolean;
  /** Words in place of an entry's own, where those are already on the screen. */
  readonly textOf?: (entry: Entry) => string;
  readonly whenEmpty: string;
}

/** What happened, oldest first, following the newest. */
export function Entries({
  id,
  entries,
  showsAgent = false,
  textOf = wordsOf,
  whenEmpty,
}: Props): ReactElement {
  const ui = useUi();
  const { width, height } = useRoom();
  const selection = selectionIn(ui, id, entries, idOf, { follows: true });
  const near = entries.slice(Math.max(0, selection.index - 100), selection.index + 100);
  const columns = columnsFor(near, width, showsAgent);

  // The newest are wrapped first. Up to half as many entries as the pane has lines stay in view.
  const newest = entries.slice(entries.length <= height / 2 ? 0 : -Math.ceil(height / 2));
  const wanted = newest
    .toReversed()
    .map((entry) => (isPath(entry) ? 1 : shapeOf(cellsOf(entry, columns), textOf(entry), width).lines));
  const granted = shareLines(wanted, height);
  const linesAt = (index: number): number => granted[entries.length - 1 - index] ?? 1;
  return (
    <List
      selection={selection}
      linesOf={(_, index) => linesAt(index)}
      subjectOf={subjectOf}
      whenEmpty={whenEmpty}
    >
      {(entry, index) => {
        const diff = ui.board.code.ofEntry(entry);
        const size = diff && diff.files.length > 0 ? sizeText(diff) : '';
        const cells = cellsOf(entry, columns);
        const aside = size !== '' && <Text tone="muted">{size}</Text>;
        if (!isPath(entry)) {
          return <Row cells={cells} text={textOf(entry)} aside={aside} lines={linesAt(index)} isMarkdown />;
        }
        const room = width - widthOfCells(cells) - (size === '' ? 0 : size.length + 1);
        return <Row cells={cells} text={pathIn(entry.text, room)} aside={aside} />;
      }}
    </List>
  );
}
