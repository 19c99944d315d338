import { blocksOf, type Block } from '../../../files/reading/blocks.ts';
import { hasUnclosedFence, withFencesMarked } from '../../../files/reading/fences.ts';
import { fileOf, filesOf } from '../../../files/reading/files.ts';
import type { Run } from '../../../files/reading/sections.ts';
import { groupBy, isPresent } from '../../../platform/lists.ts';
import { awaitsAck, isQueued, type Message } from '../../messages/messages.ts';
import { agentKey } from '../../names.ts';
import { agentTeamOf } from '../../teams/roster.ts';
import { FILES } from '../files.ts';
import { isBoldLine, readCanonical } from '../formats/advice-lines.ts';
import { payloadText, type SessionEvent } from '../formats/events.ts';
import { ledgerRuns } from '../formats/ledger.ts';
import { blockingAdvice, type Advice } from '../rules/advice.ts';
import { declaredOf } from '../rules/declared.ts';
import { openEscalations } from '../rules/escalations.ts';
import { mayConfirm } from '../rules/lapses.ts';
import { listedByOwnId } from '../rules/platform-list.ts';
import { isFinished } from '../rules/tasks.ts';
import type { Session } from '../session.ts';
import { boardTaskId } from '../task-id.ts';
import { mentionKey, mentionsIn } from './abridgement.ts';

// What of a session no rule about the present looks at. When in doubt, a thing is kept.

export interface Past {
  readonly tasks: ReadonlySet<string>;
  /** By `mentionKey`. */
  readonly advice: ReadonlySet<string>;
  readonly events: ReadonlySet<SessionEvent>;
  /** The lines from which on LOG.md is past, or is not. */
  readonly log: readonly Stretch[];
  readonly ledger: readonly Stretch[];
  /** Folders of tasks. */
  readonly metas: readonly string[];
  readonly chats: readonly string[];
}

/** From its line up to the next stretch. */
export interface Stretch {
  readonly line: number;
  readonly isPast: boolean;
}

const RECENT = 3;
/** An answer is told to whoever raised the advice, who may have been away. */
const RECENT_ANSWERS = 10;

/** Events that a later one of the same name supersedes. */
const PASSING = ['chat', 'checkpoint', 'state', 'cursor_ack', 'review', 'writeset', 'task_claim_retry'];
const isAboutAdvice = ({ name }: SessionEvent): boolean => name === 'advice' || name === 'resolve';

function lastOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}

const whoDidWhat = ({ name, agent, by }: SessionEvent): string => `${name} ${agent ?? ''} ${by ?? ''}`;

/** The first, which dates the team, and each agent's last of each name, which are its signs of life. */
function landmarks({ events }: Session): SessionEvent[] {
  return [...events.slice(0, 1), ...lastOfEach(events, whoDidWhat)];
}

function presentTasks(session: Session): (string | null | undefined)[] {
  const { tasks, drives, files, log } = session;
  const unfinished = tasks.filter(({ status }) => status !== null && !isFinished(status));
  const isUnderWay = new Set<string | undefined>(unfinished.map(({ id }) => id));
  // Rotation looks at the turns around a task's own, and an edit belongs to the last turn before it.
  const turns = drives.filter(
    (_, turn) =>
      turn === 0 ||
      turn >= drives.length - RECENT ||
      isUnderWay.has(drives[turn - 1]?.task) ||
      isUnderWay.has(drives[turn + 1]?.task),
  );
  const declared = declaredOf(filesOf(files, FILES.states));
  const metas = filesOf(files, FILES.metas);
  return [
    ...unfinished.flatMap(({ id, after }) => [id, ...after]),
    ...tasks.filter(({ status }) => status === null).flatMap(({ id, after }) => [id, ...after]),
    ...turns.map(({ task }) => task),
    ...tasks.slice(-RECENT).map(({ id }) => id),
    tasks.findLast(({ meta }) => meta !== null)?.id,
    ...declared.map(({ task }) => task),
    session.driverLock?.task,
    ...listedByOwnId(agentTeamOf(files), metas, declared).keys(),
    ...blockingAdvice(session.advice).map(({ task }) => task),
    ...openEscalations(session).map(({ task }) => task),
    ...landmarks(session).flatMap((event) => (PASSING.includes(event.name) ? [] : event.task)),
    ...[...log.headers.slice(-RECENT), ...log.milestones.slice(-RECENT)].map(({ task }) => task),
    // A finished task that still holds a seat, or cannot be read, fails close-check.
    ...metas
      .filter(
        ({ doc }) =>
          !doc?.value ||
          !isFinished(doc.value.status) ||
          doc.value.driver ||
          doc.value.navigator ||
          doc.value.advisor,
      )
      .map(({ key }) => boardTaskId(key)),
  ];
}

/** Its text bears on no other entry, and no other's on it. */
function standsAlone({ isFenced, body }: Block): boolean {
  return !isFenced && !hasUnclosedFence(body);
}

/** The ID of an entry of the ledger that is exactly as `session` writes one. */
function plainEntryId([block, ...more]: Run, faultyLines: ReadonlySet<number | null>): string | null {
  const isFaulty =
    faultyLines.has(block.line) || block.body.some((_, index) => faultyLines.has(block.line + index + 1));
  const isPlain = more.length === 0 && standsAlone(block) && !isFaulty && !block.body.some(isBoldLine);
  const id = isPlain ? readCanonical(block.heading)?.id : undefined;
  return id === undefined ? null : mentionKey(id);
}

const mentionsOf = (run: Run): string[] =>
  mentionsIn(run.flatMap(({ heading, body }) => [heading, ...body]).join('\n\n'));

function presentAdvice(session: Session, pastTasks: ReadonlySet<string | null>): string[] {
  const { advice } = session;
  const ofPresentTasks = advice.filter(({ task }) => !pastTasks.has(task));
  const answered = advice.filter(({ resolution }) => resolution !== null);
  const byAnswer = answered.toSorted((a, b) => (a.resolution?.line ?? 0) - (b.resolution?.line ?? 0));
  const number = ({ id }: Advice): number => Number(/\d+$/.exec(id)?.[0]);
  return [
    ...advice.filter(({ status }) => status === 'OPEN'),
    // A completion confirms its task's objections.
    ...ofPresentTasks.filter(({ type }) => type === 'OBJECTION'),
    // The next free ID follows the highest.
    ...lastOfEach(
      ofPresentTasks.toSorted((a, b) => number(a) - number(b)),
      ({ id }) => id.replace(/\d+$/, '').toUpperCase(),
    ),
    ...lastOfEach(advice, ({ author }) => agentKey(author ?? '')),
    ...lastOfEach(byAnswer, ({ resolution }) => agentKey(resolution?.author ?? '')),
    ...byAnswer.slice(-RECENT_ANSWERS),
    // The first heading ends the reading of lines without one.
    ...advice.slice(0, 1),
    ...landmarks(session)
      .filter(isAboutAdvice)
      .map((event) => ({ id: payloadText(event, 'id') })),
  ].map(({ id }) => id);
}

function pastOfLedger(session: Session, present: readonly string[]): Pick<Past, 'advice' | 'ledger'> {
  const doc = fileOf(session.files, FILES.ledger)?.doc;
  const faultyLines = new Set(session.ledger.problems.map(({ line }) => line));
  const runs = (doc ? ledgerRuns(doc) : []).map((run, index, all) => ({
    run,
    // The last may still grow.
    id: index === all.length - 1 ? null : plainEntryId(run, faultyLines),
  }));
  const runsById = groupBy(runs, ({ id }) => id);
  // What is kept keeps all that it mentions. The loop also visits what it adds.
  const kept = new Set([null, ...present.map(mentionKey)]);
  for (const id of kept) {
    for (const mention of runsById.get(id)?.flatMap(({ run }) => mentionsOf(run)) ?? []) kept.add(mention);
  }
  return {
    advice: new Set([...runsById.keys()].filter(isPresent).filter((id) => !kept.has(id))),
    ledger: runs.map(({ run, id }) => ({ line: run[0].line, isPast: !kept.has(id) })),
  };
}

function pastEvents(
  session: Session,
  tasks: ReadonlySet<string | null>,
  advice: ReadonlySet<string>,
): Set<SessionEvent> {
  const ofPresentTasks = session.events.filter(({ task }) => !tasks.has(task));
  const perTask = (event: SessionEvent): string => `${whoDidWhat(event)} ${event.task ?? ''}`;
  const unconfirmed = new Set(
    ofPresentTasks
      .flatMap(({ payload }) => (Array.isArray(payload.unconfirmed) ? payload.unconfirmed.map(String) : []))
      .map(mentionKey),
  );
  const confirms = (event: SessionEvent): boolean =>
    mayConfirm(event) && mentionsIn(JSON.stringify(event.payload)).some((id) => unconfirmed.has(id));
  const kept = new Set([
    ...landmarks(session),
    // An agent without a claim has sat on a task since its first state there.
    ...lastOfEach(ofPresentTasks.toReversed(), perTask).filter(({ name }) => name === 'state'),
    ...session.events.filter(confirms),
    ...session.logEntries.slice(-RECENT).map(({ event }) => event),
  ]);
  const isPast = (event: SessionEvent): boolean =>
    isAboutAdvice(event)
      ? advice.has(mentionKey(payloadText(event, 'id')))
      : PASSING.includes(event.name) || tasks.has(event.task);
  return new Set(session.events.filter((event) => !kept.has(event) && isPast(event)));
}

function pastOfLog(
  session: Session,
  tasks: ReadonlySet<string | null>,
  events: ReadonlySet<SessionEvent>,
): Stretch[] {
  const { log, logEntries } = session;
  const entries = logEntries.map(({ kind, task, line, event }, index) => {
    const isPassing = kind === 'checkpoint' || kind === 'note';
    const isRecent = index >= logEntries.length - RECENT;
    return {
      line,
      isPast: !isRecent && (event === null || events.has(event)) && (isPassing || tasks.has(task)),
    };
  });
  const headers = log.headers.map(({ task, line }) => ({ line, isPast: tasks.has(task) }));
  const byLine = groupBy([...headers, ...entries], ({ line }) => line);
  const doc = fileOf(session.files, FILES.log)?.doc;
  const blocks = doc ? withFencesMarked(blocksOf(doc)) : [];

  const stretches: { line: number; isPast: boolean }[] = [];
  for (const block of blocks) {
    const starting = byLine.get(block.line);
    if (starting) stretches.push({ line: block.line, isPast: starting.every(({ isPast }) => isPast) });
    const current = stretches.at(-1);
    if (current && (!standsAlone(block) || block === blocks.at(-1))) current.isPast = false;
  }
  return stretches;
}

/** The chats of finished tasks, but for those with an escalation that stands, or an agent's last words. */
function pastChats(session: Session): string[] {
  const chats = filesOf(session.files, FILES.chats).map(({ key, fault }) => ({
    key,
    fault,
    task: boardTaskId(key),
  }));
  const messages = chats.flatMap(({ key }) =>
    session.chat(key).map(({ from, at }) => ({ key, from, at: at ?? 0 })),
  );
  const lastWords = lastOfEach(
    messages.sort((a, b) => a.at - b.at),
    ({ from }) => agentKey(from),
  );
  const kept = new Set([
    ...lastWords.map(({ key }) => boardTaskId(key)),
    ...openEscalations(session).map(({ task }) => task),
  ]);
  return chats
    .filter(
      ({ fault, task }) => fault === null && !kept.has(task) && isFinished(session.task(task)?.meta?.status),
    )
    .map(({ key }) => key);
}

/** The messages that were delivered, ask for nothing, and are not the last between their two agents. */
export function pastMessages(messages: readonly Message[], subjects: readonly string[]): Set<string> {
  const acknowledged = messages.filter(({ acknowledgedAt }) => acknowledgedAt !== null);
  const kept = new Set([
    ...subjects,
    ...lastOfEach(messages, ({ from, to, team, category }) => `${from} ${to} ${team ?? ''} ${category}`).map(
      ({ id }) => id,
    ),
    ...lastOfEach(
      acknowledged.sort((a, b) => (a.acknowledgedAt ?? 0) - (b.acknowledgedAt ?? 0)),
      ({ to }) => to,
    ).map(({ id }) => id),
  ]);
  const past = messages.filter(
    (message) => !isQueued(message) && !awaitsAck(message) && !kept.has(message.id),
  );
  return new Set(past.map(({ id }) => id));
}

/** `subjects` are the tasks and advice that something outside the session's own rules is about. */
export function pastOf(session: Session, subjects: readonly string[]): Past {
  const present = new Set([...presentTasks(session), ...subjects]);
  const tasks = new Set(session.tasks.map(({ id }) => id).filter((id) => !present.has(id)));
  const { advice, ledger } = pastOfLedger(session, [...presentAdvice(session, tasks), ...subjects]);
  const events = pastEvents(session, tasks, advice);
  return {
    tasks,
    advice,
    events,
    ledger,
    log: pastOfLog(session, tasks, events),
    metas: filesOf(session.files, FILES.metas)
      .map(({ key }) => key)
      .filter((key) => tasks.has(boardTaskId(key) ?? key)),
    chats: pastChats(session),
  };
}
