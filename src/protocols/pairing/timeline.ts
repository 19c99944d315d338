import { fileOf, filesOf } from '../../files/reading/files.ts';
import { memoLast } from '../../platform/memo.ts';
import { memoMapped } from '../../platform/memo-growing.ts';
import { entry, type Entry, type History } from '../report.ts';
import { FILES } from './files.ts';
import { editsOf, type Edit, type EditLog } from './formats/edits.ts';
import { eventsNamed } from './formats/events.ts';
import { adviceHistory } from './histories/advice.ts';
import { chatHistories } from './histories/chats.ts';
import { eventHistory } from './histories/events.ts';
import { inFileOrder, isOwnDoing, isUnfinished } from './histories/placing.ts';
import type { DatedLogEntry } from './rules/log-times.ts';
import { taskOfEdit, type Drive } from './rules/rotation.ts';
import type { Session } from './session.ts';

const logEntries = memoMapped(({ kind, text, agent, task, at, isTimeOnFile, event }: DatedLogEntry) =>
  entry({
    at,
    order: event?.order,
    kind,
    agent,
    task,
    text,
    isOwn: isTimeOnFile && isOwnDoing(event, agent),
    key: kind,
  }),
);

const logHistory = memoLast(
  (log: readonly DatedLogEntry[], drives: readonly Drive[], unfinished: boolean): History => ({
    source: 'log',
    entries: inFileOrder(drives)(logEntries(log)),
    isUnfinished: unfinished,
  }),
);

const editEntries = new WeakMap<Edit, Entry>();

function editEntry(edit: Edit, drives: readonly Drive[], isOwn: boolean): Entry {
  const { at, agent, path, isEdit, softLock } = edit;
  const known = editEntries.get(edit);
  const task = taskOfEdit(edit, drives);
  if (known?.isOwn === isOwn && known.task === task) return known;
  const text = softLock === null ? path : `${path} (soft lock: ${softLock})`;
  const made = entry({ at, order: at + 999, kind: isEdit ? 'edit' : 'read', agent, task, text, isOwn });
  editEntries.set(edit, made);
  return made;
}

export const editHistory = memoLast((log: EditLog, drives: readonly Drive[], isClosed: boolean): History => {
  // What closing has wiped stays on the timeline, but is no heartbeat: a fresh look at the files could not see it.
  const cleared = isClosed ? log.cleared.map((edit) => editEntry(edit, drives, false)) : [];
  return {
    source: 'edits',
    isWindow: true,
    entries: [...cleared, ...editsOf(log).map((edit) => editEntry(edit, drives, true))],
  };
});

export function pairingHistories(session: Session): History[] {
  const { files, drives, events } = session;
  return [
    eventHistory(events),
    logHistory(session.logEntries, drives, isUnfinished(fileOf(files, FILES.log)?.doc)),
    ...chatHistories(filesOf(files, FILES.chats), eventsNamed(events, 'chat')),
    adviceHistory(session.advice, drives, isUnfinished(fileOf(files, FILES.ledger)?.doc)),
    editHistory(session.editLog, drives, session.isClosed),
  ];
}
