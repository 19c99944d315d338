import type { Agent } from '../board/agents.ts';
import type { Board } from '../board/board.ts';
import { sameAgent } from '../protocols/names.ts';
import { isFinished, NO_SEATS, ROLES, type Role, type Seats } from '../protocols/pairing/rules/tasks.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { AssignRequest } from './assignment.ts';

// Gives the seat of an agent that cannot go on to one that can.

export interface Seat {
  readonly agent: string;
  readonly task: string;
  readonly role: Role;
}

/** Its seat on the task under way, or else on another that is unfinished. */
export function seatOf({ currentTask, tasks }: Session, agent: string): Seat | null {
  for (const task of currentTask ? [currentTask, ...tasks] : tasks) {
    const role = ROLES.find((each) => sameAgent(task[each], agent));
    if (role && !isFinished(task.status)) return { agent, task: task.id, role };
  }
  return null;
}

/** Best first: those that can work, and of them those whose move leaves the pair whole. */
export function successorsTo({ session, agents }: Board, seat: Seat): string[] {
  const task = session?.task(seat.task);
  const cost = ({ name, state }: Agent): number => {
    if (state === 'failed' || state === 'exited') return 3;
    if (sameAgent(name, task?.driver) || sameAgent(name, task?.navigator)) return 2;
    return sameAgent(name, task?.advisor) ? 1 : 0;
  };
  return agents
    .filter(({ name, phase }) => session?.teammate(name) && phase !== 'shutdown' && name !== seat.agent)
    .sort((a, b) => cost(a) - cost(b))
    .map(({ name }) => name);
}

/** The work goes on as it was: a new driver gets the same write set, whoever drove last. */
export function handOverRequest(session: Session, { agent, task, role }: Seat, to: string): AssignRequest {
  const before: Seats = session.task(task) ?? NO_SEATS;
  const holder = (each: Role): string | null => {
    if (each === role) return to;
    return sameAgent(before[each], to) ? null : before[each];
  };
  const writeSet = role === 'driver' ? session.teammate(agent)?.writeSet : undefined;
  return {
    task,
    driver: holder('driver'),
    navigator: holder('navigator'),
    advisor: holder('advisor'),
    files: writeSet?.length ? writeSet : undefined,
    reseats: true,
    overridesRotation: true,
  };
}
