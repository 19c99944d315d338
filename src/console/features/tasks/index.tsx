import type { ReactElement } from 'react';
import { newTaskId, suggestedTask } from '../../../actions/assignment.ts';
import { flagsOf } from '../../../protocols/pairing/rules/review.ts';
import { isPlanDone } from '../../../protocols/pairing/rules/run.ts';
import type { Task } from '../../../protocols/pairing/rules/tasks.ts';
import {
  cell,
  Headed,
  isNarrow,
  List,
  Pane,
  Panes,
  plainText,
  quote,
  Scroll,
  selectionIn,
  Text,
  useRoom,
  type Row,
  type Selection,
} from '../../components/index.ts';
import { joined, sizeOf } from '../../phrases.ts';
import { HOME } from '../../store.ts';
import type { Subject } from '../../subject.ts';
import { inGroup, useUi, type Feature, type Ui } from '../../ui.ts';
import { WithoutTeam } from '../pair/index.tsx';
import { AssignForm } from './AssignForm.tsx';
import { move, openEdit, openReopen, openTakeBack } from './changing.tsx';
import { openAbandon, openRelease } from './seats.tsx';
import { statusOf, TaskDetail } from './TaskDetail.tsx';

function TaskList({ selection }: { selection: Selection<Task> }): ReactElement {
  const ui = useUi();
  const { session, board } = ui;
  const { height } = useRoom();
  const { tasks, goal } = session;
  const key = ui.keyOf('assign');
  const isBeside = !isNarrow(ui.size) || ui.state.isZoomed;
  const isRoomy = isBeside && tasks.length * 3 <= height;
  const heading = quote('Goal', goal?.title, 'strong');
  const background = isRoomy && quote('', goal?.background, 'muted');

  function rowOf(task: Task): Row {
    const { text, word, tone } = statusOf(task, session);
    const pair = [task.driver, task.navigator].filter(Boolean).join(' + ');
    const more = joined([pair, isRoomy && sizeOf(board.code.task(task.id)?.diff)]);
    return {
      cells: [cell(text, tone), cell(task.id), cell(word, tone)],
      text: task.title === null ? more : plainText(task.title),
      aside: [flagsOf(session).some((flag) => flag.task === task.id) && cell('flag', 'warning')],
      below: isRoomy && task.title !== null && more !== '' && <Text tone="muted">{more}</Text>,
    };
  }

  return (
    <Pane title={`Tasks · ${tasks.length}`}>
      <Headed rows={[heading, background]} most={isBeside ? Math.floor(height / 4) : 1}>
        <List
          selection={selection}
          height={isBeside ? undefined : Math.ceil(height / 4)}
          subjectOf={({ id }) => ({ task: id, detail: { title: id, body: <TaskDetail id={id} /> } })}
          whenEmpty={`No tasks yet.${key ? ` Press ${key} to make one.` : ''}`}
        >
          {rowOf}
        </List>
      </Headed>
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
  const bands = isNarrow(ui.size)
    ? [
        { panes: ['tasks'], least: Math.max(2, Math.floor(ui.size.rows / 5)) },
        { panes: ['task'], grow: 1, least: 5 },
      ]
    : [{ panes: ['tasks', 'task'], widths: ui.size.columns >= 150 ? [1, 2] : [2, 3], grow: 1 }];
  return <Panes panes={{ tasks: <TaskList selection={selection} />, task: detail }} bands={bands} />;
}

/** A task is the subject only where the lead has picked it out: an open one in Tasks, or one that a need names. */
function taskToAssign({ session, state }: Ui, { task, need }: Subject): string {
  const status = session.task(task ?? null)?.status;
  const isPicked =
    need !== undefined || (state.view === 'tasks' && (status === 'open' || status === 'in_progress'));
  return isPicked && task !== undefined ? task : suggestedTask(session);
}

function hasStatus(...statuses: Task['status'][]): (ui: Ui, subject: Subject) => boolean {
  return ({ board }, { task }) => statuses.includes(board.session?.task(task ?? null)?.status ?? null);
}

const openAssign = (ui: Ui, task: string): void => ui.open(<AssignForm task={task} opened={ui.session} />);

export const tasks: Feature = {
  views: [
    { id: 'tasks', name: 'Tasks', key: '2', isUsed: ({ session }) => session !== null, Component: Tasks },
  ],
  commands: inGroup('Leading', { writes: true, needs: 'team', hintedIn: ['tasks'] }, [
    {
      id: 'assign',
      keys: ['a'],
      does: 'Assign the suggested task and pair',
      hint: 'assign',
      hintedIn: [HOME, 'tasks'],
      isApt: ({ session }) => !isPlanDone(session),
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
    {
      id: 'release',
      keys: ['u'],
      does: 'Release a seat',
      hint: 'release',
      isApt: hasStatus('in_progress'),
      run: openRelease,
    },
    {
      id: 'abandon',
      keys: ['D'],
      does: 'Abandon the selected task',
      hint: 'abandon',
      isApt: hasStatus('open', 'in_progress'),
      run: openAbandon,
    },
    {
      id: 'edit-task',
      keys: ['e'],
      view: 'tasks',
      does: 'Edit the selected task',
      hint: 'edit',
      isApt: hasStatus('open', 'in_progress'),
      run: openEdit,
    },
    {
      id: 'task-next',
      keys: ['N'],
      view: 'tasks',
      does: 'Make the selected task the next',
      hint: 'make next',
      isApt: hasStatus('open'),
      run: (ui, subject) => move(ui, subject, 'next'),
    },
    {
      id: 'task-earlier',
      keys: ['K'],
      view: 'tasks',
      does: 'Move the selected task up',
      hint: 'earlier',
      isApt: hasStatus('open'),
      run: (ui, subject) => move(ui, subject, 'up'),
    },
    {
      id: 'task-later',
      keys: ['J'],
      view: 'tasks',
      does: 'Move the selected task down',
      hint: 'later',
      isApt: hasStatus('open'),
      run: (ui, subject) => move(ui, subject, 'down'),
    },
    {
      id: 'reopen',
      keys: ['O'],
      does: 'Reopen the selected task',
      hint: 'reopen',
      isApt: hasStatus('done', 'abandoned'),
      run: openReopen,
    },
    {
      id: 'take-back',
      keys: ['X'],
      view: 'tasks',
      does: 'Take the selected task back, by reverting its commits',
      hint: 'take back',
      isApt: hasStatus('done'),
      run: openTakeBack,
    },
  ]),
};
