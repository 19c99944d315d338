import { MINUTE, SECOND } from '../../../platform/time.ts';
import { isFinished } from '../../pairing/rules/tasks.ts';
import type { Session } from '../../pairing/session.ts';
import type { CodeJournal } from '../formats/journal.ts';
import type { Mark } from '../formats/mark.ts';
import type { SnapshotRequest } from '../requests.ts';
import { indexMarks } from '../rules/marks.ts';

/** A time for which a snapshot is due. It gets the files that were last written by `stampedAt`. */
export interface DueMoment extends Pick<SnapshotRequest, 'at' | 'stampedAt' | 'marks'> {
  /** The request's, if one was made. */
  readonly name?: string;
}

/** A mark that nobody has asked for, because the reference script or an agent's own hand wrote the files. */
interface MissingMark extends Mark {
  /** Null where the files do not hold it. */
  readonly at: number | null;
}

function missingAdviceMarks(session: Session, journal: CodeJournal): MissingMark[] {
  const { raised, answered } = indexMarks(journal.snapshots);
  return session.advice.flatMap(({ id, status, at }): MissingMark[] => {
    const isFresh = at === null || Date.now() - at < MINUTE;
    if (status === 'OPEN' && isFresh && !raised.has(id)) return [{ reason: 'advice', subject: id, at: null }];
    const lacksAnswer = status !== 'OPEN' && raised.has(id) && !answered.has(id);
    return lacksAnswer ? [{ reason: 'answer', subject: id, at: null }] : [];
  });
}

/** Events hold whole seconds. A task gets all of its first and of its last. */
function missingTaskMarks(session: Session, journal: CodeJournal): MissingMark[] {
  const { tasks, driven } = indexMarks(journal.snapshots);
  const marks: MissingMark[] = [];
  if (driven !== null && isFinished(session.task(driven)?.status)) {
    const ending = session.events.find(
      ({ name, task }) => task === driven && (name === 'task_complete' || name === 'task_abandon'),
    );
    marks.push({ reason: 'end', subject: driven, at: ending?.at ? ending.at + SECOND - 1 : null });
  }
  const current = session.currentTask;
  if (current?.driver && !tasks.has(current.id)) {
    const at = session.drives.find(({ task }) => task === current.id)?.at ?? null;
    marks.push({ reason: 'start', subject: current.id, at });
  }
  return marks;
}

const keyOf = ({ reason, subject }: Mark): string => `${reason} ${subject}`;
const markOf = ({ reason, subject }: Mark): Mark => ({ reason, subject });

/** Oldest first. The last is the present, which takes whatever is left. */
export function dueMoments(
  session: Session,
  journal: CodeJournal,
  requests: readonly SnapshotRequest[],
): DueMoment[] {
  const requested = new Set(requests.flatMap(({ marks }) => marks.map(keyOf)));
  const missing = [...missingAdviceMarks(session, journal), ...missingTaskMarks(session, journal)].filter(
    (mark) => !requested.has(keyOf(mark)),
  );
  const moments: DueMoment[] = [...requests];
  for (const mark of missing) {
    const { at } = mark;
    if (at === null) continue;
    const later = moments.findIndex((moment) => moment.at > at);
    moments.splice(later === -1 ? moments.length : later, 0, { at, stampedAt: at, marks: [markOf(mark)] });
  }
  const undated = missing.filter(({ at }) => at === null).map(markOf);
  return [...moments, { at: Date.now(), stampedAt: Infinity, marks: undated }];
}
