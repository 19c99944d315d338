import type { Format } from '../../../files/reading/kind.ts';
import { recordsFormat, type RecordsDoc } from '../../../files/reading/records.ts';
import { parseTime } from '../../../platform/time.ts';
import { versionFrom, type Version } from '../version.ts';
import type { Mark } from './mark.ts';
import {
  journalSchema,
  type Commit,
  type JournalRecord,
  type ShownRecord,
  type SnapshotRecord,
} from './records.ts';

export interface FileStep {
  readonly path: string;
  readonly before: Version | null;
  readonly after: Version | null;
  /** The number of the snapshot that holds it. */
  readonly snapshot: number;
  /** Others' commits made it. */
  readonly isIncoming: boolean;
  /** The step before it for the same path. */
  readonly previous: FileStep | null;
}

/** The working tree at one moment, as its difference from the snapshot before. The first differs from a commit. */
export interface Snapshot {
  /** Its place in the journal, from 0. */
  readonly number: number;
  readonly id: string;
  readonly request: string | null;
  readonly at: number;
  readonly checkout: string;
  readonly head: string | null;
  readonly marks: readonly Mark[];
  readonly steps: readonly FileStep[];
  readonly commits: readonly Commit[];
  readonly late: readonly string[];
}

/** All that is kept of one team's code. */
export interface CodeJournal {
  readonly snapshots: readonly Snapshot[];
  /** The last step of each file that was ever kept. */
  readonly latest: ReadonlyMap<string, FileStep>;
  /** For each file with changes that no commit holds: the number of the snapshot with the first of them. */
  readonly uncommitted: ReadonlyMap<string, number>;
  readonly shown: readonly ShownRecord[];
  /** The tasks and advice whose code the lead has let pass. */
  readonly accepted: ReadonlySet<string>;
  /** Why the last snapshot could not be taken. */
  readonly problem: string | null;
}

export function emptyJournal(): CodeJournal {
  return {
    snapshots: [],
    latest: new Map(),
    uncommitted: new Map(),
    shown: [],
    accepted: new Set(),
    problem: null,
  };
}

export function lastSnapshot({ snapshots }: Pick<CodeJournal, 'snapshots'>): Snapshot | undefined {
  return snapshots.at(-1);
}

/** The file as the snapshot of that number has it. Undefined for one that was never kept. */
export function versionAt(journal: CodeJournal, path: string, snapshot: number): Version | null | undefined {
  let step = journal.latest.get(path);
  while (step?.previous && step.snapshot > snapshot) step = step.previous;
  return step && (step.snapshot > snapshot ? step.before : step.after);
}

function readSnapshot(
  record: SnapshotRecord,
  number: number,
  latest: Map<string, FileStep>,
  uncommitted: Map<string, number>,
): Snapshot {
  for (const path of record.settled) uncommitted.delete(path);
  const steps = record.files.map(({ path, was, now, isCommitted, isIncoming = false }): FileStep => {
    const previous = latest.get(path) ?? null;
    const before = previous ? previous.after : versionFrom(was ?? null, null);
    const step = { path, before, after: versionFrom(now, before), snapshot: number, isIncoming, previous };
    latest.set(path, step);
    if (isCommitted) uncommitted.delete(path);
    else if (!uncommitted.has(path) && !isIncoming) uncommitted.set(path, number);
    return step;
  });
  const { id, request = null, checkout = '', head, marks, commits, late } = record;
  return { number, id, request, at: parseTime(record.at) ?? 0, checkout, head, marks, steps, commits, late };
}

export function withRecords(journal: CodeJournal, records: readonly JournalRecord[]): CodeJournal {
  if (records.length === 0) return journal;
  let { problem } = journal;
  const snapshots = [...journal.snapshots];
  const shown = [...journal.shown];
  const latest = new Map(journal.latest);
  const uncommitted = new Map(journal.uncommitted);
  const accepted = new Set(journal.accepted);
  for (const record of records) {
    if (record.type === 'shown') shown.push(record);
    else if (record.type === 'accepted') accepted.add(record.subject);
    else if (record.type === 'problem') problem = record.text;
    else if (record.parent === (lastSnapshot({ snapshots })?.id ?? null)) {
      snapshots.push(readSnapshot(record, snapshots.length, latest, uncommitted));
      problem = null;
    }
  }
  return { snapshots, latest, uncommitted, shown, accepted, problem };
}

export interface JournalDoc {
  readonly lines: RecordsDoc<JournalRecord>;
  readonly journal: CodeJournal;
}

const linesFormat = recordsFormat(journalSchema);

/** A line that a killed writer tore is no warning: the next snapshot makes up for it. */
export const journalFormat: Format<JournalDoc> = {
  read(previous, change) {
    const before = change.op === 'write' ? null : previous;
    const lines = linesFormat.read(before?.lines ?? null, change);
    const added = lines.records.slice(before?.lines.records.length ?? 0);
    return { lines, journal: withRecords(before?.journal ?? emptyJournal(), added) };
  },
};
