import type { ReactElement } from 'react';
import { clamp } from '../../../platform/lists.ts';
import { sizeText } from '../../../protocols/code/diff.ts';
import { selectionIn, type Selection } from '../../components/cursor.ts';
import { List } from '../../components/List.tsx';
import { Pane, useRoom } from '../../components/Pane.tsx';
import { Panes } from '../../components/Panes.tsx';
import { cell, Row, type Cells } from '../../components/Row.tsx';
import { Paragraph, Text } from '../../components/Text.tsx';
import { useCommands } from '../../input/listeners.ts';
import { timeOfDay } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';
import { changeNamed } from './change.ts';
import { ChangeBody } from './ChangeBody.tsx';
import { stepsOf, type Step } from './steps.ts';
import { useWorkingTree } from './working-tree.ts';

/** Code needs the width, so the list stands beside it only from here. */
const BESIDE_FROM = 120;
/** For a row of the list, where all of them fit. */
const MOST_LINES = 3;

export function selectedStep(ui: Ui): Selection<Step> {
  return selectionIn(ui, 'changes', stepsOf(ui.board), ({ id }) => id);
}

function cellsOf({ name, label, at }: Step): Cells {
  if (name.kind === 'task') return [cell(label, undefined, 'strong')];
  if (name.kind === 'unseen') return [cell('    !', 5, 'warning')];
  return [cell(timeOfDay(at), 5, 'muted'), label !== '' && cell(label)];
}

function subjectOf({ name }: Step): Subject {
  if (name.kind === 'entry') return { task: name.entry.task ?? undefined };
  return name.kind === 'advice' ? { advice: name.id } : { task: name.id };
}

function Steps({ selection }: { readonly selection: Selection<Step> }): ReactElement {
  const { board, size, state, dispatch } = useUi();
  const isBeside = size.columns >= BESIDE_FROM || state.isZoomed;
  const { height } = useRoom();
  const lines = isBeside ? clamp(Math.floor(height / selection.items.length), 1, MOST_LINES) : 1;
  useCommands({ detail: () => dispatch({ type: 'focus', pane: 'diff' }) });
  return (
    <Pane title="Changes">
      <List
        selection={selection}
        subjectOf={subjectOf}
        height={isBeside ? undefined : Math.ceil(size.rows / 6)}
      >
        {(step) => {
          const diff = changeNamed(board, step.name)?.diff;
          return (
            <Row
              cells={cellsOf(step)}
              text={step.text}
              tone={step.name.kind === 'task' ? 'strong' : undefined}
              lines={lines}
              isMarkdown
              aside={diff && diff.files.length > 0 && <Text tone="muted">{sizeText(diff)}</Text>}
            />
          );
        }}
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
      status={change && change.diff.files.length > 0 && sizeText(change.diff)}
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
          ? [{ panes: ['steps', 'diff'], widths: [1, 2.5], grow: 1 }]
          : [{ panes: ['steps'] }, { panes: ['diff'], grow: 1, least: 6 }]
      }
    />
  );
}
