import { join } from 'node:path';
import { confined } from '../../../files/confine.ts';
import { holderOf, release, tryLock } from '../../../files/lock.ts';
import { exists } from '../../../files/read.ts';
import { attempt } from '../../../platform/errors.ts';
import { processName } from '../../../platform/processes.ts';
import { readSession } from '../../pairing/operations/team-write.ts';
import type { Team } from '../../pairing/teams.ts';
import { availabilityIn } from '../availability.ts';
import { captureSnapshots } from '../capture/snapshots.ts';
import { loadJournal } from '../files.ts';
import type { JournalRecord } from '../formats/records.ts';
import { codeFolder, WORKER_LOCK } from '../places.ts';
import { dropRequests, pendingRequests, type SnapshotRequest } from '../requests.ts';
import { hasWorker } from '../worker.ts';
import { forgetWithheld } from './forget.ts';
import { appendRecords, checkRoomFor, failureRecord, journalSize, roomForText } from './store.ts';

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
