import { readRange, withFile, type OpenFile } from '../../files/read.ts';
import { tailStart } from '../../files/tail.ts';
import { attempt } from '../../platform/errors.ts';
import { KB, MB } from '../../platform/limits.ts';
import { teamFolder } from '../../platform/project.ts';
import { eventsOf, type SessionEvent } from '../pairing/formats/events.ts';
import { FILES } from '../pairing/files.ts';
import type { Team } from '../pairing/teams.ts';

/** Whatever lies further back than this is history, and no longer news. */
const MAX_BYTES = MB;
const BYTES_AT_FIRST = 16 * KB;

function startOf(file: OpenFile, offset: number | null): number {
  const isLineStart = offset === 0 || (offset !== null && readRange(file.fd, offset - 1, offset)[0] === 0x0a);
  if (offset === null || !isLineStart) return tailStart(file, { bytes: BYTES_AT_FIRST });
  return file.stats.size - offset > MAX_BYTES ? tailStart(file, { bytes: MAX_BYTES }) : offset;
}

/** The team's events from a byte offset on, and where they end. With no offset, or one that no longer fits, the last few. */
export function eventsAfter(
  { root, team }: Team,
  offset: number | null,
): { events: readonly SessionEvent[]; end: number } {
  const path = `${teamFolder(team)}/events.jsonl`;
  const recent = attempt(() =>
    withFile(root, path, (file) => {
      if (file.stats.size === offset) return null;
      const start = startOf(file, offset);
      const bytes = readRange(file.fd, start, file.stats.size);
      const whole = bytes.subarray(0, bytes.lastIndexOf(0x0a) + 1);
      const doc = FILES.events.format.read(null, { op: 'write', path, at: 0, text: whole.toString() });
      return { events: eventsOf(doc), end: start + whole.length };
    }),
  );
  return recent ?? { events: [], end: offset ?? 0 };
}
