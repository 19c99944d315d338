import { groupBy } from '../../../platform/lists.ts';
import { memoLast } from '../../../platform/memo.ts';
import { SECOND } from '../../../platform/time.ts';
import { agentKey } from '../../names.ts';
import { checkpointSummary, payloadText, type SessionEvent } from '../formats/events.ts';
import { namedAuthor, type Log, type LogEntry } from '../formats/log.ts';
import type { Teammate } from './teammates.ts';

export interface DatedLogEntry extends LogEntry {
  readonly at: number | null;
  readonly event: SessionEvent | null;
}

const KIND_OF_EVENT = new Map(
  Object.entries({ ready: 'ready', task_complete: 'complete', task_abandon: 'abandon' }),
);

function keyOfEvent(event: SessionEvent): string | null {
  if (event.name === 'checkpoint') return `checkpoint ${payloadText(event, 'summary')}`;
  const kind = KIND_OF_EVENT.get(event.name);
  return kind ? `${kind} ${event.task ?? ''} ${kind === 'abandon' ? '' : agentKey(event.agent ?? '')}` : null;
}

function keyOfEntry({ kind, text, task, agent }: LogEntry): string {
  return kind === 'checkpoint'
    ? `checkpoint ${checkpointSummary(text)}`
    : `${kind} ${task ?? ''} ${agentKey(agent ?? '')}`;
}

/** LOG.md's entries with their times and authors, as far as the files hold them. */
export const datedLog = memoLast(
  (
    log: Log,
    events: readonly SessionEvent[],
    teammates: readonly Teammate[],
    writtenAt: number | null,
  ): readonly DatedLogEntry[] => {
    const waiting = groupBy(events.toReversed(), keyOfEvent);
    const names = [
      ...new Set([
        ...teammates.map(({ name }) => name),
        ...log.headers.flatMap(({ driver, navigator }) => [driver ?? '', navigator ?? '']),
      ]),
    ].filter(Boolean);
    const last = log.entries.at(-1);
    // The file's time is the last entry's, unless a header was added or rewritten after it.
    const seatChange =
      events.findLast(({ name }) => name === 'task_claim' || name === 'task_release')?.at ?? -Infinity;
    const isLastWrite =
      (last?.line ?? 0) > (log.headers.at(-1)?.line ?? 0) && (writtenAt ?? 0) - seatChange > 5 * SECOND;
    return log.entries.map((entry) => {
      const event = waiting.get(keyOfEntry(entry))?.pop() ?? null;
      const { kind, text, driver, line, seenAt } = entry;
      const isCheckpoint = kind === 'checkpoint';
      return {
        kind,
        text,
        driver,
        line,
        seenAt,
        event,
        at: event?.at ?? entry.seenAt ?? (entry === last && isLastWrite ? writtenAt : null),
        task: (isCheckpoint ? event?.task : null) ?? entry.task,
        agent:
          entry.agent ??
          (isCheckpoint
            ? (event?.agent ?? namedAuthor(entry.text, names) ?? entry.driver)
            : (event?.by ?? null)),
      };
    });
  },
);
