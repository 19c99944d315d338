import { posix } from 'node:path';
import { Selection } from '../../../files/reading/kind.ts';
import { Refusal } from '../../../platform/errors.ts';
import { groupBy } from '../../../platform/lists.ts';
import { SESSIONS_FOLDER } from '../../../platform/project.ts';
import { OUTBOXES } from '../../mail/outbox.ts';
import { lastSnapshot, type CodeJournal } from '../formats/journal.ts';
import type { Commit, FileRecord } from '../formats/records.ts';
import { CODE_LIMITS } from '../limits.ts';
import { splitLines } from '../lines.ts';
import { pathsMeant } from '../rules/mentions.ts';
import { isSameContent, linesOfVersion } from '../version.ts';
import { changedAt, contentOf, contentRecord, omittedContent, readContent, type Content } from './content.ts';
import { Repository, type Blob, type Listing } from './repository.ts';

// Only a file that differs from a commit is ever read or kept, so the cost follows the change and not the
// repository. Any file that the journal has never kept was, at the last snapshot, as that snapshot's commit has it.

export interface FoundChange {
  readonly record: FileRecord;
  readonly changedAt: number;
}

/** How the working tree differs from the last snapshot. */
export interface TreeChanges {
  readonly head: string | null;
  readonly changes: readonly FoundChange[];
  readonly commits: readonly Commit[];
  readonly settled: readonly string[];
}

export interface TreeRequest {
  readonly folder: string;
  readonly journal: CodeJournal;
  /** Files as advice names them. They are kept even when unchanged, so that its lines can be shown. */
  readonly mentioned: readonly string[];
  /** How much text may be kept. */
  readonly room: number;
}

/** Agents can write the journal, so a path from it may try to leave the project. */
function isProjectFile(path: string): boolean {
  return path.split('/').every((name) => !['', '.', '..', '.git', SESSIONS_FOLDER].includes(name));
}

/** What agents write to each other is no code, although it is committed. */
const MAILBOXES = new Selection([OUTBOXES], null);

function mentionedFiles({ mentioned, journal }: TreeRequest, { visible }: Listing): string[] {
  const unknown = mentioned.filter((name) => !journal.latest.has(name));
  if (unknown.length === 0) return [];
  const byName = groupBy(visible, (path) => posix.basename(path));
  return unknown.flatMap((name) => {
    const paths = pathsMeant(name, byName.get(posix.basename(name)) ?? []);
    return paths.length === 1 ? paths : [];
  });
}

/** The commit to compare with, and what was committed since. One that is gone or too far away gives way to the present one. */
async function sinceLastSnapshot(
  repository: Repository,
  journal: CodeJournal,
  head: string | null,
): Promise<{ base: string | null; committed: Set<string> }> {
  const base = lastSnapshot(journal)?.head;
  const afresh = { base: head, committed: new Set<string>() };
  if (base === undefined || base === head) return afresh;
  if (base !== null && !(/^[0-9a-f]{40,64}$/.test(base) && (await repository.hasCommit(base)))) return afresh;
  const committed = new Set(await repository.pathsBetween(base, head));
  return committed.size > CODE_LIMITS.snapshotFiles ? afresh : { base, committed };
}

class Room {
  #left: number;

  constructor(bytes: number) {
    this.#left = bytes;
  }

  take(bytes: number): boolean {
    if (bytes > this.#left) return false;
    this.#left -= bytes;
    return true;
  }

  fit(content: Content | null): Content | null {
    const fits = content === null || this.take(content.text.length);
    return fits ? content : omittedContent('no_room', content.hash, content.mode);
  }
}

/** The files as the commit has them. */
async function committedContents(
  repository: Repository,
  base: string | null,
  present: ReadonlyMap<string, Content | null>,
  room: Room,
): Promise<Map<string, Content>> {
  const contents = new Map<string, Content>();
  const wanted = new Map<string, Blob>();
  for (const [path, blob] of await repository.blobsIn(base, [...present.keys()])) {
    const leaveOut = (omitted: 'too_large' | 'no_room' | 'ignored'): void => {
      contents.set(path, omittedContent(omitted, blob.id, blob.mode));
    };
    if (present.get(path)?.omitted === 'ignored') leaveOut('ignored');
    else if (blob.size > CODE_LIMITS.fileBytes) leaveOut('too_large');
    else if (room.take(blob.size)) wanted.set(path, blob);
    else leaveOut('no_room');
  }
  const stored = await repository.read([...wanted.values()]);
  for (const [path, blob] of wanted) {
    let bytes = stored.get(blob.id);
    const mayBeConverted = bytes?.includes('\r\n') === false && present.get(path)?.text.includes('\r\n');
    if (mayBeConverted) bytes = await repository.readAsCheckedOut(blob, path);
    contents.set(
      path,
      bytes ? contentOf(bytes, blob.mode) : omittedContent('unreadable', blob.id, blob.mode),
    );
  }
  return contents;
}

export async function findChanges(request: TreeRequest): Promise<TreeChanges> {
  const { folder, journal } = request;
  const repository = new Repository(folder);
  const listing = await repository.list();
  const { head, dirty, visible, unwatched } = listing;
  if (dirty.size > CODE_LIMITS.snapshotFiles) {
    throw new Refusal(
      `over ${CODE_LIMITS.snapshotFiles} files are uncommitted. Commit them, or have git ignore them`,
    );
  }
  const { base, committed } = await sinceLastSnapshot(repository, journal, head);
  const mentioned = new Set(mentionedFiles(request, listing));
  const candidates = new Set([...journal.latest.keys(), ...mentioned, ...dirty, ...committed]);

  const room = new Room(request.room);
  const changes: FoundChange[] = [];
  const found = (record: FileRecord, at = changedAt(folder, record.path)): void => {
    changes.push({
      record: dirty.has(record.path) ? record : { ...record, isCommitted: true },
      changedAt: at,
    });
  };
  const firstSeen = new Map<string, Content | null>();
  for (const path of candidates) {
    if (!isProjectFile(path) || MAILBOXES.match(path) || unwatched.has(path)) continue;
    const content = readContent(folder, path, !visible.has(path));
    const known = journal.latest.get(path);
    if (known && isSameContent(known.after, content)) continue;
    const now = room.fit(content);
    if (known) found({ path, now: now && contentRecord(now, linesOfVersion(known.after)) });
    else if (dirty.has(path) || committed.has(path)) firstSeen.set(path, now);
    else if (now) {
      found({ path, was: contentRecord(now, []), now: contentRecord(now, splitLines(now.text)) }, 0);
    }
  }

  const originals = await committedContents(repository, base, firstSeen, room);
  for (const [path, now] of firstSeen) {
    const was = originals.get(path) ?? null;
    if (isSameContent(was, now) && !mentioned.has(path)) continue;
    found({
      path,
      ...(was && { was: contentRecord(was, []) }),
      now: now && contentRecord(now, splitLines(was?.text ?? '')),
    });
  }

  return {
    head,
    changes,
    commits: await repository.commitsBetween(base, head),
    settled: [...journal.uncommitted.keys()].filter((path) => committed.has(path) || !dirty.has(path)),
  };
}
