import { basename } from 'node:path';
import { namesIn, readWhole, withFile } from '../../../files/read.ts';
import { blocksOf, blocksOfParts, type BlocksDoc, type Part } from '../../../files/reading/blocks.ts';
import { withFencesMarked } from '../../../files/reading/fences.ts';
import {
  fileOf,
  filesByPath,
  filesOf,
  type Files,
  type FilesByPath,
  type ReadFile,
} from '../../../files/reading/files.ts';
import type { FileKind } from '../../../files/reading/kind.ts';
import { loadFiles, modifiedAt, type LoadOptions } from '../../../files/reading/load.ts';
import type { RecordsDoc } from '../../../files/reading/records.ts';
import { checkIsText, countLineBreaks, decodeWhole } from '../../../platform/encoding.ts';
import { attempt } from '../../../platform/errors.ts';
import { LIMITS } from '../../../platform/limits.ts';
import { teamFolder } from '../../../platform/project.ts';
import { INBOX_FOLDER, INBOXES } from '../../messages/messages.ts';
import { FILES, PAST_COUNTS } from '../files.ts';
import { payloadText } from '../formats/events.ts';
import { blockingAdvice } from '../rules/advice.ts';
import { isFinished } from '../rules/tasks.ts';
import { Session } from '../session.ts';
import { boardTaskId } from '../task-id.ts';
import type { Team } from '../teams.ts';
import {
  checksumOf,
  LOGS,
  mentionKey,
  mentionsIn,
  namesOn,
  NOTHING_PAST,
  readAbridgement,
  stampOfFolders,
  TASK_FILES,
  type AbridgedFolders,
  type AbridgedLog,
  type Abridgement,
} from './abridgement.ts';

/** What lies between the gaps. Throws when the gaps no longer hold what they did. */
function partsOf(bytes: Buffer, { gaps, checksum }: AbridgedLog): Part[] {
  const isAtLineStart = (offset: number): boolean => offset === 0 || bytes[offset - 1] === 0x0a;
  if (checksumOf(bytes, gaps) !== checksum || !gaps.every(({ start }) => isAtLineStart(start))) {
    throw new Error('its past has changed');
  }
  let from = 0;
  let linesBefore = 0;
  return [...gaps, { start: bytes.length, end: bytes.length, lines: 0 }].map(({ start, end, lines }) => {
    const kept = bytes.subarray(from, start);
    const part = { text: checkIsText(decodeWhole(kept)), linesBefore };
    from = end;
    linesBefore += countLineBreaks(kept, 'utf-8') + lines;
    if (linesBefore > LIMITS.fileLines) throw new Error('it has too many lines');
    return part;
  });
}

function recordsOfParts<Value>(
  { format }: FileKind<RecordsDoc<Value>>,
  parts: readonly Part[],
): RecordsDoc<Value> {
  const append = (doc: RecordsDoc<Value> | null, text: string): RecordsDoc<Value> =>
    format.read(doc, { op: 'append', path: '', at: 0, text });
  return parts.reduce(
    (doc, { text, linesBefore }) => append({ ...doc, lines: linesBefore }, text),
    append(null, ''),
  );
}

function markdownOfParts(parts: readonly Part[]): BlocksDoc {
  const doc = blocksOfParts(parts);
  const afterGaps = new Set(parts.slice(1).map(({ linesBefore }) => linesBefore + 1));
  if (withFencesMarked(blocksOf(doc)).some(({ line, isFenced }) => isFenced && afterGaps.has(line))) {
    throw new Error('a code fence reaches across its past');
  }
  return doc;
}

function loadParts<Doc>(
  root: string,
  path: string,
  log: AbridgedLog,
  read: (parts: readonly Part[]) => Doc,
): ReadFile<Doc> {
  const file = withFile(root, path, (open) => {
    const doc = read(partsOf(readWhole(open), log));
    return { path, key: basename(path, '.jsonl'), at: modifiedAt(open), doc, fault: null };
  });
  if (file === null) throw new Error('it is gone');
  return file;
}

function loadLog({ root, team }: Team, name: keyof typeof LOGS, log: AbridgedLog): FilesByPath<unknown> {
  const path = `${teamFolder(team)}/${LOGS[name]}`;
  const read = (parts: readonly Part[]): unknown =>
    name === 'events' ? recordsOfParts(FILES.events, parts) : markdownOfParts(parts);
  return new Map([[path, loadParts(root, path, log, read)]]);
}

function loadInboxes(team: Team, { byPath }: Abridgement['inboxes']): FilesByPath<unknown> {
  const all = namesIn(team.root, INBOX_FOLDER).map((name) => `${INBOX_FOLDER}/${name}`);
  const whole = loadFiles(team, [INBOXES], { paths: all.filter((path) => !byPath[path]) });
  const inboxes = new Map(filesByPath(whole, INBOXES));
  for (const path of all) {
    const log = byPath[path];
    if (log) {
      inboxes.set(
        path,
        loadParts(team.root, path, log, (parts) => recordsOfParts(INBOXES, parts)),
      );
    }
  }
  return inboxes;
}

function loadTaskFiles(
  team: Team,
  name: keyof typeof TASK_FILES,
  past: AbridgedFolders,
): FilesByPath<unknown> {
  const pastFolders = namesOn(past.folders);
  if (stampOfFolders(team, pastFolders, TASK_FILES[name]).stamp !== past.stamp) {
    throw new Error('a past task has changed');
  }
  const tasks = `${teamFolder(team.team)}/tasks`;
  const isPast = new Set(pastFolders);
  const folders = namesIn(team.root, tasks).filter((folder) => !isPast.has(folder));
  const paths = folders.map((folder) => `${tasks}/${folder}/${TASK_FILES[name]}`);
  const kind: FileKind = FILES[name];
  return filesByPath(loadFiles(team, [kind], { paths }), kind);
}

function loadAround(team: Team, kinds: readonly FileKind[], past: Abridgement, options?: LoadOptions): Files {
  const abridged = new Map<FileKind, FilesByPath<unknown>>();
  for (const name of ['log', 'ledger', 'events'] as const) {
    if (!kinds.includes(FILES[name]) || past[name].gaps.length === 0) continue;
    abridged.set(FILES[name], loadLog(team, name, past[name]));
  }
  for (const name of ['metas', 'chats'] as const) {
    if (kinds.includes(FILES[name])) abridged.set(FILES[name], loadTaskFiles(team, name, past[name]));
  }
  if (kinds.includes(INBOXES)) abridged.set(INBOXES, loadInboxes(team, past.inboxes));
  const counts = { tasks: namesOn(past.tasks).length, advice: namesOn(past.advice).length };
  abridged.set(PAST_COUNTS, new Map([['', { path: '', key: '', at: 0, doc: counts, fault: null }]]));
  const others = loadFiles(
    team,
    kinds.filter((kind) => !abridged.has(kind)),
    options,
  );
  return { kinds, team: team.team, byKind: new Map([...others.byKind, ...abridged]) };
}

const holds = (names: string, name: string | null): boolean =>
  name !== null && `\n${names}\n`.includes(`\n${name}\n`);

/** Whether what was read names a task or advice that was not. */
function refersToThePast(session: Session, past: Abridgement): boolean {
  const ledger = fileOf(session.files, FILES.ledger)?.doc;
  const newEvents = session.events.slice(past.events.entries);
  const tasks = [
    ...session.tasks.flatMap(({ id, status, after }) => (isFinished(status) ? id : [id, ...after])),
    ...session.log.milestones.map(({ task }) => task),
    ...blockingAdvice(session.advice).map(({ task }) => task),
    ...newEvents.map(({ task }) => task),
    session.driverLock?.task ?? null,
  ];
  const advice = [
    ...mentionsIn(
      (ledger ? blocksOf(ledger) : []).flatMap(({ heading, body }) => [heading, ...body]).join('\n\n'),
    ),
    ...newEvents.map((event) => mentionKey(payloadText(event, 'id'))),
  ];
  const pastTasks = new Set<string | null>(namesOn(past.tasks));
  const pastAdvice = new Set(namesOn(past.advice));
  return tasks.some((task) => pastTasks.has(task)) || advice.some((id) => pastAdvice.has(id));
}

/** The files without their past. Null when the abridgement no longer fits them. */
export function loadAbridged(
  team: Team,
  kinds: readonly FileKind[],
  past: Abridgement,
  options?: LoadOptions,
): Files | null {
  const files = attempt(() => loadAround(team, kinds, past, options));
  return files && !refersToThePast(new Session(files, team.team), past) ? files : null;
}

/** How many entries were read of each kind. */
export function entriesIn(files: Files): Record<keyof typeof ENTRY_COSTS, number> {
  const blocks = (kind: typeof FILES.log): number => fileOf(files, kind)?.doc?.closed.length ?? 0;
  return {
    log: blocks(FILES.log),
    ledger: blocks(FILES.ledger),
    events: fileOf(files, FILES.events)?.doc?.records.length ?? 0,
    metas: filesOf(files, FILES.metas).length,
    chats: filesOf(files, FILES.chats).length,
    inboxes: filesOf(files, INBOXES).reduce((sum, { doc }) => sum + (doc?.records.length ?? 0), 0),
  };
}

/** Reading so many more entries costs a few milliseconds. A file costs as much as several. */
const MAX_NEW_ENTRIES = 400;
const ENTRY_COSTS = { log: 1, ledger: 1, events: 1, metas: 5, chats: 5, inboxes: 1 } as const;

function hasOutgrown(files: Files, past: Abridgement): boolean {
  const entries = entriesIn(files);
  const names = Object.keys(ENTRY_COSTS) as (keyof typeof ENTRY_COSTS)[];
  const added = names.map((name) => Math.max(0, entries[name] - past[name].entries) * ENTRY_COSTS[name]);
  return added.reduce((sum, each) => sum + each) > MAX_NEW_ENTRIES;
}

let outdated: Team | null = null;

/** The team for which this process has found that a new abridgement would save time, once. */
export function takeOutdated(): Team | null {
  const team = outdated;
  outdated = null;
  return team;
}

/**
 * Reads a team's files, without what is past where that is known. The result serves for what holds now:
 * seats, what blocks, what is due, and for the tasks and advice that `about` names as they were typed.
 */
export function loadPresent(
  team: Team,
  kinds: readonly FileKind[],
  about: readonly string[],
  options?: LoadOptions,
): Files {
  const past = readAbridgement(team);
  const isAboutThePast =
    past !== null &&
    about.some((id) => holds(past.tasks, boardTaskId(id)) || holds(past.advice, mentionKey(id)));
  if (isAboutThePast) return loadFiles(team, kinds, options);
  const abridged = past && loadAbridged(team, kinds, past, options);
  const files = abridged ?? loadFiles(team, kinds, options);
  if (hasOutgrown(files, abridged ? past : NOTHING_PAST)) outdated = team;
  return files;
}
