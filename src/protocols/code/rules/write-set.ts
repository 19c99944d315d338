import { groupBy, unique } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import { wholeSeconds } from '../../../platform/time.ts';
import { sameAgent } from '../../names.ts';
import { editsOf, type EditLog } from '../../pairing/formats/edits.ts';
import { eventsNamed } from '../../pairing/formats/events.ts';
import { isInWriteSet, isPlanFile } from '../../pairing/rules/write-sets.ts';
import { isFinished, type Task } from '../../pairing/rules/tasks.ts';
import type { Session } from '../../pairing/session.ts';
import { normalScope } from '../../holds/scope.ts';
import type { Code } from '../code.ts';
import { pathsOf } from '../diff.ts';

/** A file that changed during a task, and that its write set does not cover. */
export interface StrayChange {
  readonly path: string;
  /** Those whose edits of it a hook has logged. Nobody knows who made a change through a shell. */
  readonly authors: readonly string[];
  readonly since: number | null;
}

/** A driver's state forgets the write set when the task ends. Then it is all that the task was ever given. */
function writeSetOf(session: Session, task: Task): readonly string[] {
  if (!isFinished(task.status)) return session.teammate(task.driver)?.writeSet ?? [];
  const declared = eventsNamed(session.events, 'writeset')
    .filter((event) => event.task === task.id && sameAgent(event.agent, task.driver))
    .flatMap(({ payload }) => (Array.isArray(payload.paths) ? payload.paths.map(String) : []));
  return [...task.files, ...declared].map(normalScope);
}

const editsByPath = memo((log: EditLog) =>
  groupBy(
    editsOf(log).filter(({ isEdit }) => isEdit),
    ({ path }) => path,
  ),
);

export function strayChanges(session: Session, code: Code, task: Task): StrayChange[] {
  const own = code.marks.tasks.get(task.id);
  const writeSet = own ? writeSetOf(session, task) : [];
  if (!own || writeSet.length === 0) return [];
  const outside = pathsOf(code.task(task.id)?.diff ?? { files: [] }).filter(
    (path) => !isInWriteSet(writeSet, path) && !isPlanFile(session, path),
  );
  if (outside.length === 0) return [];

  const { snapshots, startedAt, hasEnded } = own;
  const endedAt = hasEnded ? (snapshots.at(-1)?.at ?? 0) : Infinity;
  const firstChanged = new Map(
    snapshots.toReversed().flatMap(({ steps, at }) => steps.map(({ path }) => [path, at])),
  );
  return outside.map((path) => {
    const edits = editsByPath(session.editLog).get(path) ?? [];
    const during = edits.filter(({ at }) => at >= wholeSeconds(startedAt) && at <= endedAt);
    return { path, authors: unique(during.map(({ agent }) => agent)), since: firstChanged.get(path) ?? null };
  });
}
