import { pairUp, unique } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import { SECOND } from '../../../platform/time.ts';
import { agentKey } from '../../names.ts';
import { checkpointSummary, payloadText, seatEvents, type SessionEvent } from '../formats/events.ts';
import { namedAuthor, type Log, type LogEntry } from '../formats/log.ts';
import type { Teammate } from './teammates.ts';

export interface DatedLogEntry extends LogEntry {
  readonly at: number | null;
  /** The files hold that time. One that a console has only seen pass decides nothing, since `status` could not agree. */
  readonly isTimeOnFile: boolean;
  readonly event: SessionEvent | null;
}

const KIND_OF_EVENT = new Map(
  Object.entries({ ready: 'ready', task_complete: 'complete', task_abandon: 'abandon' }),
);

function keyOfEvent(event: SessionEvent): string {
  if (event.name === 'checkpoint') return `checkpoint ${payloadText(event, 'summary')}`;
  const kind = KIND_OF_EVENT.get(event.name) ?? '';
  return `${kind} ${event.task ?? ''} ${kind === 'abandon' ? '' : agentKey(event.agent ?? '')}`;
}

function keyOfEntry({ kind, text, task, agent }: LogEntry): string {
  return kind === 'checkpoint'
    ? `checkpoint ${checkpointSummary(text)}`
    : `${kind} ${task ?? ''} ${agentKey(agent ?? '')}`;
}

function dated(item: LogEntry, event: SessionEvent | null, names: readonly string[]): DatedLogEntry {
  const { kind, text, driver, line, seenAt } = item;
  const isCheckpoint = kind === 'checkpoint';
  const author = isCheckpoint ? (event?.agent ?? namedAuthor(text, names) ?? driver) : (event?.by ?? null);
  return {
    kind,
    text,
    driver,
    line,
    seenAt,
    event,
    at: event?.at ?? seenAt,
    isTimeOnFile: event !== null,
    task: (isCheckpoint ? event?.task : null) ?? item.task,
    agent: item.agent ?? author,
  };
}

/** Whether the file's time is its last entry's: no header was added or rewritten after that. */
function wasWrittenLast(
  entry: LogEntry,
  log: Log,
  events: readonly SessionEvent[],
  writtenAt: number,
): boolean {
  const seatChange = seatEvents(events).findLast(
    ({ name }) => name === 'task_claim' || name === 'task_release',
  );
  return (
    entry.line > (log.headers.at(-1)?.line ?? 0) && writtenAt - (seatChange?.at ?? -Infinity) > 5 * SECOND
  );
}

/** LOG.md's entries with their times and authors, as far as the files hold them. */
export const datedLog = memo(
  (
    log: Log,
    events: readonly SessionEvent[],
    teammates: readonly Teammate[],
    writtenAt: number | null,
  ): readonly DatedLogEntry[] => {
    const seated = log.headers.flatMap(({ driver, navigator }) => [driver ?? '', navigator ?? '']);
    const names = unique([...teammates.map(({ name }) => name), ...seated]).filter(Boolean);
    const logged = events.filter(({ name }) => name === 'checkpoint' || KIND_OF_EVENT.has(name));
    const entries = pairUp(log.entries, keyOfEntry, logged, keyOfEvent).map(([item, event]) =>
      dated(item, event, names),
    );
    const last = entries.at(-1);
    return last?.isTimeOnFile === false && wasWrittenLast(last, log, events, writtenAt ?? 0)
      ? entries.with(-1, { ...last, at: last.at ?? writtenAt, isTimeOnFile: true })
      : entries;
  },
);
