import { memo, type ReactElement } from 'react';
import { isoSeconds } from '../../../platform/time.ts';
import { sizeText } from '../../../protocols/code/diff.ts';
import type { Entry } from '../../../protocols/report.ts';
import { selectionIn } from '../../components/cursor.ts';
import { List } from '../../components/List.tsx';
import { Markdown } from '../../components/Markdown.tsx';
import { useRoom } from '../../components/Pane.tsx';
import { cell, linesFor, Row, widthOfCells, type Cells } from '../../components/Row.tsx';
import { Text } from '../../components/Text.tsx';
import { joined, timeOfDay, widest } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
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
    agentWidth > 0 && cell(agent ?? '', agentWidth),
    taskWidth > 0 && cell(task ?? '', taskWidth, 'muted'),
    // A label that is too long pushes the text along, and is not cut.
    cell(label.replaceAll('_', ' '), Math.max(labelWidth, Math.min(label.length, 20)), tone),
  ];
}

interface RowProps extends Columns {
  readonly entry: Entry;
  readonly text: string;
  readonly size: string | null;
  readonly isWhole: boolean;
  readonly width: number;
}

const EntryRow = memo(function EntryRow({ entry, text, size, isWhole, width, ...columns }: RowProps) {
  const cells = cellsOf(entry, columns);
  const aside = size !== null && <Text tone="muted">{size}</Text>;
  if (!isPath(entry)) return <Row cells={cells} text={text} aside={aside} isWhole={isWhole} isMarkdown />;
  // The end of a path says more than its start.
  const room = width - widthOfCells(cells) - (size === null ? 0 : size.length + 1);
  const isLong = text.length > room && room > 8 && /^[ -~]+$/.test(text);
  return <Row cells={cells} text={isLong ? `…${text.slice(1 - room)}` : text} aside={aside} />;
});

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
  /** How many of the newest are wrapped. The rest are too while that leaves none out. */
  readonly wrapped?: number;
  /** Words in place of an entry's own, where those are already on the screen. */
  readonly textOf?: (entry: Entry) => string;
  readonly whenEmpty: string;
}

/** What happened, oldest first, following the newest. */
export function Entries({
  id,
  entries,
  showsAgent = false,
  wrapped = Infinity,
  textOf = ({ text }) => text,
  whenEmpty,
}: Props): ReactElement {
  const ui = useUi();
  const { width, height } = useRoom();
  const selection = selectionIn(ui, id, entries, idOf, { follows: true });
  const near = entries.slice(Math.max(0, selection.index - 100), selection.index + 100);
  const columns = {
    agentWidth: showsAgent
      ? widest(
          near.map(({ agent }) => agent ?? ''),
          width < 60 ? 9 : 14,
        )
      : 0,
    taskWidth:
      showsAgent && width >= 70
        ? widest(
            near.map(({ task }) => task ?? ''),
            6,
          )
        : 0,
    labelWidth:
      width < 50
        ? 0
        : widest(
            near.map(({ label }) => label),
            10,
          ),
  };
  const isWhole = (index: number): boolean => entries.length <= height || index >= entries.length - wrapped;
  // No row is much taller than the pane. Enter shows the rest.
  const shown = (entry: Entry): string => {
    const text = textOf(entry);
    const most = width * Math.max(4, height);
    return text.length > most ? `${text.slice(0, most)}…` : text;
  };
  return (
    <List
      selection={selection}
      linesOf={(entry, index) => (isWhole(index) && !isPath(entry) ? linesFor(shown(entry), width) : 1)}
      subjectOf={subjectOf}
      whenEmpty={whenEmpty}
    >
      {(entry, index) => {
        const diff = ui.board.code.ofEntry(entry);
        const size = diff && diff.files.length > 0 ? sizeText(diff) : null;
        return (
          <EntryRow
            entry={entry}
            text={shown(entry)}
            size={size}
            isWhole={isWhole(index)}
            width={width}
            {...columns}
          />
        );
      }}
    </List>
  );
}
