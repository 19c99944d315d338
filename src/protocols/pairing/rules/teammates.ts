import { compareText, groupBy, isOneOf } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import { parseTime } from '../../../platform/time.ts';
import { agentKey, isTeammate, sameAgent } from '../../names.ts';
import { normalScope } from '../../holds/scope.ts';
import type { SessionEvent } from '../formats/events.ts';
import { isWorking, type Declared } from './declared.ts';
import { ROLES, type Role, type Task } from './tasks.ts';

/** An agent of the team, with its own state and the tasks' seats reconciled. */
export interface Teammate {
  readonly name: string;
  readonly role: string | null;
  readonly phase: string | null;
  readonly task: string | null;
  readonly nextAction: string | null;
  readonly writeSet: readonly string[];
  /** When it took up its task, if an event says so. */
  readonly seatedAt: number | null;
  /** Null for an agent with no state file. */
  readonly declared: Declared | null;
}

interface Seat {
  readonly agent: string;
  readonly role: Role;
  readonly task: Task;
}

/** An agent may drive one task and navigate the next. Driving counts first, then what its own state names. */
function mainSeat(seats: readonly Seat[], declared: Declared | null): Seat | undefined {
  const isDeclared = ({ task, role }: Seat): boolean => task.id === declared?.task && role === declared.role;
  const binding = seats.filter(({ task }) => task.meta !== null || declared === null);
  return (
    binding.find(({ role }) => role === 'driver') ??
    binding.find(isDeclared) ??
    binding[0] ??
    seats.find(isDeclared)
  );
}

function seatedSince(
  name: string,
  task: string | null,
  claims: readonly SessionEvent[],
  states: readonly SessionEvent[],
): number | null {
  const isOwn = (event: SessionEvent): boolean => event.task === task && sameAgent(event.agent, name);
  return (claims.findLast(isOwn) ?? states.find(isOwn))?.at ?? null;
}

function place(
  declared: Declared | null,
  seat: Seat | undefined,
  seatedAt: number | null,
  tasks: readonly Task[],
): Pick<Teammate, 'role' | 'phase' | 'task'> {
  if (seat) {
    const claimedAt = seatedAt ?? parseTime(seat.task.meta?.updated_at) ?? 0;
    const isCurrent =
      declared?.task === seat.task.id ||
      declared?.phase === 'shutdown' ||
      (declared?.updatedAt ?? 0) > claimedAt;
    return {
      role: seat.role,
      task: seat.task.id,
      phase: declared && (isCurrent ? declared.phase : 'claimed'),
    };
  }
  const { role = null, phase = null, task: id = null } = declared ?? {};
  const task = tasks.find((each) => each.id === id);
  if (!task || !isWorking({ phase })) {
    return { role, phase, task: task?.meta && task.status !== 'in_progress' ? null : id };
  }
  // Ending a task leaves the other seats' state as it was.
  if (task.status === 'done' || task.status === 'abandoned') {
    return task.meta ? { role, phase: 'completed', task: null } : { role, phase, task: id };
  }
  const isTakenByAnother =
    task.meta !== null && role !== null && role !== 'advisor' && isOneOf(ROLES, role) && task[role] !== null;
  return isTakenByAnother ? { role: null, phase, task: null } : { role, phase, task: id };
}

export const teammatesOf = memo(
  (
    declaredAgents: readonly Declared[],
    tasks: readonly Task[],
    claimEvents: readonly SessionEvent[],
    stateEvents: readonly SessionEvent[],
  ): readonly Teammate[] => {
    const held = tasks
      .filter(({ status }) => status === 'in_progress' || status === 'open')
      .flatMap((task) => ROLES.map((role) => ({ agent: task[role] ?? '', role, task })));
    const seatsOf = groupBy(held, ({ agent }) => agentKey(agent));
    const states = new Map(declaredAgents.map((declared) => [agentKey(declared.name), declared]));
    const undeclared = [...seatsOf].flatMap(([key, [seat]]) => (states.has(key) || !seat ? [] : seat.agent));
    const names = [...declaredAgents.map(({ name }) => name), ...undeclared.filter(isTeammate)];
    return names.sort(compareText).map((name) => {
      const key = agentKey(name);
      const declared = states.get(key) ?? null;
      const seat = mainSeat(seatsOf.get(key) ?? [], declared);
      const seatedAt = seatedSince(name, seat?.task.id ?? declared?.task ?? null, claimEvents, stateEvents);
      const placed = place(declared, seat, seatedAt, tasks);
      const own = declared?.task === placed.task ? declared.state : null;
      const given = placed.role === 'driver' ? (seat?.task.files ?? []) : [];
      const writeSet = (own?.write_set.length ? own.write_set : given).map(normalScope);
      return { name, ...placed, nextAction: own?.next_action || null, writeSet, seatedAt, declared };
    });
  },
);
