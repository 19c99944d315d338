import { groupBy, isPresent } from '../../platform/lists.ts';
import { memoEach, memoLast } from '../../platform/memo.ts';
import type { BlocksDoc } from '../../files/reading/blocks.ts';
import { fileOf, filesOf, type ReadFile } from '../../files/reading/files.ts';
import { SECOND } from '../../platform/time.ts';
import { sameAgent } from '../names.ts';
import { entry, type Entry, type History } from '../report.ts';
import { FILES } from './files.ts';
import { chatOf } from './formats/chat.ts';
import { editsOf, type Edit, type EditLog } from './formats/edits.ts';
import { payloadText, type SessionEvent } from './formats/events.ts';
import type { Advice, Dated } from './rules/advice.ts';
import type { DatedLogEntry } from './rules/log-times.ts';
import { taskOfEdit, type Drive } from './rules/rotation.ts';
import type { Session } from './session.ts';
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

/** The raising of a piece of advice, or its resolution. */
function adviceEntry(advice: Advice, passage: Dated): { line: number; entry: Entry } {
  const { id, type, task, status } = advice;
  const { at, author: agent, event, line } = passage;
  const isRaised = passage === advice;
  const kind = isRaised ? 'advice' : 'resolution';
  const label = isRaised ? type.toLowerCase() : 'resolved';
  const text = `${id} ${isRaised ? '' : `${status} `}${passage.text}`;
  const isOwn = isOwnDoing(event, agent);
  return {
    line,
    entry: entry({ at, order: event?.order, kind, label, agent, task, text, isOwn, key: kind, advice: id }),
  };
}

const adviceHistory = memoLast(
  (advice: readonly Advice[], drives: readonly Drive[], unfinished: boolean): History => {
    const entries = [
      ...advice.map((each) => adviceEntry(each, each)),
      ...advice.map((each) => each.resolution && adviceEntry(each, each.resolution)).filter(isPresent),
    ];
    const inOrder = entries.sort((a, b) => a.line - b.line).map((each) => each.entry);
    return { source: 'advice', entries: inFileOrder(inOrder, drives), isUnfinished: unfinished };
  },
);

const logHistory = memoLast(
  (log: readonly DatedLogEntry[], drives: readonly Drive[], unfinished: boolean): History => {
    const entries = log.map(({ kind, text, agent, task, at, event }) =>
      entry({ at, order: event?.order, kind, agent, task, text, isOwn: isOwnDoing(event, agent), key: kind }),
    );
    return { source: 'log', entries: inFileOrder(entries, drives), isUnfinished: unfinished };
  },
);

/** Events that no other file tells, as a kind and a sentence. */
function describe(event: SessionEvent): readonly [string, string] | null {
  const field = (name: string): string => payloadText(event, name);
  const task = event.task ?? 'the task';
  const by = event.by !== null && !sameAgent(event.by, event.agent) ? ` (by ${event.by})` : '';
  switch (event.name) {
    case 'task_init':
      return ['task', `${task} created${field('title') && `: ${field('title')}`}`];
    case 'task_claim':
      return [
        'claim',
        `${field('role')} of ${task}${by}${event.payload.override_rotation === true ? ', overriding rotation' : ''}`,
      ];
    case 'task_release':
      return ['release', `left ${task}${by}`];
    case 'task_correct':
      return ['task', `${task} corrected: ${field('driver')} drove, ${field('navigator')} navigated`];
    case 'state':
      return ['state', `${field('phase')}${field('next_action') && `: ${field('next_action')}`}${by}`];
    case 'retro_request':
      return ['retro', 'retros requested'];
    case 'retro':
      return ['retro', 'handed in a retro'];
    case 'compaction':
      return ['compaction', field('stage') === 'done' ? 'context compacted' : 'compacting its context'];
    case 'gate_gave_way':
      return ['gate', `stopped with ${field('objections')} still open`];
    case 'goal':
      return ['task', `goal: ${field('goal')}`];
    case 'verification':
      return [
        'verify',
        `${field('command')} ${field('failure') ? `failed: it ${field('failure')}` : 'passed'}`,
      ];
    case 'settle':
      return [
        'gate',
        field('as') === 'files'
          ? 'set aside what could not be read'
          : `settled an unclear line as ${field('as')}`,
      ];
    case 'retired':
      return ['compaction', 'retired, for a fresh teammate to go on from its handoff'];
    case 'shutdown':
      return ['shutdown', 'shutdown requested'];
    case 'session_close':
      return ['close', event.payload.forced === true ? 'session closed by force' : 'session closed'];
    default:
      return null;
  }
}

const eventEntry = memoEach((event: SessionEvent): Entry | null => {
  const [kind, text] = describe(event) ?? [];
  const { at, order, task, agent, by } = event;
  return kind && text
    ? entry({
        at,
        order,
        kind,
        agent: agent ?? by,
        task,
        text,
        isOwn: agent === null || sameAgent(by, agent),
      })
    : null;
});

const eventHistory = memoEach((events: readonly SessionEvent[]): History => ({
  source: 'events',
  entries: events.map(eventEntry).filter(isPresent),
}));

const chatEvents = memoEach((events: readonly SessionEvent[]) =>
  groupBy(
    events.filter(({ name }) => name === 'chat'),
    ({ task }) => task,
  ),
);
const chatHistories = new WeakMap<BlocksDoc, { events: number; history: History }>();

function chatHistory({ path, key, doc }: ReadFile<BlocksDoc>, allEvents: readonly SessionEvent[]): History {
  const task = boardTaskId(key);
  const events = chatEvents(allEvents).get(task) ?? [];
  const known = doc && chatHistories.get(doc);
  if (known?.events === events.length) return known.history;
  // A message's time is to the second. Its event places it among the others of that second.
  const waiting = groupBy(events.toReversed(), ({ agent, at }) => `${agent ?? ''} ${(at ?? 0) / SECOND}`);
  const entries = (doc ? chatOf(doc) : []).map(({ at, from, kind, text }) => {
    const event = waiting.get(`${from} ${(at ?? 0) / SECOND}`)?.pop();
    return entry({
      at,
      order: event?.order,
      kind: 'chat',
      label: kind,
      agent: from,
      task,
      text,
      isOwn: isOwnDoing(event, from),
    });
  });
  const history = { source: path, entries: inFileOrder(entries, []), isUnfinished: isUnfinished(doc) };
  if (doc) chatHistories.set(doc, { events: events.length, history });
  return history;
}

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
  // What closing has wiped stays on the timeline, but is no sign of life: a fresh look at the files could not see it.
  const cleared = isClosed ? log.cleared.map((edit) => editEntry(edit, drives, false)) : [];
  return {
    source: 'edits',
    entries: [...cleared, ...editsOf(log).map((edit) => editEntry(edit, drives, true))],
  };
});

const allChats = memoLast((chats: readonly ReadFile<BlocksDoc>[], events: readonly SessionEvent[]) =>
  chats.map((file) => chatHistory(file, events)),
);

export function pairingHistories(session: Session): History[] {
  const { files, drives, events } = session;
  return [
    eventHistory(events),
    logHistory(session.logEntries, drives, isUnfinished(fileOf(files, FILES.log)?.doc)),
    ...allChats(filesOf(files, FILES.chats), events),
    adviceHistory(session.advice, drives, isUnfinished(fileOf(files, FILES.ledger)?.doc)),
    editHistory(session.editLog, drives, session.isClosed),
  ];
}
