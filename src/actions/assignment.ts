import { checkAgent, sameAgent } from '../protocols/names.ts';
import { checkLine, checkPaths } from '../protocols/pairing/operations/checks.ts';
import { claimRefusal, rotationRefusal } from '../protocols/pairing/rules/claims.ts';
import {
  blockersOf,
  isFinished,
  NO_SEATS,
  ROLES,
  sameSeat,
  waitsForItself,
  type Role,
  type Seats,
  type Task,
} from '../protocols/pairing/rules/tasks.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { boardTaskId, checkTaskId, taskNumber } from '../protocols/pairing/task-id.ts';
import { Refusal } from '../platform/errors.ts';
import { checkMessageSize } from '../platform/limits.ts';
import { unique } from '../platform/lists.ts';
import { listed } from '../platform/words.ts';

// Works out what an assignment would do, without writing. The console shows this as the lead types.

/** Whatever is left out is suggested. A seat given as null stays empty. */
export interface AssignRequest extends Partial<Seats> {
  readonly task?: string;
  readonly title?: string;
  readonly description?: string;
  readonly doneWhen?: string;
  readonly after?: readonly string[];
  readonly files?: readonly string[];
  readonly overridesRotation?: boolean;
  /** A seat that another agent holds is taken from it. */
  readonly reseats?: boolean;
}

export interface Assignment {
  readonly task: string;
  readonly existing: Task | undefined;
  readonly title: string;
  readonly description: string;
  readonly doneWhen: string;
  readonly after: readonly string[];
  readonly files: readonly string[];
  readonly before: Seats;
  readonly seats: Seats;
  /** The seats that get a new holder. */
  readonly changed: readonly Role[];
  readonly overridesRotation: boolean;
  /** Why nobody is seated yet, when the task is only created or described. */
  readonly waitsBecause: string | null;
  /** Why it cannot be done. */
  readonly refusal: string | null;
}

export function newTaskId({ tasks }: Session): string {
  return `T${tasks.reduce((most, { id }) => Math.max(most, taskNumber(id) ?? 0), 0) + 1}`;
}

/** A task under way that lacks half its pair, else the first that nothing blocks, else a new one. */
export function suggestedTask(session: Session): string {
  const { tasks } = session;
  const halfSeated = tasks.find(
    ({ status, driver, navigator }) => status === 'in_progress' && (driver === null || navigator === null),
  );
  return (
    (halfSeated ?? tasks.find((task) => task.status === 'open' && blockersOf(task, tasks).length === 0))
      ?.id ?? newTaskId(session)
  );
}

/** Everyone who could take the seat, likeliest first: the last navigator drives, the last driver navigates, the advisor stays. */
function candidates(session: Session, task: string, role: Role): string[] {
  const last = session.task(session.drives.findLast((drive) => drive.task !== task)?.task ?? null);
  const present = session.teammates.filter(({ phase }) => phase !== 'shutdown');
  const rotated = last?.[({ driver: 'navigator', navigator: 'driver', advisor: 'advisor' } as const)[role]];
  const inRole = present.filter(
    (agent) => agent.role === role && (role !== 'advisor' || (!last && agent.phase !== 'bench')),
  );
  const others =
    role === 'advisor'
      ? []
      : present.toSorted((a, b) => Number(a.role === 'advisor') - Number(b.role === 'advisor'));
  const isGone = session.teammate(rotated ?? null)?.phase === 'shutdown';
  return unique([
    ...(rotated && !isGone ? [rotated] : []),
    ...[...inRole, ...others].map(({ name }) => name),
  ]);
}

function suggestSeats(session: Session, task: string, before: Seats, request: AssignRequest): Seats {
  const seats = { ...before };
  for (const role of ROLES) {
    const asked = request[role];
    if (asked !== undefined) {
      seats[role] = asked === null ? null : (session.teammate(checkAgent(asked))?.name ?? checkAgent(asked));
    }
  }
  for (const role of ROLES) {
    const isUnwanted = role === 'advisor' && session.task(task)?.meta?.advisor_session_default === false;
    if (request[role] !== undefined || seats[role] !== null || isUnwanted) continue;
    const free = candidates(session, task, role).filter(
      (agent) => !Object.values(seats).some((seated) => sameAgent(seated, agent)),
    );
    const allowed = free.find((agent) => claimRefusal(session, { task, agent, role }, seats) === null);
    // With nobody allowed, the likeliest driver is still named, so that the refusal can say why.
    seats[role] = allowed ?? (role === 'driver' ? (free[0] ?? null) : null);
  }
  return seats;
}

function seatingRefusal(
  session: Session,
  plan: Pick<Assignment, 'task' | 'after' | 'before' | 'seats' | 'changed'>,
  request: AssignRequest,
): string | null {
  const { task, before, seats, changed } = plan;
  const blockers = blockersOf(plan, session.tasks);
  if (blockers.length > 0 && changed.length > 0) {
    return `${task} waits for ${listed(blockers)}, which must end first.`;
  }
  const current = session.currentTask;
  if (
    changed.includes('driver') &&
    seats.driver !== null &&
    current?.driver &&
    !current.meta &&
    current.id !== task
  ) {
    return `${current.driver} is driving ${current.id}, and only one agent drives at a time. Complete or release ${current.id} first.`;
  }
  for (const role of changed) {
    const agent = seats[role];
    if (before[role] !== null && !request.reseats) {
      return `${before[role]} is the ${role} of ${task}. Release that seat first, or take it with --reseat.`;
    }
    if (agent === null) continue;
    const claim = { task, agent, role, overridesRotation: true };
    const refusal = claimRefusal(session, claim, { ...seats, [role]: null });
    if (refusal !== null) return refusal;
    const rotation = role === 'driver' && !request.overridesRotation ? rotationRefusal(session, claim) : null;
    if (rotation !== null) return `${rotation} For a bugfix lane, override the rotation.`;
  }
  return null;
}

function checkAfter(session: Session, task: string, typed: readonly string[]): string[] {
  const after = unique(typed.map((id) => boardTaskId(checkTaskId(id)) ?? id));
  const unknown = after.find((id) => id !== task && !session.task(id));
  if (unknown !== undefined) {
    throw new Refusal(`${task} cannot come after ${unknown}: there is no such task.`);
  }
  if (waitsForItself(task, (id) => (id === task ? after : (session.task(id)?.after ?? [])))) {
    throw new Refusal(`${task} cannot come after ${listed(after)}: it would wait for itself.`);
  }
  return after;
}

/** Throws for a malformed request. One that only breaks a rule gives a plan with its `refusal`. */
export function planAssignment(session: Session, request: AssignRequest): Assignment {
  const describes = [request.title, request.description, request.doneWhen, request.after].some(
    (field) => field !== undefined,
  );
  checkMessageSize(request.description ?? '');
  const typed = request.task ?? (request.title === undefined ? suggestedTask(session) : newTaskId(session));
  const task = boardTaskId(checkTaskId(typed)) ?? typed;
  const existing = session.task(task);
  const { driver, navigator, advisor } = existing ?? NO_SEATS;
  const before = { driver, navigator, advisor };
  const seats = suggestSeats(session, task, before, request);
  const plan = {
    task,
    existing,
    title: checkLine(request.title ?? existing?.title ?? '', 'title'),
    description: (request.description ?? existing?.description ?? '').trim(),
    doneWhen: checkLine(request.doneWhen ?? existing?.doneWhen ?? '', 'done-when'),
    after: request.after ? checkAfter(session, task, request.after) : (existing?.after ?? []),
    files: checkPaths(request.files ?? existing?.files ?? []),
    before,
    seats,
    changed: ROLES.filter((role) => !sameSeat(seats[role], before[role])),
    overridesRotation:
      seats.driver !== null &&
      !sameAgent(seats.driver, driver) &&
      rotationRefusal(session, { task, agent: seats.driver }) !== null,
    waitsBecause: null,
  };
  if (session.isClosed) return { ...plan, refusal: `Team ${session.team} is closed.` };
  if (isFinished(existing?.status)) {
    return { ...plan, refusal: `${task} is ${existing?.status ?? ''}. Create a new task for further work.` };
  }

  const nobody =
    seats.driver === null && request.driver === undefined ? 'No agent is free to drive. Name one.' : null;
  const refusal = seatingRefusal(session, plan, request) ?? (plan.changed.length === 0 ? nobody : null);
  // A task that is only described, with no seat asked for, joins the queue when it cannot start yet.
  const asksForSeats = ROLES.some((role) => typeof request[role] === 'string');
  const queues =
    refusal !== null && !asksForSeats && (describes || (request.task !== undefined && !existing));
  return queues
    ? { ...plan, seats: before, changed: [], overridesRotation: false, waitsBecause: refusal, refusal: null }
    : { ...plan, refusal };
}

export function describeAssignment(plan: Assignment, { isDone = true } = {}): string {
  const { task, title, existing, seats, changed, overridesRotation, waitsBecause } = plan;
  const name = title === '' ? task : `${task} ${title}`;
  if (changed.length === 0) {
    return `${existing ? 'Update' : 'Create'}${isDone ? 'd' : 's'} ${name}${waitsBecause === null ? '.' : `, with nobody seated yet: ${waitsBecause}`}`;
  }
  const seated = ROLES.flatMap((role) => (seats[role] === null ? [] : `${role} ${seats[role]}`)).join(', ');
  return `${name}: ${seated || 'nobody seated'}${overridesRotation ? ' (rotation overridden)' : ''}.`;
}
