import { Refusal } from '../../../platform/errors.ts';
import { listed } from '../../../platform/words.ts';
import { isFinished, type Task } from '../../../protocols/pairing/rules/tasks.ts';
import { Form } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import type { Ui } from '../../ui.ts';
import { wordsIn } from './AssignForm.tsx';
import { unfinishedTask } from './seats.tsx';

const actions = (): Promise<typeof import('../../../actions/task-changes.ts')> =>
  import('../../../actions/task-changes.ts');

function selectedTask({ session }: Ui, subject: Subject): Task {
  const task = session.task(subject.task ?? null);
  if (!task) throw new Refusal('Select a task in Tasks.');
  return task;
}

export function openEdit(ui: Ui, subject: Subject): void {
  const { team } = ui;
  const task = unfinishedTask(ui, subject);
  ui.open(
    <Form
      title={`Edit ${task.id}`}
      draftName={`edit ${team.team} ${task.id}`}
      verb="save"
      fields={[
        { name: 'title', initial: task.title },
        { name: 'description', label: 'about', initial: task.description },
        { name: 'doneWhen', label: 'done when', initial: task.doneWhen },
        { name: 'after', initial: task.after.join(', '), placeholder: 'tasks that must end first' },
        { name: 'files', label: 'write set', initial: task.files.join(', '), placeholder: 'paths or globs' },
      ]}
      preview={task.status === 'in_progress' && 'Its pair is told what has changed.'}
      onSubmit={async (_, changed) =>
        (await actions()).editTask(team, task.id, {
          ...changed,
          after: wordsIn(changed.after),
          files: wordsIn(changed.files),
        })
      }
    />,
  );
}

export async function move(ui: Ui, subject: Subject, to: 'up' | 'down' | 'next'): Promise<string> {
  return (await actions()).moveTask(ui.team, selectedTask(ui, subject).id, to);
}

export function openReopen(ui: Ui, subject: Subject): void {
  const { team } = ui;
  const { id, title, status } = selectedTask(ui, subject);
  if (!isFinished(status)) throw new Refusal(`${id} has not ended.`);
  ui.open(
    <Form
      title={`Reopen ${id} ${title ?? ''}`.trim()}
      verb="reopen"
      fields={[{ name: 'reason', placeholder: 'what is still to do, for the pair' }]}
      preview="Its code stays as it is."
      onSubmit={async ({ reason }) => (await actions()).reopenTask(team, id, reason)}
    />,
  );
}

const REDO = 'have it done again';

export async function openTakeBack(ui: Ui, subject: Subject): Promise<void> {
  const { team } = ui;
  const { id, title } = selectedTask(ui, subject);
  const { planReversal, takeBack } = await import('../../../actions/take-back.ts');
  const { commits, paths, left } = await planReversal(team, id);
  ui.open(
    <Form
      title={`Take back ${id} ${title ?? ''}`.trim()}
      verb="take back"
      fields={[{ name: 'reason' }, { name: 'then', choices: ['drop it', REDO] }]}
      preview={[
        'A new commit reverts:',
        ...commits.map(({ hash, subject: words }) => `  ${hash.slice(0, 7)} ${words}`),
        `That changes ${listed(paths)}.`,
        ...(left.length > 0 ? [`None of them holds its changes to ${listed(left)}, which stay.`] : []),
      ].join('\n')}
      onSubmit={({ reason, then }) => takeBack(team, id, { reason, isRedone: then === REDO })}
    />,
  );
}
