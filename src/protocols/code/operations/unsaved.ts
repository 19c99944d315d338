import { virtualWrite } from '../../../files/reading/change.ts';
import { readChanges, type Files } from '../../../files/reading/files.ts';
import type { Place } from '../../../files/reading/load.ts';
import { sessionOf } from '../../pairing/session.ts';
import { availabilityIn } from '../availability.ts';
import { savedJournalOf, UNSAVED_PATH } from '../files.ts';
import type { JournalRecord } from '../formats/records.ts';
import { pendingRequests, type SnapshotRequest } from '../requests.ts';
import { failureRecord, roomForText } from './store.ts';

// Those who only watch write nothing. They work out the snapshots that are not stored yet, and keep them in memory.

/** Read these before the files: a worker may store their snapshots and drop them at any moment. */
export function requestsIn({ root, team }: Place): SnapshotRequest[] {
  return team === null ? [] : pendingRequests({ root, team });
}

/** The snapshots that were asked for, and one of whatever has changed since. */
export async function unsavedRecords(
  root: string,
  files: Files,
  requests: readonly SnapshotRequest[],
): Promise<JournalRecord[]> {
  const session = sessionOf(files);
  if (session === null || availabilityIn(root) !== 'on') return [];
  // The working tree of today says nothing about a team that has closed.
  if (session.isClosed && requests.length === 0) return [];
  const { captureSnapshots } = await import('../capture/snapshots.ts');
  const capture = { root, session, journal: savedJournalOf(files), requests, room: roomForText(0) };
  return captureSnapshots(capture).catch((error: unknown) => [failureRecord(error)]);
}

/** The same as the text of a virtual file. */
export async function unsavedText(
  root: string,
  files: Files,
  requests: readonly SnapshotRequest[],
): Promise<string> {
  return JSON.stringify({ team: files.team, records: await unsavedRecords(root, files, requests) });
}

/** Loads the files with the code as it is now. With `onlyIfDue`, git is asked only while a snapshot is under way. */
export async function loadWithCode(
  place: Place,
  load: () => Files,
  { onlyIfDue = false } = {},
): Promise<Files> {
  const requests = requestsIn(place);
  const files = load();
  if (onlyIfDue && requests.length === 0) return files;
  return readChanges(files, [virtualWrite(UNSAVED_PATH, await unsavedText(place.root, files, requests))]);
}
