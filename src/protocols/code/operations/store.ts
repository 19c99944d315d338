import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { Batch } from '../../../files/batch.ts';
import { attempt, messageOf, Refusal } from '../../../platform/errors.ts';
import { MB } from '../../../platform/limits.ts';
import { clamp } from '../../../platform/lists.ts';
import { isoMillis } from '../../../platform/time.ts';
import { listTeams, type Team } from '../../pairing/teams.ts';
import type { JournalRecord, ProblemRecord } from '../formats/records.ts';
import { CODE_LIMITS } from '../limits.ts';
import { journalPath } from '../places.ts';

function journalStats({ root, team }: Team): { size: number; mtimeMs: number } {
  return attempt(() => lstatSync(join(root, journalPath(team)))) ?? { size: 0, mtimeMs: 0 };
}

export function journalSize(team: Team): number {
  return journalStats(team).size;
}

/** How much text the next snapshot may keep. */
export function roomForText(size: number): number {
  return clamp(CODE_LIMITS.teamTextBytes - size, 0, CODE_LIMITS.snapshotBytes);
}

function problemRecord(text: string): ProblemRecord {
  return { version: 1, type: 'problem', at: isoMillis(Date.now()), text };
}

export function failureRecord(error: unknown): ProblemRecord {
  return problemRecord(`No snapshot could be taken: ${messageOf(error).replace(/\.$/, '')}.`);
}

/** Empty lists are left out, since most snapshots have several. */
export function journalText(records: readonly JournalRecord[]): string {
  const shortened = (record: JournalRecord): unknown =>
    record.type === 'snapshot'
      ? Object.fromEntries(
          Object.entries(record).filter(([, value]) => !Array.isArray(value) || value.length > 0),
        )
      : record;
  return records.map((record) => `${JSON.stringify(shortened(record))}\n`).join('');
}

/** Empties the journals of the teams that were at work longest ago, until the store is under its cap. */
function makeRoom({ root, team }: Team): void {
  const journals = listTeams(root).map(({ name }) => ({ name, ...journalStats({ root, team: name }) }));
  // The team at work may grow by a megabyte before this is looked at again.
  let total = journals.reduce((sum, { size }) => sum + size, MB);
  const notice = problemRecord(
    `This team's code was removed, to keep the snapshots under ${CODE_LIMITS.storeBytes / MB} MB.`,
  );
  for (const { name, size } of journals.sort((a, b) => a.mtimeMs - b.mtimeMs)) {
    if (total <= CODE_LIMITS.storeBytes) return;
    if (name === team || size === 0) continue;
    new Batch(root).replace(journalPath(name), journalText([notice])).commit();
    total -= size;
  }
}

/** Refuses records that would take a journal of `size` bytes past its cap. */
export function checkRoomFor(records: readonly JournalRecord[], size: number): void {
  if (records.length > 0 && size + Buffer.byteLength(journalText(records)) > CODE_LIMITS.teamBytes) {
    throw new Refusal(`this team's snapshots have reached their limit of ${CODE_LIMITS.teamBytes / MB} MB`);
  }
}

/** Gives the number of bytes that were added. */
export function appendRecords(team: Team, records: readonly JournalRecord[]): number {
  if (records.length === 0) return 0;
  const text = journalText(records);
  const bytes = Buffer.byteLength(text);
  const size = journalSize(team);
  new Batch(team.root).append(journalPath(team.team), text).commit();
  if (size === 0 || Math.floor((size + bytes) / MB) > Math.floor(size / MB)) attempt(() => makeRoom(team));
  return bytes;
}

/** The lead has looked at a task's unseen lines, or at an answer that changed nothing, and lets it pass. */
export function acceptCode(team: Team, subject: string): void {
  appendRecords(team, [{ version: 1, type: 'accepted', at: isoMillis(Date.now()), subject }]);
}
