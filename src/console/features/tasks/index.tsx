import { Box } from 'ink';
import type { ReactElement } from 'react';
import { newTaskId, suggestedTask } from '../../../actions/assignment.ts';
import { sizeText } from '../../../protocols/code/diff.ts';
import type { Task } from '../../../protocols/pairing/rules/tasks.ts';
import { selectionIn, type Selection } from '../../components/cursor.ts';
import { List } from '../../components/List.tsx';
import { Markdown, plainText } from '../../components/Markdown.tsx';
import { isNarrow, Pane, useRoom } from '../../components/Pane.tsx';
import { Panes } from '../../components/Panes.tsx';
import { cell, Row } from '../../components/Row.tsx';
import { Scroll } from '../../components/Scroll.tsx';
import { Text } from '../../components/Text.tsx';
import { joined, widest } from '../../phrases.ts';
import { HOME } from '../../store.ts';
import type { Subject } from '../../subject.ts';
import { inGroup, useUi, type Feature, type Ui } from '../../ui.ts';
import { WithoutTeam } from '../pair/index.tsx';
import { AssignForm } from './AssignForm.tsx';
import { openAbandon, openRelease } from './seats.tsx';
import { statusOf, TaskDetail } from './TaskDetail.tsx';

function TaskList({ selection }: { readonly selection: Selection<Task> }): ReactElement {
  const ui = useUi();
  const { session, board } = ui;
  const { width, height } = useRoom();
  const { tasks, goal } = session;
  const idWidth = widest(
    tasks.map(({ id }) => id),
    8,
  );
  const key = ui.keyOf('assign');
  const isRoomy = !isNarrow(ui.size) && tasks.length * 3 <= height;
  return (
    <Pane title={`Tasks · ${tasks.length}`}>
      {goal && (
        <Box flexDirection="column" marginBottom={isRoomy ? 1 : 0} overflowY="hidden">
          <Row
            cells={[cell('Goal', undefined, 'muted')]}
            text={goal.title}
            tone="strong"
            isWhole
            isMarkdown
          />
          {isRoomy && goal.background && (
            <Box flexShrink={0}>
              <Markdown text={goal.background.slice(0, width * 6)} tone="muted" />
            </Box>
          )}
        </Box>
      )}
      <List
        selection={selection}
        height={isNarrow(ui.size) && !ui.state.isZoomed ? Math.floor(height / 2) : undefined}
        subjectOf={({ id }) => ({ task: id, detail: { title: id, body: <TaskDetail id={id} /> } })}
        whenEmpty={`No tasks yet.${key ? ` Press ${key} to make one.` : ''}`}
      >
        {(task) => {
          const { text, word, tone } = statusOf(task, session);
          const diff = isRoomy && board.code.task(task.id)?.diff;
          const more = joined([
            [task.driver, task.navigator].filter(Boolean).join(' + '),
            diff && diff.files.length > 0 && sizeText(diff),
          ]);
          const cells = [
            cell(text, 1, tone),
            cell(task.id, idWidth),
            cell(word, Math.max(9, word.length), tone),
          ];
          return (
            <Row cells={cells} text={task.title === null ? more : plainText(task.title)} isWhole={isRoomy}>
              {task.title !== null && more !== '' && <Text tone="muted">{more}</Text>}
            </Row>
          );
        }}
      </List>
    </Pane>
  );
}

function Tasks(): ReactElement {
  const ui = useUi();
  if (!ui.board.session) return <WithoutTeam />;
  const { tasks: all, currentTask } = ui.session;
  const selection = selectionIn(ui, 'tasks', all, ({ id }) => id, { restsAt: currentTask?.id });
  const id = selection.item?.id;
  const detail = id !== undefined && (
    <Pane title={id} subject={{ task: id }}>
      <Scroll key={id}>
        <TaskDetail id={id} />
      </Scroll>
    </Pane>
  );
  return (
    <Panes
      panes={{ tasks: <TaskList selection={selection} />, task: detail }}
      bands={
        isNarrow(ui.size)
          ? [{ panes: ['tasks'] }, { panes: ['task'], grow: 1, least: 5 }]
          : [{ panes: ['tasks', 'task'], widths: ui.size.columns >= 150 ? [1, 2] : [2, 3], grow: 1 }]
      }
    />
  );
}

/** A task is the subject only where the lead has picked it out: an open one in Tasks, or one that a need names. */
function taskToAssign({ session, state }: Ui, { task, need }: Subject): string {
  const status = session.task(task ?? null)?.status;
  const isPicked =
    need !== undefined || (state.view === 'tasks' && (status === 'open' || status === 'in_progress'));
  return isPicked && task !== undefined ? task : suggestedTask(session);
}

const openAssign = (ui: Ui, task: string): void => ui.open(<AssignForm task={task} opened={ui.session} />);

export const tasks: Feature = {
  views: [
    { id: 'tasks', name: 'Tasks', key: '2', isUsed: ({ session }) => session !== null, Component: Tasks },
  ],
  commands: inGroup(
    'Leading',
    { writes: true, needs: 'team', isApt: ({ state }) => state.view === 'tasks' },
    [
      {
        id: 'assign',
        keys: ['a'],
        does: 'Assign the suggested task and pair',
        hint: 'assign',
        isApt: ({ state }) => state.view === HOME || state.view === 'tasks',
        remedy: () => 'seat',
        run: (ui, subject) => openAssign(ui, taskToAssign(ui, subject)),
      },
      {
        id: 'new-task',
        keys: ['A'],
        does: 'Create a task',
        hint: 'new',
        run: (ui) => openAssign(ui, newTaskId(ui.session)),
      },
      { id: 'release', keys: ['u'], does: 'Release a seat', hint: 'release', run: openRelease },
      { id: 'abandon', keys: ['D'], does: 'Abandon the selected task', hint: 'abandon', run: openAbandon },
    ],
  ),
};
