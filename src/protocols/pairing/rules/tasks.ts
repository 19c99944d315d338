import { groupBy, isOneOf, isPresent } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import type { ReadFile } from '../../../files/reading/files.ts';
import type { JsonDoc } from '../../../files/reading/whole-formats.ts';
import { agentName, sameAgent } from '../../names.ts';
import type { AgentTeam } from '../../teams/roster.ts';
import { payloadText, type SessionEvent } from '../formats/events.ts';
import type { TaskMeta } from '../formats/json.ts';
import type { LogEntry, TaskHeader } from '../formats/log.ts';
import { boardTaskId, compareTaskIds, taskNumber } from '../task-id.ts';
import { isWorking, type Declared } from './declared.ts';
import { listedByOwnId } from './platform-list.ts';

export const ROLES = ['driver', 'navigator', 'advisor'] as const;
export type Role = (typeof ROLES)[number];
export type Seats = Record<Role, string | null>;

const STATUSES = ['open', 'in_progress', 'done', 'abandoned'] as const;
export type TaskStatus = (typeof STATUSES)[number];

export interface Task extends Readonly<Seats> {
  readonly id: string;
  readonly title: string | null;
  readonly description: string | null;
  readonly doneWhen: string | null;
  /** Null when the files do not say, as in team mode once everyone has moved on. */
  readonly status: TaskStatus | null;
  readonly after: readonly string[];
  /** The write set that the lead gave it. */
  readonly files: readonly string[];
  /** Null for a task known only from LOG.md, agents' state or Agent Teams. */
  readonly meta: TaskMeta | null;
}

export type MetaFile = ReadFile<JsonDoc<TaskMeta>>;

/** Begins the subject of the commit with which the lead takes a task back. */
export const TAKE_BACK = 'Take back ';

export function isFinished(status: string | null | undefined): boolean {
  return status === 'done' || status === 'abandoned';
}

export function seatsIn(meta: TaskMeta): Seats {
  return {
    driver: agentName(meta.driver) || null,
    navigator: agentName(meta.navigator) || null,
    advisor: agentName(meta.advisor) || null,
  };
}

/** Whether two seats have the same holder, or are both empty. */
export function sameSeat(a: string | null, b: string | null): boolean {
  return a === null ? b === null : sameAgent(a, b);
}

export const NO_SEATS: Seats = { driver: null, navigator: null, advisor: null };

export function without(seats: Seats, agents: readonly string[]): Seats {
  const left = (name: string | null): string | null =>
    agents.some((agent) => sameAgent(agent, name)) ? null : name;
  return { driver: left(seats.driver), navigator: left(seats.navigator), advisor: left(seats.advisor) };
}

/** Who sat where by a task's events, up to its end. `meta.json` forgets that. */
export function seatsFromEvents(events: readonly SessionEvent[]): Seats {
  const seats = { ...NO_SEATS };
  for (const event of events) {
    // A task that was dropped before anybody sat on it may have been reopened.
    const hasEnded = event.name === 'task_complete' || event.name === 'task_abandon';
    if (hasEnded && ROLES.some((role) => seats[role] !== null)) break;
    const role = payloadText(event, 'role');
    if (event.name === 'task_claim' && isOneOf(ROLES, role)) seats[role] = event.agent;
    if (event.name === 'task_release') {
      for (const held of ROLES) if (sameAgent(seats[held], event.agent)) seats[held] = null;
    }
  }
  return seats;
}

function headerSeats(headers: readonly TaskHeader[]): Seats {
  const last = headers.findLast(({ driver, navigator }) => driver ?? navigator);
  // An `(auto)` header knows only the driver, so an earlier header for the same driver may name the navigator.
  const navigator = headers.findLast(
    (header) => sameSeat(header.driver, last?.driver ?? null) && header.navigator,
  )?.navigator;
  return { driver: last?.driver ?? null, navigator: navigator ?? null, advisor: null };
}

function firstSeats(...sources: Seats[]): Seats {
  const seat = (role: Role): string | null => sources.find((seats) => seats[role] !== null)?.[role] ?? null;
  return { driver: seat('driver'), navigator: seat('navigator'), advisor: seat('advisor') };
}

function declaredSeats(agents: readonly Declared[], written: Seats): Seats {
  const seat = (role: Role): string | null => {
    const names = agents.filter((agent) => agent.role === role).map(({ name }) => name);
    return names.find((name) => sameAgent(name, written[role])) ?? names[0] ?? null;
  };
  return { driver: seat('driver'), navigator: seat('navigator'), advisor: seat('advisor') };
}

const AGENT_TEAM_STATUSES: Record<string, TaskStatus> = {
  pending: 'open',
  in_progress: 'in_progress',
  completed: 'done',
};

const NAMED_RANK = 1e9;

/** Tasks run by their numbers, until the lead or a plan moves them. */
export function rankOf(id: string, meta: TaskMeta | null | undefined): number {
  return meta?.order ?? taskNumber(id) ?? NAMED_RANK;
}

/** Every task that any file names, in the order in which they are to run. Where a task has a `meta.json`, that wins. */
export const tasksOf = memo(
  (
    metas: readonly MetaFile[],
    logHeaders: readonly TaskHeader[],
    milestones: readonly LogEntry[],
    seatEvents: readonly SessionEvent[],
    declared: readonly Declared[],
    agentTeam: AgentTeam | null,
    isOver: boolean,
  ): readonly Task[] => {
    const metasOf = groupBy(metas, ({ key }) => boardTaskId(key));
    const headersOf = groupBy(logHeaders, ({ task }) => task);
    const entriesOf = groupBy(milestones, ({ task }) => task);
    const eventsOf = groupBy(seatEvents, ({ task }) => task);
    const agentsOn = groupBy(declared, ({ task }) => task);
    const listed = listedByOwnId(agentTeam, metas, declared);
    const lastDriven = logHeaders.findLast(({ driver }) => driver !== null);
    const ids = new Set(
      [...metasOf.keys(), ...headersOf.keys(), ...agentsOn.keys(), ...listed.keys()].filter(isPresent),
    );

    function withMeta(id: string, meta: TaskMeta, written: Seats): Seats & Pick<Task, 'status'> {
      const status = isOneOf(STATUSES, meta.status) ? meta.status : null;
      if (!isFinished(status)) {
        return {
          status,
          ...firstSeats(
            ...(metasOf.get(id) ?? []).map(({ doc }) => (doc?.value ? seatsIn(doc.value) : NO_SEATS)),
          ),
        };
      }
      const corrected = headersOf.get(id)?.at(-1)?.isCorrection ? written : NO_SEATS;
      return { status, ...firstSeats(corrected, seatsFromEvents(eventsOf.get(id) ?? []), written) };
    }

    function withoutMeta(id: string, written: Seats): Seats & Pick<Task, 'status'> {
      const entries = entriesOf.get(id) ?? [];
      const agents = agentsOn.get(id) ?? [];
      const working = agents.filter(isWorking);
      const ready = {
        ...NO_SEATS,
        navigator: entries.findLast(({ kind }) => kind === 'ready')?.agent ?? null,
      };
      const owner = { ...NO_SEATS, driver: listed.get(id)?.owner ?? null };
      const seats = firstSeats(
        declaredSeats(working, written),
        written,
        declaredSeats(agents, written),
        ready,
        owner,
      );
      const ending = entries.findLast(({ kind }) => kind === 'complete' || kind === 'abandon');
      const inAgentTeam = AGENT_TEAM_STATUSES[listed.get(id)?.status ?? ''];
      const driver = declared.find(({ name }) => sameAgent(name, seats.driver));

      let status: TaskStatus | null = null;
      if (ending) status = ending.kind === 'abandon' ? 'abandoned' : 'done';
      else if (inAgentTeam === 'done' || (driver?.task === id && driver.phase === 'completed')) {
        status = 'done';
      } else if (working.some(({ role }) => role !== 'advisor')) status = 'in_progress';
      else if (inAgentTeam) status = inAgentTeam;
      else if (seats.driver === null) status = 'open';
      else if (!driver && lastDriven?.task === id) status = 'in_progress';
      if (isOver && status === 'in_progress') status = 'done';
      return { status, ...seats };
    }

    const tasks = [...ids].map((id): Task => {
      const meta =
        metasOf.get(id)?.find(({ key }) => key === id)?.doc?.value ??
        metasOf.get(id)?.[0]?.doc?.value ??
        null;
      const headers = headersOf.get(id) ?? [];
      const written = headerSeats(headers);
      return {
        id,
        title:
          meta?.title || listed.get(id)?.subject || (headers.findLast(({ title }) => title)?.title ?? null),
        description: meta?.description || null,
        doneWhen: meta?.done_when || null,
        after: (meta?.after.length ? meta.after : (listed.get(id)?.blockedBy ?? []))
          .map(boardTaskId)
          .filter(isPresent),
        files: meta?.files ?? [],
        meta,
        ...(meta ? withMeta(id, meta, written) : withoutMeta(id, written)),
      };
    });
    return tasks.sort((a, b) => rankOf(a.id, a.meta) - rankOf(b.id, b.meta) || compareTaskIds(a.id, b.id));
  },
);

export const tasksById = memo(
  (tasks: readonly Task[]) => new Map<string | null, Task>(tasks.map((task) => [task.id, task])),
);

/** The tasks that `task` waits for and that have not ended. */
export function blockersOf(task: Pick<Task, 'after'>, tasks: readonly Task[]): string[] {
  return task.after.filter((id) => !isFinished(tasksById(tasks).get(id)?.status));
}

export function waitsForItself<Id>(task: Id, afterOf: (id: Id) => readonly Id[]): boolean {
  const earlier = new Set(afterOf(task));
  for (const id of earlier) for (const next of afterOf(id)) earlier.add(next);
  return earlier.has(task);
}
