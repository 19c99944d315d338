import { Refusal } from '../../../platform/errors.ts';
import { LEAD, sameAgent } from '../../../protocols/names.ts';
import { releaseSeat } from '../../../protocols/pairing/operations/seats.ts';
import { abandonTask } from '../../../protocols/pairing/operations/tasks.ts';
import { isFinished, ROLES, type Task } from '../../../protocols/pairing/rules/tasks.ts';
import { Form } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import type { Ui } from '../../ui.ts';

export function unfinishedTask({ session }: Ui, subject: Subject): Task {
  const task = session.task(subject.task ?? null) ?? session.currentTask;
  if (!task) throw new Refusal('No task is under way. Select one in Tasks.');
  if (isFinished(task.status)) throw new Refusal(`${task.id} is already ${task.status ?? ''}.`);
  return task;
}

export function openRelease(ui: Ui, subject: Subject): void {
  const task = unfinishedTask(ui, subject);
  const actor = { ...ui.team, by: LEAD };
  const seats = ROLES.flatMap((role) =>
    task[role] === null ? [] : { agent: task[role], label: `${task[role]} (${role})` },
  );
  if (seats.length === 0) throw new Refusal(`Nobody is seated on ${task.id}.`);
  const initial = seats.find(({ agent }) => sameAgent(agent, subject.agent ?? null))?.label;
  ui.open(
    <Form
      title={`Release a seat on ${task.id}`}
      verb="release"
      fields={[{ name: 'seat', choices: seats.map(({ label }) => label), initial }]}
      onSubmit={async ({ seat }) => {
        const agent = seats.find(({ label }) => label === seat)?.agent ?? '';
        return `${agent} ${(await releaseSeat(actor, task.id, agent)) ? 'has left' : 'held no seat on'} ${task.id}.`;
      }}
    />,
  );
}

export function openAbandon(ui: Ui, subject: Subject): void {
  const { id, title } = unfinishedTask(ui, subject);
  const actor = { ...ui.team, by: LEAD };
  ui.open(
    <Form
      title={`Abandon ${id} ${title ?? ''}`.trim()}
      verb="abandon"
      fields={[{ name: 'reason' }]}
      preview="This frees its seats, and leaves its code as it is. You can reopen it later."
      onSubmit={({ reason }) => abandonTask(actor, id, reason).then(() => `${id} is abandoned.`)}
    />,
  );
}
