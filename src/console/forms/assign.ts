import { assign } from '../../actions/assign.ts';
import {
  describeAssignment,
  newTaskId,
  planAssignment,
  suggestedTask,
  type Assignment,
  type AssignRequest,
} from '../../actions/assignment.ts';
import { isFinished, ROLES } from '../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { messageOf } from '../../platform/errors.ts';
import { unique } from '../../platform/lists.ts';
import { paragraph } from '../terminal/line.ts';
import type { App } from '../app.ts';
import { Form, type Changed, type Field } from '../dialogs/form.ts';

const NOBODY = '(nobody)';
const [KEEP, OVERRIDE] = ['keep', 'override (logged)'];

/** Words separated by commas or, where there is no comma, by spaces. */
function wordsIn(text: string): string[] {
  return text
    .split(text.includes(',') ? ',' : /\s+/)
    .map((word) => word.trim())
    .filter(Boolean);
}

function taskChoices(session: Session): Map<string, string> {
  const unfinished = session.tasks.filter(({ status }) => !isFinished(status) && status !== null);
  return new Map([
    ...unfinished.map(({ id }) => [id, id] as const),
    [`${newTaskId(session)} (new)`, newTaskId(session)],
  ]);
}

function requestFrom(first: string, changed: Changed): AssignRequest {
  const seat = (name: string | undefined): string | null | undefined =>
    name === NOBODY || name === '' ? null : name;
  return {
    task: changed.task?.replace(' (new)', '') ?? first,
    title: changed.title,
    doneWhen: changed.doneWhen,
    after: changed.after === undefined ? undefined : wordsIn(changed.after),
    files: changed.files === undefined ? undefined : wordsIn(changed.files),
    driver: seat(changed.driver),
    navigator: seat(changed.navigator),
    advisor: seat(changed.advisor),
    overridesRotation: changed.rotation === OVERRIDE,
    reseats: true,
  };
}

export function openAssign(app: App, task: string = suggestedTask(app.session)): void {
  const { team } = app;
  // The form stays on the session that it opened on, should the console move to another team meanwhile.
  let session = app.session;
  const outcome = (changed: Changed): { plan: Assignment; fault: string | null } => {
    if (app.board.session?.team === team.team) session = app.board.session;
    const request = requestFrom(task, changed);
    try {
      const plan = planAssignment(session, request);
      return { plan, fault: plan.refusal };
    } catch (error) {
      return { plan: planAssignment(session, { task: request.task }), fault: messageOf(error) };
    }
  };

  function fields(changed: Changed): Field[] {
    const { plan } = outcome(changed);
    const tasks = taskChoices(session);
    const names = session.teammates.filter(({ phase }) => phase !== 'shutdown').map(({ name }) => name);
    const seats = ROLES.map((role): Field => {
      const seated = plan.seats[role];
      // Until agents have joined there is nobody to choose from, and names are typed.
      if (names.length < 2) return { name: role, label: role, initial: seated ?? '', placeholder: 'a name' };
      return {
        name: role,
        label: role,
        initial: seated ?? NOBODY,
        choices: unique([...names, seated ?? NOBODY, NOBODY]),
      };
    });
    return [
      {
        name: 'task',
        label: 'task',
        choices: [...tasks.keys()],
        initial: [...tasks].find(([, id]) => id === task)?.[0] ?? task,
      },
      {
        name: 'title',
        label: 'title',
        initial: plan.existing?.title ?? '',
        placeholder: 'what is to be done',
      },
      { name: 'doneWhen', label: 'done when', initial: plan.existing?.doneWhen ?? '' },
      {
        name: 'after',
        label: 'after',
        initial: plan.existing?.after.join(', ') ?? '',
        placeholder: 'tasks that must end first',
      },
      {
        name: 'files',
        label: 'write set',
        initial: plan.existing?.files.join(', ') ?? '',
        placeholder: 'files, folders or globs',
      },
      ...seats,
      { name: 'rotation', label: 'rotation', choices: [KEEP, OVERRIDE] },
    ];
  }

  const form = new Form(app, {
    title: 'Assign',
    verb: 'assign',
    startAt: session.task(task) ? 'task' : 'title',
    fields,
    preview(_, changed, width) {
      const { plan, fault } = outcome(changed);
      if (fault !== null) return paragraph(`✗ ${fault}`, width, 'danger');
      const unseated = plan.changed.flatMap((role) =>
        plan.before[role] === null ? [] : `${plan.before[role]} leaves the ${role}'s seat.`,
      );
      const text = describeAssignment(plan).replace(/^(Creat|Updat)ed/, '$1es');
      return paragraph(
        [`✓ ${text}`, ...unseated].join(' '),
        width,
        plan.waitsBecause === null ? 'good' : 'warning',
      );
    },
    submit: async (_, changed) => describeAssignment(await assign(team, requestFrom(task, changed))),
  });
  app.open(form);
}
