import type { Session } from '../session.ts';
import { dueFrom } from './due.ts';
import { blockersOfCompletion } from './gate.ts';

function driverFaults(session: Session): string[] {
  const seated = session.tasks.filter(({ status, driver }) => status === 'in_progress' && driver !== null);
  return seated.flatMap(({ id, driver }) => {
    const declared = session.teammate(driver)?.declared;
    const name = driver ?? '';
    if (!declared?.state || declared.role !== 'driver' || declared.task !== id) {
      return [`${name} drives ${id}, and its state does not say so`];
    }
    return [
      ...(declared.state.next_action.trim() === '' ? [`${name} drives ${id} with no next action`] : []),
      ...(declared.state.write_set.length === 0 ? [`${name} drives ${id} with no write set`] : []),
    ];
  });
}

/** What makes `health --strict` fail. */
export function strictFaults(session: Session): string[] {
  const behind = session.teammates.flatMap((agent) =>
    dueFrom(session, agent)
      .filter(
        ({ code }) =>
          (code === 'ready_due' && agent.phase === 'navigating') ||
          (code === 'review_due' && session.mode === 'subagent'),
      )
      .map(({ summary }) => `${agent.name}: ${summary}`),
  );
  return [...blockersOfCompletion(session).map(({ text }) => text), ...driverFaults(session), ...behind];
}
