import { filesOf } from '../../../files/reading/files.ts';
import { sameAgent } from '../../names.ts';
import { FILES } from '../files.ts';
import type { Session } from '../session.ts';
import { boardTaskId } from '../task-id.ts';
import { rotationConflict } from './rotation.ts';
import { isFinished, seatsIn, without, type Role, type Seats } from './tasks.ts';

export interface Claim {
  /** As on disk. */
  readonly task: string;
  readonly agent: string;
  readonly role: Role;
  readonly overridesRotation?: boolean;
  /** Drivers who are long gone, and whose seats count as empty. */
  readonly absent?: readonly string[];
}

interface HeldTask extends Seats {
  readonly id: string;
}

function unfinishedTasks(session: Session): HeldTask[] {
  return filesOf(session.files, FILES.metas).flatMap(({ key, doc }) =>
    doc?.value && !isFinished(doc.value.status) ? [{ id: key, ...seatsIn(doc.value) }] : [],
  );
}

/** The driver lock, unless the task that it names shows it to be left over from a killed command. */
function bindingDriverLock(session: Session): HeldTask[] {
  const { task = null, agent = null } = session.driverLock ?? {};
  return task && agent && !session.task(task)?.meta
    ? [{ id: task, driver: agent, navigator: null, advisor: null }]
    : [];
}

/** Whether rotation alone stands between the agent and the driver's seat, and why. */
export function rotationRefusal(
  session: Session,
  { task, agent }: Pick<Claim, 'task' | 'agent'>,
): string | null {
  if (filesOf(session.files, FILES.states).length < 2) return null;
  const last = rotationConflict(session.drives, boardTaskId(task) ?? task, agent);
  return last && `${agent} drove ${last.task}, the last task, so another agent must drive ${task}.`;
}

export const SHUTTING_DOWN = 'The session is shutting down, and takes no more claims.';

/** Why the claim would be refused, given the task's `seats` and those of the other tasks; null when it would succeed. */
export function claimRefusal(
  session: Session,
  claim: Claim,
  seats: Seats,
  tasks?: readonly HeldTask[],
): string | null {
  const { task, agent, role } = claim;
  if (session.isShuttingDown) return SHUTTING_DOWN;
  if (sameAgent(seats[role], agent)) return null;
  if (seats[role] !== null) return `${seats[role]} is the ${role} of ${task}, and must release it first.`;
  const otherHalf = role === 'driver' ? seats.navigator : role === 'navigator' ? seats.driver : null;
  if (sameAgent(otherHalf, agent)) {
    return `${agent} cannot both drive and navigate ${task}. Another agent must take one seat.`;
  }

  const others = [...(tasks ?? unfinishedTasks(session)), ...bindingDriverLock(session)].filter(
    ({ id }) => id !== task,
  );
  const held = others.find((other) => sameAgent(other[role], agent));
  if (held) return `${agent} is the ${role} of ${held.id}, and must complete or release that first.`;
  if (role !== 'driver') return null;
  const driven = others.find((other) => without(other, claim.absent ?? []).driver !== null);
  if (driven) {
    return `${driven.driver ?? ''} is driving ${driven.id}, and only one agent drives at a time. Complete or release ${driven.id} first.`;
  }
  return claim.overridesRotation ? null : rotationRefusal(session, claim);
}
