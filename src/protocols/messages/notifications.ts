import { agentKey, agentName, isTeammate, sameAgent } from '../names.ts';
import { payloadText } from '../pairing/formats/events.ts';
import { chatKey, isChatCopy } from '../pairing/formats/given.ts';
import type { Advice } from '../pairing/rules/advice.ts';
import { chatCursor } from '../pairing/rules/due.ts';
import { readiesOf } from '../pairing/rules/notes.ts';
import { flagsOf, reviewOf, reviewState, type CheckResult, type Review } from '../pairing/rules/review.ts';
import { isFinished, ROLES, type Role, type Task } from '../pairing/rules/tasks.ts';
import type { Session } from '../pairing/session.ts';
import { inRole, mustAnswer } from '../pairing/rules/addressees.ts';
import { isAcknowledgement } from './courtesy.ts';
import { SECOND } from '../../platform/time.ts';

// Who is told what. All of it is derived from the team's own files, so it does not matter who wrote them.

/**
 * The reason that there is to give an agent a turn. What is `quiet` waits for its next one, or until
 * nobody else is at work. `unseen code` is quiet unless the task has code that the agent has not seen.
 */
export const URGENCIES = ['lead', 'teammate', 'unseen code', 'checkpoints', 'quiet'] as const;
export type Urgency = (typeof URGENCIES)[number];

export interface Notification {
  /** What the record of given things knows it by. */
  readonly key: string;
  readonly task: string | null;
  readonly order: number;
  /** Our words, and then the agent's, which are shown as a quotation. */
  readonly heading: string;
  readonly quote: string;
  /** The file in the team's folder that has the quotation whole. */
  readonly file: string;
  readonly urgency: Urgency;
  /** What comes with it: the task's code that the agent has not seen, or the end of what the checks printed. */
  readonly brings?: 'code' | 'output';
  /** It still asks for something, however long ago it was written. */
  readonly isStanding?: boolean;
  /** An objection, and the end of a task, go before any message, such as the next assignment. */
  readonly comesFirst?: boolean;
}

export const adviceKey = (id: string): string => `advice ${id}`;

const chatFile = (task: Task): string => `tasks/${task.id}/back-forth.md`;

function wakesIf(condition: boolean, from: string | null = null): Urgency {
  if (!condition) return 'quiet';
  return from === null || isTeammate(from) ? 'teammate' : 'lead';
}

function ofAdvice(session: Session, advice: Advice, agent: string): Notification[] {
  const { type, id, task, author, text, status, resolution, isBlocking } = advice;
  const common = { task, file: 'ADVICE.md' };
  if (status === 'OPEN') {
    if (!mustAnswer(session, advice, agent)) return [];
    // A reviewer may have more to say, or approve all the same, so the driver hears once the review has ended.
    const canAct =
      session.teammate(agent)?.role === 'driver' &&
      reviewState(session, session.currentTask?.id ?? '') === null;
    const isFromLead = author !== null && !isTeammate(author);
    return [
      {
        ...common,
        key: adviceKey(id),
        order: advice.event?.order ?? advice.at ?? Infinity,
        heading: `${type} ${id}${author ? ` from ${author}` : ''}${isBlocking ? ', which blocks completion' : ''}${type === 'FYI' || isBlocking ? '' : ` (weigh it, and say so with: pair answer ${id} incorporated|noted|rejected "why")`}:`,
        quote: text,
        urgency: wakesIf(isBlocking || (type !== 'FYI' && (canAct || isFromLead)), author),
        isStanding: true,
        comesFirst: isBlocking,
      },
    ];
  }
  if (!sameAgent(author, agent) || sameAgent(resolution?.author, agent)) return [];
  // A fix comes back with the next submission. A refusal is the last word, unless its author objects again.
  const isRefused = type === 'OBJECTION' && status !== 'FIXED' && status !== 'INCORPORATED';
  return [
    {
      ...common,
      key: `answer ${id}`,
      order: resolution?.event?.order ?? resolution?.at ?? Infinity,
      heading: `Your ${type} ${id} was answered ${status}${resolution?.author ? ` by ${resolution.author}` : ''}${isRefused ? ' (if the reason does not hold, object again)' : ''}:`,
      quote: resolution?.text ?? '',
      urgency: wakesIf(isRefused),
    },
  ];
}

function ofChat(session: Session, task: Task, agent: string, role: Role | undefined): Notification[] {
  const cursor = chatCursor(session, agent, task.id);
  return session.chat(task.id).flatMap(({ from, kind, text, at, lastLine }, index): Notification[] => {
    if (sameAgent(from, agent) || lastLine <= cursor || isChatCopy(kind, isTeammate(from))) return [];
    const mentions = text.match(/@[\w:.+-]*\w/g)?.map((name) => agentKey(agentName(name))) ?? [];
    const isMentioned = mentions.includes(agentKey(agent));
    if (!isMentioned && role === undefined) return [];
    // An escalation is for the lead, whose decision wakes the pair.
    const asksSomething = !isAcknowledgement(kind, text) && !/^escalat/i.test(kind);
    return [
      {
        key: chatKey(task.id, index),
        task: task.id,
        // Its time is only to the second, and what it comments on comes first.
        order: (at ?? Infinity) + SECOND - 1,
        heading: `${from} wrote in ${task.id}'s chat (${kind}):`,
        quote: text,
        file: chatFile(task),
        urgency: wakesIf(asksSomething && (isMentioned || role !== 'advisor'), from),
      },
    ];
  });
}

function ofReadies(session: Session, task: Task, agent: string): Notification[] {
  const entries = session.logEntries.filter((entry) => entry.kind === 'ready' && entry.task === task.id);
  return readiesOf(session)
    .filter((ready) => ready.task === task.id && !sameAgent(ready.agent, agent))
    .map((ready) => {
      const own = entries.filter((entry) => sameAgent(entry.agent, ready.agent));
      return {
        key: `ready ${task.id} ${agentKey(ready.agent)} ${Math.max(1, own.length)}`,
        task: task.id,
        order: own.at(-1)?.event?.order ?? 0,
        heading: `${ready.agent} has published READY for ${task.id}:`,
        quote: ready.notes,
        file: `navigator-ready-${ready.agent}-${task.id}.md`,
        urgency: wakesIf(!isFinished(task.status) && reviewOf(session, task.id) === null),
      };
    });
}

function ofCheckpoints(session: Session, task: Task, agent: string, role: Role): Notification[] {
  const isUnderWay = !isFinished(task.status) && reviewState(session, task.id) === null;
  return session.logEntries
    .filter((entry) => entry.kind === 'checkpoint' && entry.task === task.id)
    .map((entry, index) => ({ ...entry, index }))
    .filter((entry) => entry.agent !== null && !sameAgent(entry.agent, agent))
    .map(({ agent: author, text, event, at, index }) => ({
      key: `checkpoint ${task.id} ${index}`,
      task: task.id,
      order: event?.order ?? at ?? Infinity,
      heading: `${author ?? ''} has logged a checkpoint on ${task.id}:`,
      quote: text,
      file: 'LOG.md',
      urgency: role === 'navigator' && isUnderWay && sameAgent(author, task.driver) ? 'checkpoints' : 'quiet',
      brings: role === 'driver' ? undefined : 'code',
    }));
}

function failureHeading(task: Task, { command, failure, failedBefore }: CheckResult): string {
  const before = failedBefore ? ` They were failing before ${task.id} began, too.` : '';
  return `The checks of ${task.id} have failed, so it is back with you: ${command} ${failure}.${before}`;
}

/** The driver hears of a failure. The others hear of a submission once its checks have passed. */
function ofReview(task: Task, { submission, submissions, checks }: Review, role: Role): Notification[] {
  if (isFinished(task.status) || checks?.state === 'running') return [];
  const key = `review ${task.id} ${submission.order} ${checks?.id ?? ''}`;
  const request = { key, task: task.id, order: Infinity, quote: '', urgency: 'teammate' } as const;
  if (checks?.state === 'failed') {
    const heading = failureHeading(task, checks);
    return role === 'driver' ? [{ ...request, heading, file: 'verify.log', brings: 'output' }] : [];
  }
  if (role === 'driver') return [];
  // A note whose checks failed was not passed on, and the next may tell only of the fix.
  const notes = submissions.map(({ agent, text, order }, index): Notification => ({
    key: `submission ${task.id} ${order}`,
    task: task.id,
    order,
    heading: `${agent} has submitted ${task.id}${index > 0 ? ' again' : ''}:`,
    quote: text,
    file: chatFile(task),
    urgency: 'quiet',
  }));
  const heading = checks
    ? `popcorn ran the checks on ${task.id} as submitted, and they passed: ${checks.command}`
    : `The team has no verification, so popcorn ran no checks on ${task.id}.`;
  return [...notes, { ...request, heading, file: 'verify.log', brings: 'code' }];
}

function ofEnding(session: Session, task: Task, agent: string, role: Role): Notification[] {
  const isDone = task.status === 'done';
  const endings = session.events.filter(
    (event) => event.task === task.id && event.name === (isDone ? 'task_complete' : 'task_abandon'),
  );
  const [ending] = endings;
  if (!isFinished(task.status) || !ending || endings.some(({ by }) => sameAgent(by, agent))) return [];
  const common = {
    key: `end ${task.id}`,
    task: task.id,
    order: ending.order,
    file: 'LOG.md',
    comesFirst: true,
  };
  const approval = isDone ? reviewOf(session, task.id)?.approval : null;
  if (approval) {
    const heading = `${approval.agent} has approved ${task.id}, which is done.`;
    return [{ ...common, heading, quote: approval.text, urgency: 'quiet' }];
  }
  if (!isDone) {
    const heading = `${task.id} was abandoned. Stop work on it.`;
    return [{ ...common, heading, quote: payloadText(ending, 'note'), urgency: 'quiet' }];
  }
  const heading = `${ending.by ?? ''} has completed ${task.id}.`;
  const told = { ...common, heading, quote: task.meta?.completion_note ?? '' };
  return [
    role === 'navigator'
      ? { ...told, urgency: 'unseen code', brings: 'code' }
      : { ...told, urgency: 'quiet' },
  ];
}

function ofTask(session: Session, task: Task, agent: string): Notification[] {
  const role = ROLES.find((each) => inRole(session, task.id, each).some((name) => sameAgent(name, agent)));
  const chat = ofChat(session, task, agent, role);
  if (role === undefined) return chat;
  const review = reviewOf(session, task.id);
  return [
    ...chat,
    ...(role === 'driver' ? ofReadies(session, task, agent) : []),
    ...ofCheckpoints(session, task, agent, role),
    ...(review ? ofReview(task, review, role) : []),
    ...ofEnding(session, task, agent, role),
  ];
}

/** So that the pair does not flag one thing twice. */
function ofFlags(session: Session, agent: string): Notification[] {
  if (!session.teammate(agent)?.task) return [];
  return flagsOf(session).flatMap(({ agent: author, task, text, at }, index): Notification[] => {
    const heading = `${author} has flagged this for the lead, and it asks nothing of you:`;
    const told = { key: `flag ${index}`, task, order: at ?? 0, heading, quote: text, file: 'events.jsonl' };
    return sameAgent(author, agent) ? [] : [{ ...told, urgency: 'quiet' }];
  });
}

/** All that the session holds for an agent, whether or not it has been given it, oldest first. */
export function notificationsFor(session: Session, agent: string): Notification[] {
  return [
    ...session.advice.flatMap((advice) => ofAdvice(session, advice, agent)),
    ...session.tasks.flatMap((task) => ofTask(session, task, agent)),
    ...ofFlags(session, agent),
  ].sort((a, b) => (a.order === b.order ? 0 : a.order - b.order));
}
