import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { confined } from '../../../files/confine.ts';
import { parseJson } from '../../../platform/validate.ts';
import type { Team } from '../../pairing/teams.ts';
import type { CodeJournal } from '../formats/journal.ts';
import { journalSchema, withoutTextOf, type JournalRecord } from '../formats/records.ts';
import { journalPath } from '../places.ts';
import { isWithheld } from '../version.ts';
import type { Withheld } from '../withheld.ts';
import { journalText } from './store.ts';

/**
 * Wipes what was kept of the files that these records withhold for the first time. Lines are overwritten in
 * place and keep their length, because writers append without a lock.
 */
export function forgetWithheld(team: Team, journal: CodeJournal, records: readonly JournalRecord[]): void {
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
      if (line)
        writeSync(
          fd,
          Buffer.concat([line, Buffer.alloc(end - start - line.length, ' ')]),
          0,
          end - start,
          start,
        );
    }
  } finally {
    closeSync(fd);
  }
}
