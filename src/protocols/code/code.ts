import { fileOf, type Files } from '../../files/reading/files.ts';
import { unique } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { SECOND, wholeSeconds } from '../../platform/time.ts';
import { checkpointSummary } from '../pairing/formats/events.ts';
import type { Advice } from '../pairing/rules/advice.ts';
import type { Task } from '../pairing/rules/tasks.ts';
import type { Entry } from '../report.ts';
import { WHY_NO_CODE, type Availability } from './availability.ts';
import {
  diffBetween,
  diffOfFile,
  diffOfFiles,
  diffOfSnapshots,
  isIgnored,
  pathsOf,
  type Diff,
  type FileDiff,
} from './diff.ts';
import { AVAILABILITY, journalOf } from './files.ts';
import type { FileStep, CodeJournal } from './formats/journal.ts';
import type { Commit } from './formats/records.ts';
import { excerptsFor, wholeFile, type Excerpt } from './rules/excerpts.ts';
import { checkpointKey, indexMarks, type MarkIndex, type Span } from './rules/marks.ts';
import { cannotBeShown, unseenDiff } from './rules/unseen.ts';

export interface TaskCode {
  /** From its start to its end, or to the last snapshot. */
  readonly diff: Diff;
  readonly commits: readonly Commit[];
  /** Its files whose changes no commit holds. */
  readonly uncommitted: readonly string[];
}

/** What changed between the raising of advice and its answer, or the last snapshot while it is open. */
export interface Fix {
  readonly diff: Diff;
  readonly commits: readonly Commit[];
  /** Files that were written again before a snapshot could read them. Their changes may lie on the wrong side. */
  readonly uncertain: readonly string[];
}

/** The hook that logs an edit also asks for its snapshot. */
const EDIT_TO_SNAPSHOT = 10 * SECOND;

/** What the snapshots say of a team's code. Each answer is null or empty where they hold none. */
export class Code {
  readonly journal: CodeJournal;
  readonly #availability: Availability | null;
  readonly #answers = new Map<string, unknown>();

  constructor(journal: CodeJournal, availability: Availability | null) {
    this.journal = journal;
    this.#availability = availability;
  }

  get marks(): MarkIndex {
    return indexMarks(this.journal.snapshots);
  }

  get hasSnapshots(): boolean {
    return this.journal.snapshots.length > 0;
  }

  /** Why there is no code, or why it may be behind, as a sentence. */
  get notice(): string | null {
    if (this.journal.problem !== null || this.hasSnapshots) return this.journal.problem;
    const availability = this.#availability ?? 'on';
    return availability === 'on'
      ? 'There is no code to show: no snapshot has been taken.'
      : WHY_NO_CODE[availability];
  }

  /** All that has changed since the first snapshot, which holds what was there before. */
  get whole(): Diff {
    return this.#remembered('whole', () => diffBetween(this.journal, 0, Infinity));
  }

  task(id: string): TaskCode | null {
    const own = this.marks.tasks.get(id);
    if (!own) return null;
    return this.#remembered(`task ${id}`, () => {
      const diff = diffOfSnapshots(this.journal, own.snapshots);
      const steps = own.snapshots.flatMap((snapshot) => snapshot.steps);
      const lastChanged = new Map(steps.map(({ path, snapshot }) => [path, snapshot]));
      const uncommitted = pathsOf(diff).filter(
        (path) => (this.journal.uncommitted.get(path) ?? Infinity) <= (lastChanged.get(path) ?? 0),
      );
      return { diff, commits: own.commits, uncommitted };
    });
  }

  /** What the task's navigator, or another agent, has not been shown of it. What cannot be shown is here until it was named. */
  unseen({ id, navigator }: Pick<Task, 'id' | 'navigator'>, agent = navigator): Diff | null {
    const own = this.marks.tasks.get(id);
    if (!own) return null;
    return this.#remembered(`unseen ${id} ${agent ?? ''}`, () =>
      unseenDiff(this.journal, id, own.snapshots, agent),
    );
  }

  /** The task's files that no look can show, such as a binary one. They never count as seen. */
  unshown(id: string): readonly FileDiff[] {
    return this.#remembered(`unshown ${id}`, () => this.task(id)?.diff.files.filter(cannotBeShown) ?? []);
  }

  /** Both together, for the lead to look at. */
  neverSeen(task: Pick<Task, 'id' | 'navigator'>): Diff | null {
    const unseen = this.unseen(task);
    if (!unseen) return null;
    return this.#remembered(`never ${task.id} ${task.navigator ?? ''}`, () => {
      const paths = new Set(pathsOf(unseen));
      const named = this.unshown(task.id).filter(({ path }) => !paths.has(path));
      return diffOfFiles([...unseen.files, ...named]);
    });
  }

  excerpts({ id, text }: Pick<Advice, 'id' | 'text'>): readonly Excerpt[] {
    const raised = this.marks.raised.get(id);
    if (!raised) return [];
    return this.#remembered(`excerpts ${id} ${text.length}`, () =>
      excerptsFor(this.journal, raised.number, text),
    );
  }

  /** The whole of each file that it names, as it was. */
  filesNamedBy(advice: Pick<Advice, 'id' | 'text'>): Excerpt[] {
    const snapshot = this.marks.raised.get(advice.id)?.number ?? 0;
    const firstOfEach = new Map(
      this.excerpts(advice)
        .toReversed()
        .map((excerpt) => [excerpt.path, excerpt]),
    );
    return [...firstOfEach.values()].reverse().map((excerpt) => wholeFile(this.journal, snapshot, excerpt));
  }

  /** What its task had changed by the time it was raised. */
  taskWhenRaised({ id, task }: Pick<Advice, 'id' | 'task'>): Diff | null {
    const raised = this.marks.raised.get(id);
    const snapshots = this.marks.tasks.get(task ?? '')?.snapshots;
    if (!raised || !snapshots) return null;
    return diffOfSnapshots(
      this.journal,
      snapshots.filter(({ number }) => number <= raised.number),
    );
  }

  fix({ id, status }: Pick<Advice, 'id' | 'status'>): Fix | null {
    const { snapshots } = this.journal;
    const raised = this.marks.raised.get(id);
    const answered = this.marks.answered.get(id);
    if (!raised || (!answered && status !== 'OPEN')) return null;
    const end = answered && status !== 'OPEN' ? answered.number : snapshots.length - 1;
    return this.#remembered(`fix ${id} ${end}`, () => ({
      diff: diffBetween(this.journal, raised.number, end),
      commits: snapshots.slice(raised.number + 1, end + 1).flatMap(({ commits }) => commits),
      uncertain: unique([...raised.late, ...(answered?.late ?? [])]),
    }));
  }

  hasCheckpoint(entry: Pick<Entry, 'at' | 'text'>): boolean {
    return this.#spanOf(entry) !== undefined;
  }

  /** What changed since the checkpoint before it, or since its task's start. */
  checkpoint(entry: Pick<Entry, 'at' | 'text'>): Diff | null {
    const span = this.#spanOf(entry);
    if (!span) return null;
    return this.#remembered(`checkpoint ${span.to}`, () => diffBetween(this.journal, span.from, span.to));
  }

  edit(path: string, at: number): Diff | null {
    let found: FileStep | null = null;
    let step = this.journal.latest.get(path) ?? null;
    for (; step && this.#timeOf(step) >= wholeSeconds(at); step = step.previous) found = step;
    if (!found || this.#timeOf(found) > at + EDIT_TO_SNAPSHOT || isIgnored(this.journal, path)) return null;
    const file = diffOfFile(path, found.before, found.after);
    return file && diffOfFiles([file]);
  }

  /** The diff behind a line of the timeline: an edit, a checkpoint or a completion. */
  ofEntry(entry: Pick<Entry, 'kind' | 'at' | 'text' | 'task'>): Diff | null {
    const { kind, at, text, task } = entry;
    if (kind === 'checkpoint') return this.checkpoint(entry);
    if (kind === 'edit' && at !== null) return this.edit(text, at);
    return kind === 'complete' && task !== null ? (this.task(task)?.diff ?? null) : null;
  }

  #spanOf({ at, text }: Pick<Entry, 'at' | 'text'>): Span | undefined {
    return at === null ? undefined : this.marks.checkpoints.get(checkpointKey(at, checkpointSummary(text)));
  }

  #timeOf({ snapshot }: FileStep): number {
    return this.journal.snapshots[snapshot]?.at ?? 0;
  }

  #remembered<Answer>(question: string, work: () => Answer): Answer {
    if (!this.#answers.has(question)) this.#answers.set(question, work());
    return this.#answers.get(question) as Answer;
  }
}

const codeFrom = memo(
  (journal: CodeJournal, availability: Availability | null) => new Code(journal, availability),
);

/** It stays the same value until a snapshot is added. */
export function codeOf(files: Files): Code {
  return codeFrom(journalOf(files), fileOf(files, AVAILABILITY)?.doc?.value ?? null);
}
