import { attempt } from '../../platform/errors.ts';
import { groupBy, unique } from '../../platform/lists.ts';
import { findSecrets, type Secret } from '../../platform/secrets.ts';
import { parseJson } from '../../platform/validate.ts';
import { UNSAVED_PATH } from '../../protocols/code/files.ts';
import { journalSchema, withoutTextOf, type JournalRecord } from '../../protocols/code/formats/records.ts';
import { journalText } from '../../protocols/code/operations/store.ts';
import { isWithheld } from '../../protocols/code/version.ts';
import { isNamedAsCredentials, type Withheld } from '../../protocols/code/withheld.ts';
import type { Recording, TimedChange } from '../recording.ts';
import { isJson, isSnapshots, withoutEditsAsked } from './redact.ts';
import { JSON_STRING, shownText } from './mask.ts';

// What an export takes out without being asked.

/** Each text that was ever written, once. What was appended in pieces is joined again. */
function textsIn({ changes, header }: Recording): Set<string> {
  const texts = new Set([header?.label ?? '']);
  for (const [path, own] of groupBy(changes, ({ path }) => path)) {
    const pieces = own.map((change) =>
      'text' in change ? `${change.op === 'append' ? '' : '\n'}${change.text}` : '',
    );
    const whole = pieces.join('');
    if (!isJson(path, whole.trimStart())) texts.add(whole);
    else {
      const literals = new Set(whole.match(JSON_STRING));
      for (const literal of literals) {
        texts.add(attempt(() => JSON.parse(literal.replace(/\s*:$/, '')) as string) ?? literal);
      }
    }
  }
  return texts;
}

const HAS_NO_SECRET = /^(\d{4}-\d\d-\d\dT[\d:.]+Z?|\w{0,16})$/;

export function secretsIn(recordings: readonly Recording[]): Secret[] {
  const texts = unique(recordings.flatMap((recording) => [...textsIn(recording)]));
  const found = texts
    .filter((text) => !HAS_NO_SECRET.test(text))
    .flatMap((text) => findSecrets(shownText(text)));
  return [...new Map(found.map((secret) => [secret.lead + secret.value, secret])).values()];
}

/** The journal's records that each change completes. */
function recordsByChange(changes: readonly TimedChange[]): Map<TimedChange, JournalRecord[]> {
  const records = new Map<TimedChange, JournalRecord[]>();
  const rests = new Map<string, string>();
  for (const change of changes) {
    if (!isSnapshots(change.path) || !('text' in change)) continue;
    const lines = ((change.op === 'append' ? (rests.get(change.path) ?? '') : '') + change.text).split('\n');
    rests.set(change.path, lines.pop() ?? '');
    records.set(
      change,
      lines.flatMap((line) => parseJson(line, journalSchema).value ?? []),
    );
  }
  return records;
}

/**
 * The files that any of these recordings came to withhold. One that was made earlier still has their text, and so
 * has whatever release 0195f16 kept.
 */
export function withheldIn(recordings: readonly Recording[]): Map<string, Withheld> {
  const files = new Map<string, Withheld>();
  for (const record of recordings.flatMap(({ changes }) => [...recordsByChange(changes).values()].flat())) {
    for (const { path, now } of record.type === 'snapshot' ? record.files : []) {
      if (now && isWithheld(now)) files.set(path, now.omitted);
      else if (isNamedAsCredentials(path)) files.set(path, 'credentials');
      else if (now) files.delete(path);
    }
  }
  return files;
}

/** The recording with only the names of these files, from its start. */
export function withoutFiles(recording: Recording, files: ReadonlyMap<string, Withheld>): Recording {
  if (files.size === 0) return recording;
  const records = recordsByChange(recording.changes);
  const changes = recording.changes.flatMap((change): TimedChange[] => {
    const own = records.get(change);
    if (!own || !('text' in change)) return change.path === UNSAVED_PATH ? [] : [change];
    return [{ ...change, text: journalText(own.map((record) => withoutTextOf(files, record))) }];
  });
  const names = [...files.keys()].map((path) => JSON.stringify(path).slice(1, -1));
  return recording.withChanges(
    withoutEditsAsked(changes, (presence) => names.some((name) => presence.includes(name))),
  );
}
