import type { ReactElement } from 'react';
import {
  describeAssignment,
  newTaskId,
  planAssignment,
  type Assignment,
  type AssignRequest,
} from '../../../actions/assignment.ts';
import { messageOf } from '../../../platform/errors.ts';
import { unique } from '../../../platform/lists.ts';
import { isFinished, ROLES } from '../../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../../protocols/pairing/session.ts';
import { Form, Paragraph, type Changed, type Field } from '../../components/index.ts';
import { useUi } from '../../ui.ts';

const NOBODY = '(nobody)';
const OVERRIDE = 'override (logged)';

/** Words separated by commas or, where there is no comma, by spaces. */
export function wordsIn(text: string | undefined): string[] | undefined {
  return text
    ?.split(text.includes(',') ? ',' : /\s+/)
    .map((word) => word.trim())
    .filter(Boolean);
}

/** Each task that can be assigned, by what the form calls it. */
function taskChoices(session: Session): Map<string, string> {
  const unfinished = session.tasks.filter(({ status }) => !isFinished(status) && status !== null);
  return new Map([
    ...unfinished.map(({ id }) => [id, id] as const),
    [`${newTaskId(session)} (new)`, newTaskId(session)],
  ]);
}

interface Props {
  task: string;
  /** The form stays on the session that it opened on, should the console move to another team meanwhile. */
  opened: Session;
}

export function AssignForm({ task, opened }: Props): ReactElement {
  const { board, root } = useUi();
  const session = board.session?.team === opened.team ? board.session : opened;
  const tasks = taskChoices(session);

  function requestFrom(changed: Changed<string>): AssignRequest {
    const seat = (name: string | undefined): string | null | undefined =>
      name === NOBODY || name === '' ? null : name;
    return {
      task: changed.task?.split(' ')[0] ?? task,
      title: changed.title,
      doneWhen: changed.doneWhen,
      description: changed.about,
      after: wordsIn(changed.after),
      files: wordsIn(changed.files),
      driver: seat(changed.driver),
      navigator: seat(changed.navigator),
      advisor: seat(changed.advisor),
      overridesRotation: changed.rotation === OVERRIDE,
      reseats: true,
    };
  }

  function outcome(changed: Changed<string>): { plan: Assignment; fault: string | null } {
    const request = requestFrom(changed);
    try {
      const plan = planAssignment(session, request);
      return { plan, fault: plan.refusal };
    } catch (error) {
      return { plan: planAssignment(session, { task: request.task }), fault: messageOf(error) };
    }
  }

  function fields(changed: Changed<string>): Field[] {
    const { existing, seats } = outcome(changed).plan;
    const label = [...tasks].find(([, id]) => id === task)?.[0];
    const names = session.teammates.filter(({ phase }) => phase !== 'shutdown').map(({ name }) => name);
    return [
      { name: 'task', choices: [...tasks.keys()], initial: label ?? task },
      { name: 'title', initial: existing?.title, placeholder: 'what is to be done' },
      { name: 'doneWhen', label: 'done when', initial: existing?.doneWhen },
      { name: 'after', initial: existing?.after.join(', '), placeholder: 'tasks that must end first' },
      {
        name: 'files',
        label: 'write set',
        initial: existing?.files.join(', '),
        placeholder: 'paths or globs',
      },
      // Until agents have joined there is nobody to choose from, and names are typed.
      ...ROLES.map((name) => {
        if (names.length < 2) return { name, initial: seats[name], placeholder: 'a name' };
        const initial = seats[name] ?? NOBODY;
        return { name, initial, choices: unique([...names, initial, NOBODY]) };
      }),
      { name: 'rotation', choices: ['keep', OVERRIDE] },
      { name: 'about', initial: existing?.description, placeholder: 'a longer description' },
    ];
  }

  function preview(changed: Changed<string>): ReactElement {
    const { plan, fault } = outcome(changed);
    if (fault !== null) return <Paragraph tone="danger">✗ {fault}</Paragraph>;
    const unseated = plan.changed.flatMap((role) =>
      plan.before[role] === null ? [] : `${plan.before[role]} leaves the ${role}'s seat.`,
    );
    const text = ['Outcome:', describeAssignment(plan), ...unseated].join(' ');
    return <Paragraph tone={plan.waitsBecause === null ? 'good' : 'warning'}>{text}</Paragraph>;
  }

  return (
    <Form
      title="Assign"
      draftName={`assign ${opened.team} ${task}`}
      verb="assign"
      startAt={opened.task(task) ? 'task' : 'title'}
      fields={fields}
      preview={(_, changed) => preview(changed)}
      onSubmit={async (_, changed) => {
        const { assign } = await import('../../../actions/assign.ts');
        return describeAssignment(await assign({ root, team: opened.team }, requestFrom(changed)));
      }}
    />
  );
}
