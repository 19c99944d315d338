import { releaseAsLead } from '../../actions/reserve.ts';
import { LEAD } from '../../protocols/names.ts';
import { releaseSeat } from '../../protocols/pairing/operations/seats.ts';
import { abandonTask } from '../../protocols/pairing/operations/tasks.ts';
import { isFinished, ROLES, type Task } from '../../protocols/pairing/rules/tasks.ts';
import type { Hold } from '../../protocols/report.ts';
import { Refusal } from '../../platform/errors.ts';
import { paragraph } from '../terminal/line.ts';
import type { App } from '../app.ts';
import { confirm } from '../dialogs/confirm.ts';
import { Form } from '../dialogs/form.ts';
import type { Subject } from '../pane.ts';

function unfinishedTask({ session }: App, subject: Subject): Task {
  const task = session.task(subject.task ?? null) ?? session.currentTask;
  if (!task) throw new Refusal('No task is under way. Select one in Tasks.');
  if (isFinished(task.status)) throw new Refusal(`${task.id} is already ${task.status ?? ''}.`);
  return task;
}

export function openRelease(app: App, subject: Subject): void {
  const task = unfinishedTask(app, subject);
  const actor = { ...app.team, by: LEAD };
  const seats = new Map<string, string>(
    ROLES.flatMap((role) => (task[role] === null ? [] : [[`${task[role]} (${role})`, task[role]] as const])),
  );
  if (seats.size === 0) throw new Refusal(`Nobody is seated on ${task.id}.`);
  const form = new Form(app, {
    title: `Release a seat on ${task.id}`,
    verb: 'release',
    fields: () => [
      {
        name: 'seat',
        label: 'seat',
        choices: [...seats.keys()],
        initial: [...seats].find(([, agent]) => agent === subject.agent)?.[0],
      },
    ],
    async submit(value) {
      const agent = seats.get(value('seat')) ?? '';
      return (await releaseSeat(actor, task.id, agent))
        ? `${agent} has left ${task.id}.`
        : `${agent} held no seat on ${task.id}.`;
    },
  });
  app.open(form);
}

export function openAbandon(app: App, subject: Subject): void {
  const { id, title } = unfinishedTask(app, subject);
  const actor = { ...app.team, by: LEAD };
  const form = new Form(app, {
    title: `Abandon ${id}${title ? ` ${title}` : ''}`,
    verb: 'abandon',
    fields: () => [{ name: 'reason', label: 'reason' }],
    preview: (_, __, width) =>
      paragraph('This frees its seats. An abandoned task cannot be taken up again.', width, 'warning'),
    submit: (value) => abandonTask(actor, id, value('reason')).then(() => `${id} is abandoned.`),
  });
  app.open(form);
}

export function confirmReleaseHold(app: App, hold: Hold): void {
  const place = { root: app.root, team: app.board.files.team };
  confirm(app, 'Release a hold', `End ${hold.agent}'s hold on ${hold.scope}? It will be told.`, () =>
    app.attempt(() => releaseAsLead(place, hold).then(() => `Released ${hold.scope}.`)),
  );
}
