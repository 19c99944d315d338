import { sameAgent } from '../../names.ts';
import { eventsNamed, payloadText } from '../formats/events.ts';
import type { Session } from '../session.ts';
import { boardTaskId } from '../task-id.ts';
import { claimRefusal, SHUTTING_DOWN, type Claim } from './claims.ts';
import { isWorking } from './declared.ts';
import { goneDrivers } from './gone.ts';
import { isNavigation, taskNamedBy } from './platform-list.ts';
import { isFinished, NO_SEATS, ROLES, without, type Role } from './tasks.ts';

// A claim or a completion made with TaskUpdate follows the rules of task-claim and task-complete.

export interface PlatformTask {
  readonly agent: string;
  /** Empty when it is not known. */
  readonly subject: string;
  readonly platformId: string;
}

/** The seat that the same agent took, or was found in, when it claimed this platform task. */
function linkedSeat(session: Session, { agent, platformId }: PlatformTask): Claim | null {
  const link = eventsNamed(session.events, 'platform_task').findLast(
    (event) => payloadText(event, 'platform_id') === platformId && sameAgent(event.agent, agent),
  );
  const role = ROLES.find((each) => each === link?.payload.role);
  return link?.task && role ? { task: link.task, agent, role } : null;
}

/** The seat in which the agent is at work. */
export function presentSeat(session: Session, agent: string): Claim | null {
  const teammate = session.teammate(agent);
  const task = session.task(teammate?.task ?? null);
  const role = ROLES.find((each) => each === teammate?.role);
  const isAtWork = teammate && (teammate.phase === null || isWorking(teammate));
  return task && role && isAtWork && !isFinished(task.status) ? { task: task.id, agent, role } : null;
}

/** A session that has no task folders takes its numbers from the list. */
function numberedAs(session: Session, { platformId }: PlatformTask): string | null {
  return session.tasks.some(({ meta }) => meta !== null) ? null : boardTaskId(platformId);
}

function roleOn(session: Session, task: string, { agent, subject, platformId }: PlatformTask): Role {
  const held = ROLES.find((role) => sameAgent(session.task(task)?.[role], agent));
  return isNavigation(subject) || /nav$/i.test(platformId) ? 'navigator' : (held ?? 'driver');
}

/** The seat that a claim asks for. Null for a task of the list that is none of the session's. */
export function claimedSeat(session: Session, claim: PlatformTask): Claim | null {
  const { agent, subject } = claim;
  const seat = (task: string): Claim => ({ task, agent, role: roleOn(session, task, claim) });
  const named = taskNamedBy(subject, session.tasks);
  if (named !== null) return seat(named);
  const present = presentSeat(session, agent);
  const numbered = numberedAs(session, claim);
  // A driver's claim under another number is a second task, unless a subject shows that it may be its own.
  const isAnother =
    present?.role === 'driver' && numbered !== null && (subject === '' || session.task(numbered));
  if (present && !isAnother) return present;
  if (isNavigation(subject) && session.currentTask) return seat(session.currentTask.id);
  return numbered === null || isFinished(session.task(numbered)?.status) ? null : seat(numbered);
}

/** Why the claim would be refused, or null. */
export function platformClaimRefusal(session: Session, claim: PlatformTask, now: number): string | null {
  const seat = claimedSeat(session, claim);
  if (session.isShuttingDown) return SHUTTING_DOWN;
  if (seat === null) return null;
  const task = session.task(seat.task);
  // The navigator still has its last look to take when the driver is done.
  if (task && isFinished(task.status)) {
    return seat.role === 'driver' ? `${task.id} is ${task.status ?? ''}, and takes no more claims.` : null;
  }
  const absent = seat.role === 'driver' ? goneDrivers(session, seat.agent, now).map(({ name }) => name) : [];
  const underWay = session.tasks.filter(({ status }) => status === 'in_progress');
  const seats = task?.meta || task?.status === 'in_progress' ? without(task, absent) : NO_SEATS;
  const refusal = claimRefusal(session, { ...seat, absent }, seats, underWay);
  const mayNavigate = seat.role === 'driver' && presentSeat(session, seat.agent) === null;
  return refusal && mayNavigate
    ? `${refusal} To navigate instead, start the task's subject with "Navigate".`
    : refusal;
}

/** The seat whose work a completion ends. Null for a task of the list that is none of the session's. */
export function completedSeat(session: Session, completion: PlatformTask): Claim | null {
  const { agent, subject } = completion;
  const named = taskNamedBy(subject, session.tasks);
  const numbered = session.task(numberedAs(session, completion));
  const sitsOnNumbered = numbered && ROLES.some((role) => sameAgent(numbered[role], agent));
  const task = named ?? (sitsOnNumbered ? numbered.id : null);
  const seat = task === null ? null : { task, agent, role: roleOn(session, task, completion) };
  return linkedSeat(session, completion) ?? seat ?? presentSeat(session, agent);
}
