import { isPresent } from '../../platform/lists.ts';
import { count, shellWord } from '../../platform/words.ts';
import { agentKey, agentName, isTeammate, sameAgent } from '../names.ts';
import { payloadText, type SessionEvent } from '../pairing/formats/events.ts';
import type { Advice } from '../pairing/rules/advice.ts';
import type { Role } from '../pairing/rules/tasks.ts';
import type { Session } from '../pairing/session.ts';
import { inRole } from './addressees.ts';
import { isAcknowledgement } from './courtesy.ts';

// Who is told what. News is derived from the team's own files, so it does not matter who wrote them.

export interface News {
  readonly kind: 'advice' | 'answer' | 'ready' | 'chat' | 'checkpoints' | 'completion';
  /** The ID of the advice that it is about. */
  readonly advice?: string;
  /** Our words, before and after the agent's, which are shown as a quotation. */
  readonly heading: string;
  readonly quote: string;
  readonly request?: string;
  /** Whether it is worth a turn of its own. Other news waits for the next. */
  readonly wakes: boolean;
  readonly isFromLead: boolean;
}

/** The events that may be news. */
export const NEWS_EVENTS = ['ready', 'chat', 'checkpoint', 'resolve', 'task_complete', 'task_abandon'];

/** These lines of a chat are copies of messages, which have an inbox of their own. */
const COPIES = /^(assign$|decision:)/;

function hasRole(session: Session, task: string | null, role: Role, agent: string): boolean {
  return inRole(session, task, role).some((name) => sameAgent(name, agent));
}

export function adviceNews(session: Session, { type, id, author, text, isBlocking }: Advice): News {
  const outcomes = isBlocking ? 'FIXED|REJECTED' : 'INCORPORATED|NOTED|REJECTED';
  const need = isBlocking ? 'It blocks completion. Fix it, or reject it with your reason' : 'Weigh it';
  return {
    kind: 'advice',
    advice: id,
    heading: `${type} ${id}${author ? ` from ${author}` : ''}:`,
    quote: text,
    request:
      type === 'FYI' ? undefined : `${need}, then run: ${session.command} resolve ${id} ${outcomes} "why"`,
    wakes: type !== 'FYI',
    isFromLead: author !== null && !isTeammate(author),
  };
}

export function answerNews({ type, id, status, resolution }: Advice, by: string | null): News {
  return {
    kind: 'answer',
    advice: id,
    heading: `Your ${type} ${id} was answered ${status}${by ? ` by ${by}` : ''}:`,
    quote: resolution?.text ?? '',
    request:
      type === 'OBJECTION' ? 'Check the answer. If it does not hold, raise a new objection.' : undefined,
    wakes: type !== 'FYI',
    isFromLead: false,
  };
}

function readyNews(session: Session, event: SessionEvent, agent: string): News | false {
  return (
    hasRole(session, event.task, 'driver', agent) && {
      kind: 'ready',
      heading: `${event.agent ?? ''} has published READY for ${event.task ?? ''}:`,
      quote: payloadText(event, 'summary'),
      wakes: true,
      isFromLead: false,
    }
  );
}

function chatNews(session: Session, event: SessionEvent, agent: string): News | false {
  const { task, agent: from } = event;
  const kind = payloadText(event, 'kind');
  const text = payloadText(event, 'message');
  if (kind === 'nudge' || (!isTeammate(from) && COPIES.test(kind))) return false;
  const mentions = text.match(/@[\w:.+-]*\w/g)?.map((name) => agentKey(agentName(name))) ?? [];
  const isMentioned = mentions.includes(agentKey(agent));
  const isInPair = hasRole(session, task, 'driver', agent) || hasRole(session, task, 'navigator', agent);
  if (!isMentioned && !isInPair && !hasRole(session, task, 'advisor', agent)) return false;
  return {
    kind: 'chat',
    heading: `${from ?? ''} wrote in ${task ?? ''}'s chat (${kind}):`,
    quote: text,
    // An escalation is for the lead, whose decision wakes the pair.
    wakes: (isMentioned || isInPair) && !isAcknowledgement(kind, text) && !/^escalat/i.test(kind),
    isFromLead: !isTeammate(from),
  };
}

function endNews(session: Session, event: SessionEvent, agent: string): News | false {
  const { task, by } = event;
  const sat = (role: Role): boolean =>
    sameAgent(payloadText(event, role), agent) || hasRole(session, task, role, agent);
  const isInPair = sat('navigator') || sat('driver');
  if (!isInPair && !sat('advisor')) return false;
  const isDone = event.name === 'task_complete';
  return {
    kind: 'completion',
    heading: isDone
      ? `${by ?? ''} has completed ${task ?? ''}.`
      : `${task ?? ''} was abandoned. Stop work on it.`,
    quote: isDone ? (session.task(task)?.meta?.completion_note ?? '') : payloadText(event, 'note'),
    request:
      isDone && sat('navigator')
        ? `Read the code that you have not seen: ${session.command} diff ${shellWord(agent)} ${task ?? ''}`
        : undefined,
    wakes: isDone && isInPair,
    isFromLead: false,
  };
}

const MAX_CHECKPOINTS = 5;

function checkpointNews(session: Session, events: readonly SessionEvent[], agent: string): News | false {
  const seat = session.teammate(agent);
  if (!seat?.task || (seat.role !== 'navigator' && seat.role !== 'advisor')) return false;
  const checkpoints = events.filter(
    ({ name, task, agent: author }) =>
      name === 'checkpoint' && task === seat.task && hasRole(session, task, 'driver', author ?? ''),
  );
  const last = checkpoints.at(-1);
  if (!last) return false;
  return {
    kind: 'checkpoints',
    heading: `${last.agent ?? ''} has logged ${count(checkpoints.length, 'checkpoint')} on ${seat.task}:`,
    quote: checkpoints
      .slice(-MAX_CHECKPOINTS)
      .map((event) => payloadText(event, 'summary'))
      .join('\n'),
    request: `Read the code that you have not seen: ${session.command} diff ${shellWord(agent)}`,
    wakes: seat.role === 'navigator',
    isFromLead: false,
  };
}

const NEWS_OF: Record<string, typeof chatNews> = {
  ready: readyNews,
  chat: chatNews,
  task_complete: endNews,
  task_abandon: endNews,
};

/** What these events, which others caused, mean for one agent. Checkpoints are gathered into one item. */
export function newsInEvents(session: Session, events: readonly SessionEvent[], agent: string): News[] {
  const each = events.map((event) => NEWS_OF[event.name]?.(session, event, agent));
  return [...each, checkpointNews(session, events, agent)].filter(isPresent);
}
