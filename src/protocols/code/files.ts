import * as z from 'zod/mini';
import { fileOf, type Files } from '../../files/reading/files.ts';
import { fileKind, type FileKind } from '../../files/reading/kind.ts';
import { loadFiles, type Place } from '../../files/reading/load.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';
import { Refusal } from '../../platform/errors.ts';
import { memo } from '../../platform/memo.ts';
import { AVAILABILITIES, availabilityIn } from './availability.ts';
import { emptyJournal, journalFormat, withRecords, type CodeJournal } from './formats/journal.ts';
import { journalSchema, type JournalRecord } from './formats/records.ts';
import { JOURNAL_NAME } from './places.ts';

const CODE_JOURNAL = fileKind(`{team}/${JOURNAL_NAME}`, journalFormat);

const AVAILABILITY_PATH = '@code';
export const AVAILABILITY = fileKind(AVAILABILITY_PATH, jsonFormat(z.enum(AVAILABILITIES)));

/** What has changed since the last snapshot, as read by something that only watches and so may not store it. */
export const UNSAVED_PATH = '@code-unsaved';
const UNSAVED = fileKind(
  UNSAVED_PATH,
  jsonFormat(z.object({ team: z.nullable(z.string()), records: z.array(journalSchema) })),
);

export const NOTHING_UNSAVED = JSON.stringify({ team: null, records: [] });

export const CODE_KINDS: readonly FileKind[] = [CODE_JOURNAL, AVAILABILITY, UNSAVED];

export function surveyCode(root: string): Record<string, string> {
  return { [AVAILABILITY_PATH]: JSON.stringify(availabilityIn(root)) };
}

const NO_RECORDS: readonly JournalRecord[] = [];

const joined = memo((saved: CodeJournal | undefined, unsaved: readonly JournalRecord[]) =>
  withRecords(saved ?? emptyJournal(), unsaved),
);

export function savedJournalOf(files: Files): CodeJournal {
  return fileOf(files, CODE_JOURNAL)?.doc?.journal ?? emptyJournal();
}

/** Once a newer snapshot is stored, the unsaved ones no longer follow the last, and drop out. */
export function journalOf(files: Files): CodeJournal {
  const unsaved = fileOf(files, UNSAVED)?.doc?.value;
  return joined(
    fileOf(files, CODE_JOURNAL)?.doc?.journal,
    unsaved?.team === files.team ? unsaved.records : NO_RECORDS,
  );
}

export function loadJournal(place: Place): CodeJournal {
  const file = fileOf(loadFiles(place, [CODE_JOURNAL]), CODE_JOURNAL);
  if (file?.fault) throw new Refusal(`Cannot read ${file.path}: ${file.fault}.`);
  return file?.doc?.journal ?? emptyJournal();
}
