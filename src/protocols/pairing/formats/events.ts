import { groupBy } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import { recordsOf, type RecordsDoc } from '../../../files/reading/records.ts';
import { parseTime } from '../../../platform/time.ts';
import { excerpt } from '../../../platform/words.ts';
import { agentName } from '../../names.ts';
import { boardTaskId } from '../task-id.ts';
import type { EventRecord } from './json.ts';

/** A line of events.jsonl. */
export interface SessionEvent {
  readonly name: string;
  readonly at: number | null;
  /** Its time, plus a sliver that keeps events of one second in the order they were written. */
  readonly order: number;
  readonly task: string | null;
  /** The agent whom it concerns. */
  readonly agent: string | null;
  /** Who did it: `agent`, unless someone acted in its name. */
  readonly by: string | null;
  readonly payload: Readonly<Record<string, unknown>>;
}

export function payloadText({ payload }: Pick<SessionEvent, 'payload'>, field: string): string {
  const value = payload[field];
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

function readEvent(record: EventRecord, index: number): SessionEvent {
  const at = parseTime(record.recorded_at);
  const name = (field: string): string | null =>
    (field in record.payload && agentName(payloadText(record, field))) || null;
  const agent = name('agent') ?? name('from');
  return {
    name: record.event,
    at,
    order: (at ?? 0) + index / 1000,
    task: boardTaskId(payloadText(record, 'task')),
    agent,
    by: name('by') ?? agent,
    payload: record.payload,
  };
}

type Events = readonly SessionEvent[];

const eventIn = memo(readEvent);

export const eventsOf = memo((doc: RecordsDoc<EventRecord>): Events =>
  recordsOf(doc).map((record, index) => eventIn(record, index)),
);

/** What a checkpoint's event keeps of its text: enough to find the entry in LOG.md again. */
export function checkpointSummary(text: string): string {
  return excerpt(text.trim(), 80);
}

const NONE: Events = [];

const byName = memo((events: Events) => groupBy(events, ({ name }) => name));

export function eventsNamed(events: Events, name: string): Events {
  return byName(events).get(name) ?? NONE;
}

const SEAT_EVENTS = ['task_claim', 'task_release', 'task_correct', 'task_complete', 'task_abandon'];

/** Those that tell who sat where. */
export const seatEvents = memo((events: Events): Events =>
  events.filter(({ name }) => SEAT_EVENTS.includes(name)),
);
