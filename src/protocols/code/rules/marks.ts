import { memo } from '../../../platform/memo.ts';
import { wholeSeconds } from '../../../platform/time.ts';
import type { Snapshot } from '../formats/journal.ts';
import type { Commit } from '../formats/records.ts';

/** A task's part of the journal. */
export interface TaskSnapshots {
  /** Those whose changes were made while it was being driven. */
  readonly snapshots: Snapshot[];
  /** Those made while it was being driven, and after its end until the next task began. */
  readonly commits: Commit[];
  readonly startedAt: number;
  hasEnded: boolean;
}

/** The snapshots after `from`, up to and with `to`. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** The snapshots by what they were taken for. */
export interface MarkIndex {
  readonly tasks: ReadonlyMap<string, TaskSnapshots>;
  /** The task that new changes belong to. */
  readonly driven: string | null;
  /** By `checkpointKey`. */
  readonly checkpoints: ReadonlyMap<string, Span>;
  /** By the advice's ID. */
  readonly raised: ReadonlyMap<string, Snapshot>;
  readonly answered: ReadonlyMap<string, Snapshot>;
}

export function checkpointKey(at: number, summary: string): string {
  return `${wholeSeconds(at)} ${summary}`;
}

function setOnce<Value>(map: Map<string, Value>, key: string, value: Value): void {
  if (!map.has(key)) map.set(key, value);
}

export const indexMarks = memo((snapshots: readonly Snapshot[]): MarkIndex => {
  const tasks = new Map<string, TaskSnapshots>();
  const checkpoints = new Map<string, Span>();
  const raised = new Map<string, Snapshot>();
  const answered = new Map<string, Snapshot>();
  let driven: string | null = null;
  let lastDriven: TaskSnapshots | undefined;
  let lastCheckpoint = -1;
  for (const snapshot of snapshots) {
    const { number, at, marks, commits } = snapshot;
    if (driven !== null) lastDriven?.snapshots.push(snapshot);
    lastDriven?.commits.push(...commits);
    for (const { reason, subject } of marks) {
      const task = tasks.get(subject);
      if (reason === 'advice') setOnce(raised, subject, snapshot);
      else if (reason === 'answer') setOnce(answered, subject, snapshot);
      else if (reason === 'checkpoint') {
        setOnce(checkpoints, checkpointKey(at, subject), { from: lastCheckpoint, to: number });
        lastCheckpoint = number;
      } else if (reason === 'end') {
        if (task) task.hasEnded = true;
        if (driven === subject) driven = null;
      } else if (driven !== subject && !task?.hasEnded) {
        lastDriven = task ?? { snapshots: [], commits: [], startedAt: at, hasEnded: false };
        tasks.set(subject, lastDriven);
        driven = subject;
        lastCheckpoint = number;
      }
    }
  }
  return { tasks, driven, checkpoints, raised, answered };
});
