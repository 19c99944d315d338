import { randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { attempt } from '../../../platform/errors.ts';
import { groupBy } from '../../../platform/lists.ts';
import { findProject } from '../../../platform/project.ts';
import { isoMillis, parseTime } from '../../../platform/time.ts';
import type { Session } from '../../pairing/session.ts';
import { lastSnapshot, type CodeJournal } from '../formats/journal.ts';
import type { SnapshotRecord } from '../formats/records.ts';
import type { SnapshotRequest } from '../requests.ts';
import { mentionsIn } from '../rules/mentions.ts';
import { findChanges } from './changes.ts';
import { dueMoments } from './moments.ts';
import { codeFolderOf } from '../../pairing/which-team.ts';

export interface CaptureRequest {
  readonly root: string;
  readonly session: Session;
  readonly journal: CodeJournal;
  readonly requests: readonly SnapshotRequest[];
  readonly room: number;
}

const MAX_LATE_PATHS = 20;

/** The folder of a worktree of this project. Agents can write its name, so any other is refused. */
function worktreeFolder(root: string, checkout: string): string | null {
  const folder = attempt(() => realpathSync.native(resolve(root, checkout)));
  if (folder === undefined || folder === root) return folder ?? null;
  return attempt(() => findProject(root, folder).checkout) === folder ? folder : null;
}

/**
 * One snapshot for each request, and one for whatever has changed since the last of them. A file that was
 * written after a request is left to a later snapshot, so it does not matter much how long a request has waited.
 */
export async function captureSnapshots(capture: CaptureRequest): Promise<SnapshotRecord[]> {
  const { root, session, journal, room } = capture;
  const last = lastSnapshot(journal);
  const served = new Set(journal.snapshots.map(({ request }) => request));
  const requests = capture.requests.filter(({ name }) => !served.has(name));
  const named = requests.findLast(({ checkout }) => checkout !== null)?.checkout ?? last?.checkout ?? '';
  const folder = worktreeFolder(
    root,
    codeFolderOf({ root, team: session.team }, worktreeFolder(root, named) ?? root),
  );
  // The team's own worktree is gone, and no other holds its work.
  if (folder === null) return [];
  const mentioned = new Set(session.advice.flatMap(({ text }) => mentionsIn(text).map(({ file }) => file)));
  const { head, changes, commits, settled } = await findChanges({
    folder,
    journal,
    mentioned: [...mentioned],
    room,
  });

  const moments = dueMoments(session, journal, requests);
  const changesAt = groupBy(changes, ({ changedAt }) =>
    moments.find(({ stampedAt }) => changedAt <= stampedAt),
  );
  const commitsAt = groupBy(
    commits,
    ({ at }) => moments.find((moment) => (parseTime(at) ?? 0) <= moment.at) ?? moments.at(-1),
  );

  const records: SnapshotRecord[] = [];
  for (const moment of moments) {
    const files = (changesAt.get(moment) ?? []).map(({ record }) => record);
    const ownCommits = commitsAt.get(moment) ?? [];
    const isFirst = records.length === 0;
    const hasMoved = isFirst && (head !== last?.head || settled.length > 0);
    if (!hasMoved && files.length + ownCommits.length + moment.marks.length === 0) continue;
    const late =
      moment.marks.length > 0 ? changes.filter(({ changedAt }) => changedAt > moment.stampedAt) : [];
    records.push({
      version: 1,
      type: 'snapshot',
      at: isoMillis(moment.at),
      id: randomBytes(6).toString('base64url'),
      parent: (records.at(-1) ?? last)?.id ?? null,
      request: moment.name,
      checkout: folder === root ? undefined : relative(root, folder),
      head,
      marks: [...moment.marks],
      files,
      commits: ownCommits,
      settled: isFirst ? [...settled] : [],
      late: late.slice(0, MAX_LATE_PATHS).map(({ record }) => record.path),
    });
  }
  return records;
}
