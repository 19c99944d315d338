import { fileOf, filesOf, type ReadFile } from '../../files/reading/files.ts';
import { memo } from '../../platform/memo.ts';
import type { BlocksDoc } from '../../files/reading/blocks.ts';
import { pairUp, groupBy } from '../../platform/lists.ts';
import { entry, type Entry, type History } from '../report.ts';
import { sameAgent } from '../names.ts';
import { FILES } from './files.ts';
import { editsOf, type Edit, type EditLog } from './formats/edits.ts';
import { eventsNamed, type SessionEvent } from './formats/events.ts';
import { eventHistory } from './event-history.ts';
import type { DatedLogEntry } from './rules/log-times.ts';
import { FLAG_HEADING } from './rules/review.ts';
import { taskOfEdit, type Drive } from './rules/rotation.ts';
import type { Session } from './session.ts';
import type { Advice, Dated } from './rules/advice.ts';
import { chatOf } from './formats/chat.ts';
import { boardTaskId } from './task-id.ts';

/** Whether the file ends in the middle of a line, or in a heading that has no text yet. */
function isUnfinished(doc: BlocksDoc | null | undefined): boolean {
  const last = doc?.open.at(-1);
  return (
    last !== undefined &&
    last.level > 2 &&
    (doc?.endsMidLine === true || last.body.every((line) => line === ''))
  );
}

/** Gives each entry that has no time the place of the one before it, or of its task's start if that is later. */
function inFileOrder(entries: readonly Entry[], drives: readonly Drive[]): Entry[] {
  const startOf = new Map(drives.toReversed().map(({ task, at }) => [task, at]));
  let order = 0;
  return entries.map((each) => {
    order = each.at === null ? Math.max(order, (startOf.get(each.task ?? '') ?? -999) + 999) : each.order;
    return each.at === null ? { ...each, order } : each;
  });
}

function isOwnDoing(event: SessionEvent | null | undefined, agent: string | null): boolean {
  return !event?.by || sameAgent(event.by, agent);
}

interface EntryOnLine {
  readonly line: number;
  readonly entry: Entry;
}

/** The raising of a piece of advice, or its resolution. */
function adviceEntry(advice: Advice, passage: Dated): EntryOnLine {
  const { id, type, task, status } = advice;
  const { at, author: agent, event, line } = passage;
  const isRaised = passage === advice;
  const kind = isRaised ? 'advice' : 'resolution';
  const label = isRaised ? type.toLowerCase() : 'resolved';
  const text = `${id} ${isRaised ? '' : `${status} `}${passage.text}`;
  const isOwn = passage.isTimeOnFile && isOwnDoing(event, agent);
  return {
    line,
    entry: entry({ at, order: event?.order, kind, label, agent, task, text, isOwn, key: kind, advice: id }),
  };
}

function entriesOf(advice: Advice): EntryOnLine[] {
  const { resolution } = advice;
  return [adviceEntry(advice, advice), ...(resolution ? [adviceEntry(advice, resolution)] : [])];
}

const adviceHistory = memo(
  (advice: readonly Advice[], drives: readonly Drive[], isUnfinished: boolean): History => {
    const entries = advice
      .flatMap(entriesOf)
      .sort((a, b) => a.line - b.line)
      .map((each) => each.entry);
    return { source: 'advice', entries: inFileOrder(entries, drives), isUnfinished };
  },
);

const NO_EVENTS: readonly SessionEvent[] = [];

function chatHistory({ path, key, doc }: ReadFile<BlocksDoc>, events: readonly SessionEvent[]): History {
  const task = boardTaskId(key);
  // A message's time is to the second. Its event places it among the others of that second.
  const entries = pairUp(
    doc ? chatOf(doc) : [],
    ({ from, at }) => `${from} ${at ?? 0}`,
    events,
    ({ agent, at }) => `${agent ?? ''} ${at ?? 0}`,
  ).map(([{ at, from, kind, text }, event]) =>
    entry({
      at,
      order: event?.order,
      kind: 'chat',
      label: kind,
      agent: from,
      task,
      text,
      isOwn: isOwnDoing(event, from),
    }),
  );
  return { source: path, entries: inFileOrder(entries, []), isUnfinished: isUnfinished(doc) };
}

const chatHistories = memo((chats: readonly ReadFile<BlocksDoc>[], events: readonly SessionEvent[]) => {
  const byTask = groupBy(events, ({ task }) => task);
  return chats.map((file) => chatHistory(file, byTask.get(boardTaskId(file.key)) ?? NO_EVENTS));
});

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

/** The log repeats flags, submissions and verdicts for readers of that file. Each has an entry of its own here. */
const logHistory = memo(
  (
    log: readonly DatedLogEntry[],
    events: readonly SessionEvent[],
    drives: readonly Drive[],
    isUnfinished: boolean,
  ): History => {
    const approvals = new Map(eventsNamed(events, 'approve').map((event) => [event.task, event]));
    const hasFlags = eventsNamed(events, 'flag').length > 0;
    const entries = log
      .filter(({ kind, text }) => !(hasFlags && kind === 'note' && text.startsWith(FLAG_HEADING)))
      .map((item) => {
        const approval = item.kind === 'complete' ? approvals.get(item.task) : undefined;
        const isVerdict = approval && sameAgent(approval.agent, item.event?.by);
        return logEntry(isVerdict ? { ...item, text: `done, approved by ${approval.agent ?? ''}` } : item);
      });
    return { source: 'log', entries: inFileOrder(entries, drives), isUnfinished };
  },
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
    logHistory(session.logEntries, events, drives, isUnfinished(fileOf(files, FILES.log)?.doc)),
    ...chatHistories(filesOf(files, FILES.chats), eventsNamed(events, 'chat')),
    adviceHistory(session.advice, drives, isUnfinished(fileOf(files, FILES.ledger)?.doc)),
    editHistory(session.editLog, drives, session.isClosed),
  ];
}
