import { excerpt } from '../platform/words.ts';
import { openAdvice } from '../protocols/pairing/rules/advice.ts';
import type { Session } from '../protocols/pairing/session.ts';

/** What the files say of an agent's place in the session, in a few lines. */
export function situation(session: Session, name: string | null): string[] {
  const agent = session.teammate(name);
  const task = session.task(agent?.task ?? null) ?? session.currentTask;
  const open = openAdvice(session.advice).toSorted((a, b) => Number(b.isBlocking) - Number(a.isBlocking));
  return [
    `Popcorn XP team ${session.team}, ${session.mode} mode. Its command is ${session.command}.`,
    ...(session.goal ? [`Goal: ${session.goal.title}`] : []),
    ...(agent?.role && agent.task ? [`You are ${agent.name}, the ${agent.role} of ${agent.task}.`] : []),
    task
      ? `${task.id}${task.title ? ` ${task.title}` : ''}: driver ${task.driver ?? 'none'}, navigator ${task.navigator ?? 'none'}.`
      : 'No task is under way.',
    ...(task?.doneWhen ? [`Done when: ${task.doneWhen}`] : []),
    ...(agent?.writeSet.length ? [`Your write set: ${agent.writeSet.join(', ')}`] : []),
    ...(agent?.nextAction ? [`Your next action was: ${excerpt(agent.nextAction, 300)}`] : []),
    ...open
      .slice(0, 10)
      .map(
        ({ id, type, isBlocking, text }) =>
          `Open ${type} ${id}${isBlocking ? ' (blocks completion)' : ''}: ${excerpt(text, 300)}`,
      ),
    ...(open.length > 10 ? [`${open.length - 10} more are open: ${session.command} advice-status open`] : []),
  ];
}
