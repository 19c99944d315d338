import { excerpt, quoted } from '../platform/words.ts';
import { sameAgent } from '../protocols/names.ts';
import { openAdvice } from '../protocols/pairing/rules/advice.ts';
import { reviewOf } from '../protocols/pairing/rules/review.ts';
import { ROLES, type Task } from '../protocols/pairing/rules/tasks.ts';
import { taskText } from '../protocols/pairing/rules/what-next.ts';
import type { Session } from '../protocols/pairing/session.ts';

const MAX_ADVICE = 10;

/** As in "you are the driver, bo is the navigator". */
export function seating(task: Task, name: string | null): string {
  const seated = ROLES.flatMap((role) => {
    const agent = task[role];
    return agent === null ? [] : `${sameAgent(agent, name) ? 'you are' : `${agent} is`} the ${role}`;
  });
  return seated.join(', ') || 'nobody is seated';
}

/** The open advice in short, but for what `isKnown` names. */
export function adviceLines(session: Session, isKnown: (id: string) => boolean = () => false): string[] {
  const open = openAdvice(session.advice)
    .filter(({ id }) => !isKnown(id))
    .sort((a, b) => Number(b.isBlocking) - Number(a.isBlocking));
  const lines = open
    .slice(0, MAX_ADVICE)
    .map(
      ({ id, type, isBlocking, text }) =>
        `Open ${type} ${id}${isBlocking ? ' (blocks completion)' : ''}: ${excerpt(text, 300)}`,
    );
  const isCut = open.length > MAX_ADVICE || open.some(({ text }) => text.length > 300);
  return isCut ? [...lines, `All of it is in ${session.folder}/ADVICE.md.`] : lines;
}

function stage(session: Session, { id }: Task): string[] {
  const review = reviewOf(session, id);
  if (review === null) return [];
  const checks = {
    running: ', and its checks are running',
    failed: ', and its checks failed',
    passed: ', and its checks passed',
  };
  return [`${id} has been submitted${review.checks ? checks[review.checks.state] : ''}.`];
}

/** What the files say of an agent's place in the session, in a few lines. */
export function standing(session: Session, name: string | null): string {
  const agent = session.teammate(name);
  const task = session.task(agent?.task ?? null) ?? session.currentTask;
  const done = session.tasks.filter(({ status }) => status === 'done').length;
  const work = task && { ...task, files: agent?.writeSet.length ? agent.writeSet : task.files };
  return [
    `${agent ? `You are ${agent.name}, in` : 'This is'} Popcorn XP team ${session.team}. Tasks done: ${done} of ${session.tasks.length}.`,
    ...(session.goal ? [`Goal: ${session.goal.title}`] : []),
    ...(work
      ? [`On ${work.id}, ${seating(work, name)}:`, quoted(taskText(work)), ...stage(session, work)]
      : ['No task is under way.']),
    ...adviceLines(session),
  ].join('\n');
}
