import { filesOf, type Files, type ReadFile } from '../../files/reading/files.ts';
import { recordsOf, type RecordsDoc } from '../../files/reading/records.ts';
import { memoEach } from '../../platform/memo.ts';
import { parseTime } from '../../platform/time.ts';
import { agentKey } from '../names.ts';
import { isTeamJournal, JOURNAL, type JournalRecord } from './journal.ts';
import type { State } from './turn.ts';

// The journal, understood.

/** A time that an agent spent in one state. */
export interface Period {
  readonly agent: string;
  readonly state: State;
  readonly reason: string;
  readonly start: number;
  /** Null while it lasts. */
  readonly end: number | null;
  /** It began at some time after `start`, which is the agent's last sign. */
  readonly isUndated: boolean;
  /** It may have been much shorter, because nothing tells exactly when it began or ended. */
  readonly isAtMost: boolean;
}

type Journals = readonly ReadFile<RecordsDoc<JournalRecord>>[];

const timeOf = memoEach(({ at }: JournalRecord) => parseTime(at));

function recordsIn(journals: Journals, hasTeam: boolean): readonly JournalRecord[] {
  return recordsOf(journals.find(({ path }) => isTeamJournal(path) === hasTeam)?.doc);
}

export function journalOf(files: Files): readonly JournalRecord[] {
  return recordsIn(filesOf(files, JOURNAL), files.team !== null);
}

/** In order of their starts. */
export const periodsIn = memoEach((records: readonly JournalRecord[]): readonly Period[] => {
  const periods: Period[] = [];
  const latest = new Map<string, number>();
  // What no event told of is entered late, with its own time.
  const inOrder = records.toSorted((a, b) => (timeOf(a) ?? 0) - (timeOf(b) ?? 0));
  for (const record of inOrder) {
    const { agent, state, reason = '', isUndated = false } = record;
    const start = timeOf(record);
    if (state === undefined || start === null) continue;
    const index = latest.get(agentKey(agent)) ?? -1;
    const before = periods[index];
    if (before?.state === state && before.reason === reason) continue;
    const isEndUnknown = isUndated && state !== 'exited';
    if (before) periods[index] = { ...before, end: start, isAtMost: before.isAtMost || isEndUnknown };
    latest.set(agentKey(agent), periods.length);
    periods.push({ agent, state, reason, start, end: null, isUndated, isAtMost: isUndated });
  }
  return periods;
});

/** By `agentKey`: the agent's total, and what went into each task. */
export const spendingIn = memoEach((records: readonly JournalRecord[]) => {
  const agents = new Map<string, { agent: string; total: number; tasks: Map<string | null, number> }>();
  for (const { agent, tokens, task = null } of records) {
    if (tokens === undefined) continue;
    const own = agents.get(agentKey(agent)) ?? { agent, total: 0, tasks: new Map<string | null, number>() };
    own.tasks.set(task, (own.tasks.get(task) ?? 0) + Math.max(0, tokens - own.total));
    agents.set(agentKey(agent), { ...own, total: Math.max(own.total, tokens) });
  }
  return agents;
});
