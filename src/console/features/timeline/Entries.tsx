import type { ReactElement } from 'react';
import { isoSeconds } from '../../../platform/time.ts';
import { withoutLauncher } from '../../../protocols/launcher.ts';
import type { Entry } from '../../../protocols/report.ts';
import { cell, List, Markdown, Paragraph, selectionIn, useRoom, type Row } from '../../components/index.ts';
import { joined, sizeOf, timeCell } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import type { Tone } from '../../terminal/theme.ts';
import { useUi } from '../../ui.ts';

const ALARMS = ['objection', 'escalation', 'blocked', 'incursion', 'fail', 'gate'];
const TONES: Partial<Record<string, Tone>> = {
  resolution: 'good',
  complete: 'good',
  ready: 'good',
  approve: 'good',
  answer: 'good',
  submit: 'focus',
  flag: 'warning',
  advice: 'warning',
  nudge: 'warning',
  edit: 'muted',
  read: 'muted',
  state: 'muted',
};

const idOf = ({ key, order, text }: Entry): string => `${key} ${order} ${text.slice(0, 80)}`;

/** Agents start a checkpoint with their name, which has a column or a pane of its own here. */
export function wordsOf({ text, agent, kind }: Pick<Entry, 'text' | 'agent' | 'kind'>): string {
  const name = `${agent ?? ''}: `;
  const words = text.startsWith(name) ? text.slice(name.length) : text;
  return kind === 'prompt' ? words : withoutLauncher(words);
}

function subjectOf(entry: Entry): Subject {
  const { at, label, agent, task, text, advice } = entry;
  const body = (
    <>
      <Paragraph tone="muted">{`${joined([agent, task, at === null ? 'time unknown' : isoSeconds(at)])}\n`}</Paragraph>
      <Markdown text={text} />
    </>
  );
  const detail = { title: label, body };
  return { entry, advice, detail, ...(agent !== null && { agent }), ...(task !== null && { task }) };
}

interface Props {
  /** Names the list, for its cursor. */
  id: string;
  entries: readonly Entry[];
  showsAgent?: boolean;
  /** Words in place of an entry's own, where those are already on the screen. */
  textOf?: (entry: Entry) => string;
  whenEmpty: string;
}

/** What happened, oldest first, following the newest. */
export function Entries({ id, entries, showsAgent, textOf = wordsOf, whenEmpty }: Props): ReactElement {
  const ui = useUi();
  const { width } = useRoom();
  function rowOf(entry: Entry): Row {
    const { at, agent, task, kind, label } = entry;
    const tone = ALARMS.includes(label.toLowerCase()) ? 'danger' : (TONES[label] ?? TONES[kind]);
    const size = sizeOf(ui.board.code.ofEntry(entry));
    return {
      cells: [
        timeCell(at),
        showsAgent && cell(agent),
        showsAgent && width >= 70 && cell(task, 'muted'),
        cell(label.replaceAll('_', ' '), tone),
      ],
      text: textOf(entry),
      ...(kind === 'edit' || kind === 'read' ? { fit: 'path' } : { isMarkdown: true }),
      aside: [size !== null && cell(size, 'muted')],
    };
  }
  const selection = selectionIn(ui, id, entries, idOf, { follows: true });
  return (
    <List selection={selection} subjectOf={subjectOf} whenEmpty={whenEmpty}>
      {rowOf}
    </List>
  );
}
