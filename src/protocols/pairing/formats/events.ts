import { groupBy } from '../../../platform/lists.ts';
import { memoEach } from '../../../platform/memo.ts';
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

const known = new WeakMap<EventRecord, SessionEvent>();

function readEvent(record: EventRecord, index: number): SessionEvent {
  const at = parseTime(record.recorded_at);
  const name = (field: string): string | null =>
    (field in record.payload && agentName(payloadText(record, field))) || null;
  const agent = name('agent') ?? name('from');
  const task = boardTaskId(payloadText(record, 'task'));
  const event = {
    name: record.event,
    at,
    order: (at ?? 0) + index / 1000,
    task,
    agent,
    by: name('by') ?? agent,
    payload: record.payload,
  };
  known.set(record, event);
  return event;
}

export const eventsOf = memoEach((doc: RecordsDoc<EventRecord>): readonly SessionEvent[] =>
  recordsOf(doc).map((record, index) => known.get(record) ?? readEvent(record, index)),
);

/** What a checkpoint's event keeps of its text: enough to find the entry in LOG.md again. */
export function checkpointSummary(text: string): string {
  return excerpt(text.trim(), 80);
}

const byName = memoEach((events: readonly SessionEvent[]) => groupBy(events, ({ name }) => name));
const NONE: readonly SessionEvent[] = [];

export function eventsNamed(events: readonly SessionEvent[], name: string): readonly SessionEvent[] {
  return byName(events).get(name) ?? NONE;
}
