import { memo } from '../../../platform/memo.ts';
import { wholeSeconds } from '../../../platform/time.ts';
import { agentKey, sameAgent } from '../../names.ts';
import type { Edit } from '../formats/edits.ts';
import { payloadText, type SessionEvent } from '../formats/events.ts';
import type { LogEntry, TaskHeader } from '../formats/log.ts';
import type { Task } from './tasks.ts';

/** One agent's turn at the keyboard. */
export interface Drive {
  readonly task: string;
  readonly driver: string;
  readonly at: number | null;
  /** The lead chose this driver against the rotation. */
  readonly isOverride: boolean;
}

function drivesInEvents(events: readonly SessionEvent[]): Drive[] {
  const drives: Drive[] = [];
  for (const event of events) {
    const isClaim = event.name === 'task_claim' && payloadText(event, 'role') === 'driver';
    const driver = isClaim
      ? event.agent
      : event.name === 'task_correct'
        ? payloadText(event, 'driver')
        : null;
    if (!driver || event.task === null) continue;
    const last = drives.at(-1);
    const isResumed = last?.task === event.task && sameAgent(last.driver, driver);
    if (!isResumed) {
      drives.push({
        task: event.task,
        driver,
        at: event.at,
        isOverride: event.payload.override_rotation === true,
      });
    }
  }
  return drives;
}

/** How far down LOG.md each task's work reaches. It is the only order there is for a turn that has no event. */
function logPositions(
  headers: readonly TaskHeader[],
  milestones: readonly LogEntry[],
  tasks: readonly Task[],
): Map<string, number> {
  const positions = new Map<string, number>();
  for (const { kind, task, line } of milestones.toReversed()) {
    if (task && (kind === 'complete' || kind === 'abandon')) positions.set(task, line);
  }
  for (const { task, line, driver } of headers) {
    if (driver !== null) positions.set(task, Math.max(line, positions.get(task) ?? 0));
  }
  const end = Math.max(headers.at(-1)?.line ?? 0, milestones.at(-1)?.line ?? 0) + 1;
  for (const { id, status, driver } of tasks) {
    if (status === 'in_progress' && driver) positions.set(id, end + (positions.get(id) ?? end));
  }
  return positions;
}

/** Who drove, in the order of driving. */
export const drivesOf = memo(
  (
    tasks: readonly Task[],
    headers: readonly TaskHeader[],
    milestones: readonly LogEntry[],
    seatEvents: readonly SessionEvent[],
  ): readonly Drive[] => {
    const drives = drivesInEvents(seatEvents);
    const known = new Set(drives.map(({ task, driver }) => `${task} ${agentKey(driver)}`));
    const positions = logPositions(headers, milestones, tasks);
    const position = (task: string): number => positions.get(task) ?? 0;
    const corrected = new Map(
      headers.filter(({ isCorrection }) => isCorrection).map(({ task, driver }) => [task, driver]),
    );
    const untimed = tasks
      .flatMap(({ id, driver: seated }) => {
        const driver = seated ?? corrected.get(id);
        return driver && !known.has(`${id} ${agentKey(driver)}`)
          ? [{ task: id, driver, at: null, isOverride: false }]
          : [];
      })
      .sort((a, b) => position(a.task) - position(b.task));
    for (const drive of untimed) {
      drives.splice(drives.findLastIndex(({ task }) => position(task) <= position(drive.task)) + 1, 0, drive);
    }
    return drives;
  },
);

/** The earlier turn that forbids `agent` to drive `task` now, if there is one. */
export function rotationConflict(drives: readonly Drive[], task: string, agent: string): Drive | null {
  const last = drives.at(-1);
  if (last?.task === task && sameAgent(last.driver, agent)) return null;
  const previous = drives.findLast((drive) => drive.task !== task);
  return previous && sameAgent(previous.driver, agent) ? previous : null;
}

/** The task that was being driven when an edit was made. */
export function taskOfEdit(
  { at, agent }: Pick<Edit, 'at' | 'agent'>,
  drives: readonly Drive[],
): string | null {
  const drive = drives.findLast((each) =>
    each.at === null ? sameAgent(each.driver, agent) : each.at <= wholeSeconds(at),
  );
  return drive?.task ?? null;
}
