import { join } from 'node:path';
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { confined } from '../../../files/confine.ts';
import { holderOf, release, tryLock } from '../../../files/lock.ts';
import { exists } from '../../../files/read.ts';
import { attempt } from '../../../platform/errors.ts';
import { processName } from '../../../platform/processes.ts';
import { parseJson } from '../../../platform/validate.ts';
import { readSession } from '../../pairing/operations/team-write.ts';
import type { Team } from '../../pairing/teams.ts';
import { availabilityIn } from '../availability.ts';
import { captureSnapshots } from '../capture/snapshots.ts';
import { loadJournal } from '../files.ts';
import { journalSchema, withoutTextOf, type JournalRecord } from '../formats/records.ts';
import { codeFolder, WORKER_LOCK, journalPath } from '../places.ts';
import { dropRequests, pendingRequests, type SnapshotRequest } from '../requests.ts';
import { hasWorker } from '../worker.ts';
import type { CodeJournal } from '../formats/journal.ts';
import { isWithheld } from '../version.ts';
import type { Withheld } from '../withheld.ts';
import {
  appendRecords,
  checkRoomFor,
  failureRecord,
  journalSize,
  roomForText,
  journalText,
} from './store.ts';

/**
 * Wipes what was kept of the files that these records withhold for the first time. Lines are overwritten in
 * place and keep their length, because writers append without a lock.
 */
function forgetWithheld(team: Team, journal: CodeJournal, records: readonly JournalRecord[]): void {
  const secrets = new Map<string, Withheld>();
  for (const { path, now } of records.flatMap((record) => (record.type === 'snapshot' ? record.files : []))) {
    const known = journal.latest.get(path);
    if (known && now && isWithheld(now) && !isWithheld(known.after)) secrets.set(path, now.omitted);
  }
  if (secrets.size === 0) return;
  const fd = openSync(confined(team.root, journalPath(team.team)), 'r+');
  try {
    const bytes = readFileSync(fd);
    for (
      let start = 0, end = bytes.indexOf('\n');
      end !== -1;
      start = end + 1, end = bytes.indexOf('\n', start)
    ) {
      const record = parseJson(bytes.toString('utf8', start, end), journalSchema).value;
      if (!record || !('files' in record) || !record.files.some(({ path }) => secrets.has(path))) continue;
      const lineOf = (givesReason: boolean): Buffer =>
        Buffer.from(journalText([withoutTextOf(secrets, record, givesReason)]).trimEnd());
      const line = [lineOf(true), lineOf(false)].find(({ length }) => length <= end - start);
      if (line) {
        writeSync(
          fd,
          Buffer.concat([line, Buffer.alloc(end - start - line.length, ' ')]),
          0,
          end - start,
          start,
        );
      }
    }
  } finally {
    closeSync(fd);
  }
}

/** The snapshots for these requests, or a record of why there are none, unless the journal says that already. */
async function recordsFor(
  team: Team,
  requests: readonly SnapshotRequest[],
  size: number,
): Promise<JournalRecord[]> {
  const journal = attempt(() => loadJournal(team));
  if (!journal || availabilityIn(team.root) !== 'on') return [];
  try {
    const session = readSession(team);
    const records = await captureSnapshots({
      root: team.root,
      session,
      journal,
      requests,
      room: roomForText(size),
    });
    checkRoomFor(records, size);
    forgetWithheld(team, journal, records);
    return records;
  } catch (error) {
    const failure = failureRecord(error);
    return failure.text === journal.problem ? [] : [failure];
  }
}

/** Serves the requests that are waiting. They stay when their snapshots cannot be written, or another writer gets in first. */
async function takeRound(team: Team): Promise<void> {
  const size = journalSize(team);
  const requests = pendingRequests(team);
  const records = await recordsFor(team, requests, size);
  // A team that was deleted meanwhile must not come back.
  if (journalSize(team) !== size || !exists(team.root, codeFolder(team.team))) return;
  const added = appendRecords(team, records);
  if (journalSize(team) === size + added) dropRequests(team, requests);
}

/** Returns once the snapshots that had been asked for are stored, whoever else is at it. */
export async function takeSnapshots(team: Team): Promise<void> {
  const names = new Set(pendingRequests(team).map(({ name }) => name));
  while (pendingRequests(team).some(({ name }) => names.has(name))) await takeRound(team);
}

/** Serves requests until none is left. Its lock only saves others the trouble; the journal does not depend on it. */
export async function workOnRequests(team: Team): Promise<void> {
  const lock = join(confined(team.root, codeFolder(team.team)), WORKER_LOCK);
  while (pendingRequests(team).length > 0) {
    if (!hasWorker(team)) release(lock);
    tryLock(lock);
    try {
      await takeSnapshots(team);
    } finally {
      if (holderOf(lock)?.owner === processName()) release(lock);
    }
  }
}
