import { fileOf, filesOf } from '../../files/reading/files.ts';
import { memo } from '../../platform/memo.ts';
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

const logEntry = ({ kind, text, agent, task, at, isTimeOnFile, event }: DatedLogEntry): Entry =>
  entry({
    at,
    order: event?.order,
    kind,
    agent,
    task,
    text,
    isOwn: isTimeOnFile && isOwnDoing(event, agent),
    key: kind,
  });

const logHistory = memo(
  (log: readonly DatedLogEntry[], drives: readonly Drive[], unfinished: boolean): History => ({
    source: 'log',
    entries: inFileOrder(log.map(logEntry), drives),
    isUnfinished: unfinished,
  }),
);

/** The edit log's lines repeat, so the feed tells them apart by these values. */
const editEntry = memo(
  ({ at, agent, path, isEdit, softLock }: Edit, task: string | null, isOwn: boolean): Entry => {
    const text = softLock === null ? path : `${path} (soft lock: ${softLock})`;
    return entry({ at, order: at + 999, kind: isEdit ? 'edit' : 'read', agent, task, text, isOwn });
  },
);

export const editHistory = memo((log: EditLog, drives: readonly Drive[], isClosed: boolean): History => {
  // What closing has wiped stays on the timeline, but is no heartbeat: a fresh look at the files could not see it.
  const cleared = isClosed ? log.cleared.map((edit) => editEntry(edit, taskOfEdit(edit, drives), false)) : [];
  return {
    source: 'edits',
    entries: [...cleared, ...editsOf(log).map((edit) => editEntry(edit, taskOfEdit(edit, drives), true))],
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
