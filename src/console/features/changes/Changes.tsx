import type { ReactElement } from 'react';
import type { Board } from '../../../board/board.ts';
import {
  cell,
  List,
  Pane,
  Panes,
  Paragraph,
  selectionIn,
  type Row,
  type Selection,
} from '../../components/index.ts';
import { useCommands } from '../../input/listeners.ts';
import { sizeOf, timeCell } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';
import { changeNamed } from './change.ts';
import { ChangeBody } from './ChangeBody.tsx';
import { stepsOf, type Step } from './steps.ts';
import { useWorkingTree } from './working-tree.ts';

/** Code needs the width, so the list stands beside it only from here. */
const BESIDE_FROM = 120;

export function selectedStep(ui: Ui): Selection<Step> {
  return selectionIn(ui, 'changes', stepsOf(ui.board), ({ id }) => id);
}

function rowOf(board: Board, { name, label, text, at }: Step): Row {
  const size = sizeOf(changeNamed(board, name)?.diff);
  const aside = [size !== null && cell(size, 'muted')];
  if (name.kind === 'task') {
    return { cells: [cell(label, 'strong')], text, tone: 'strong', aside, isMarkdown: true };
  }
  if (name.kind === 'unseen') return { cells: [cell('    !', 'warning')], text, aside };
  return { cells: [timeCell(at), cell(label)], text, aside, isMarkdown: true };
}

function subjectOf({ name }: Step): Subject {
  if (name.kind === 'entry') return { task: name.entry.task ?? undefined };
  return name.kind === 'advice' ? { advice: name.id } : { task: name.id };
}

function Steps({ selection }: { selection: Selection<Step> }): ReactElement {
  const { board, size, state, dispatch } = useUi();
  const isBeside = size.columns >= BESIDE_FROM || state.isZoomed;
  useCommands({ detail: () => dispatch({ type: 'focus', pane: 'diff' }) });
  return (
    <Pane title="Changes">
      <List
        selection={selection}
        subjectOf={subjectOf}
        height={isBeside ? undefined : Math.ceil(size.rows / 6)}
      >
        {(step) => ({ ...rowOf(board, step), fit: isBeside ? undefined : 'line' })}
      </List>
    </Pane>
  );
}

export function Changes(): ReactElement {
  const ui = useUi();
  const { board, size } = ui;
  useWorkingTree();
  const selection = selectedStep(ui);
  const step = selection.item;
  if (!step) {
    const empty = (
      <Pane title="Changes">
        <Paragraph tone="muted">{board.code.notice ?? 'No task has begun.'}</Paragraph>
      </Pane>
    );
    return <Panes panes={{ steps: empty }} />;
  }
  const change = changeNamed(board, step.name);
  const diff = (
    <Pane
      title={change?.title ?? step.label}
      status={sizeOf(change?.diff)}
      subject={{ task: change?.task ?? undefined, advice: change?.advice?.id }}
    >
      {board.code.notice !== null && <Paragraph tone="warning">{board.code.notice}</Paragraph>}
      {change && <ChangeBody key={step.id} change={change} />}
    </Pane>
  );
  return (
    <Panes
      panes={{ steps: <Steps selection={selection} />, diff }}
      bands={
        size.columns >= BESIDE_FROM
          ? [{ panes: ['steps', 'diff'], widths: [1, 2], grow: 1 }]
          : [{ panes: ['steps'] }, { panes: ['diff'], grow: 1, least: 6 }]
      }
    />
  );
}
