import { readBytes } from '../../../files/read.ts';
import { fileOf, filesOf, type Files } from '../../../files/reading/files.ts';
import { recordsOf } from '../../../files/reading/records.ts';
import { decodeWhole, encodingOf, lineBreaks } from '../../../platform/encoding.ts';
import { attempt } from '../../../platform/errors.ts';
import { itemsOf } from '../../../platform/growing-list.ts';
import { teamFolder } from '../../../platform/project.ts';
import type { Problem } from '../../../platform/validate.ts';
import { INBOXES, messagesIn } from '../../messages/messages.ts';
import { FILES } from '../files.ts';
import type { SessionEvent } from '../formats/events.ts';
import type { Session } from '../session.ts';
import type { Team } from '../teams.ts';
import {
  checksumOf,
  LOGS,
  NOTHING_PAST,
  stampOfFolders,
  TASK_FILES,
  type AbridgedFolders,
  type AbridgedLog,
  type Abridgement,
  type Gap,
} from './abridgement.ts';
import { pastMessages, pastOf, type Stretch } from './past.ts';

/** The logs' bytes at one moment. */
export interface Sources {
  readonly at: number;
  readonly bytes: Record<keyof typeof LOGS, Buffer>;
}

export function readSources({ root, team }: Team): Sources {
  const at = Date.now();
  const read = (name: keyof typeof LOGS): Buffer =>
    attempt(() => readBytes(root, `${teamFolder(team)}/${LOGS[name]}`)) ?? Buffer.alloc(0);
  return { at, bytes: { log: read('log'), ledger: read('ledger'), events: read('events') } };
}

/** Stretches that `bytes` does not hold to their end are left alone. */
function abridgedLog(bytes: Buffer, stretches: readonly Stretch[]): AbridgedLog {
  // A lone carriage return starts a line that has no number of its own.
  if (encodingOf(bytes) !== 'utf-8' || /\r(?!\n)/.test(bytes.toString('latin1'))) return NOTHING_PAST.log;
  const lineStarts = [0, ...[...lineBreaks(bytes, 'utf-8')].map((at) => at + 1)];
  const gaps: Gap[] = [];
  stretches.forEach(({ line, isPast }, index) => {
    const next = stretches[index + 1]?.line ?? Infinity;
    const start = lineStarts[line - 1];
    const end = lineStarts[next - 1];
    if (!isPast || start === undefined || end === undefined) return;
    const last = gaps.at(-1);
    if (last?.end === start) Object.assign(last, { end, lines: last.lines + next - line });
    else gaps.push({ start, end, lines: next - line });
  });
  return { gaps, checksum: checksumOf(bytes, gaps), entries: 0 };
}

/** Each line that is neither blank nor faulty holds the next record. `arePast` tells of each record. */
function recordStretches(
  bytes: Buffer,
  problems: readonly Problem[],
  arePast: readonly boolean[],
): Stretch[] {
  const faulty = new Set(problems.map(({ line }) => line));
  const next = arePast.values();
  return decodeWhole(bytes)
    .split('\n')
    .map((text, index) => {
      const line = index + 1;
      return { line, isPast: text.trim() !== '' && !faulty.has(line) && next.next().value === true };
    });
}

function abridgedEvents(session: Session, bytes: Buffer, past: ReadonlySet<SessionEvent>): AbridgedLog {
  const doc = fileOf(session.files, FILES.events)?.doc;
  const arePast = session.events.map((event) => past.has(event));
  return abridgedLog(bytes, recordStretches(bytes, doc ? itemsOf(doc.problems) : [], arePast));
}

/** An inbox is only ever appended to, so it still starts with what was read. */
function abridgedInboxes({ root }: Team, files: Files, subjects: readonly string[]): Abridgement['inboxes'] {
  const byPath: Record<string, AbridgedLog> = {};
  for (const { path, doc } of filesOf(files, INBOXES)) {
    const bytes = doc && attempt(() => readBytes(root, path));
    if (!bytes) continue;
    const past = pastMessages(messagesIn(doc), subjects);
    const arePast = recordsOf(doc).map(({ id }) => past.has(id));
    const log = abridgedLog(bytes, recordStretches(bytes, itemsOf(doc.problems), arePast));
    if (log.gaps.length > 0) byPath[path] = log;
  }
  return { byPath, entries: 0 };
}

/** File times are this much behind the clock at most. */
const CLOCK_TICK = 20;

/**
 * The abridgement of a whole session that was read after `sources` was. Null when a file that it
 * would leave out has changed since then, and so may not be what the session says.
 */
export function abridgementOf(
  team: Team,
  session: Session,
  sources: Sources,
  subjects: readonly string[],
): Abridgement | null {
  const past = pastOf(session, subjects);
  const now = readSources(team);
  const logs = {
    log: abridgedLog(sources.bytes.log, past.log),
    ledger: abridgedLog(sources.bytes.ledger, past.ledger),
    events: abridgedEvents(session, sources.bytes.events, past.events),
  };
  const hasOnlyGrown = (name: keyof typeof LOGS): boolean =>
    now.bytes[name].subarray(0, sources.bytes[name].length).equals(sources.bytes[name]);
  const folders = (name: keyof typeof TASK_FILES): AbridgedFolders | null => {
    const { stamp, changedAt } = stampOfFolders(team, past[name], TASK_FILES[name]);
    const isFresh = changedAt > sources.at - CLOCK_TICK && changedAt <= Date.now();
    return isFresh ? null : { folders: past[name].join('\n'), stamp, entries: 0 };
  };
  const metas = folders('metas');
  const chats = folders('chats');
  if (!metas || !chats || !(['log', 'ledger', 'events'] as const).every(hasOnlyGrown)) return null;
  // A log that has no gaps is read whole, with all the advice and the tasks that it names.
  const isWhole = (name: 'log' | 'ledger'): boolean =>
    logs[name].gaps.length === 0 && past[name].some(({ isPast }) => isPast);
  if (isWhole('log') || isWhole('ledger')) return NOTHING_PAST;
  return {
    tasks: [...past.tasks].join('\n'),
    advice: [...past.advice].join('\n'),
    ...logs,
    metas,
    chats,
    inboxes: abridgedInboxes(team, session.files, subjects),
  };
}
