import { isPresent } from '../../../platform/lists.ts';
import { fileOf, filesOf } from '../../../files/reading/files.ts';
import { count, listed, shellWord } from '../../../platform/words.ts';
import { agentName, isTeammate, sameAgent } from '../../names.ts';
import type { Due } from '../../report.ts';
import { FILES } from '../files.ts';
import { chatKey, isChatCopy } from '../formats/given.ts';
import { editsPast, type Edit } from '../formats/edits.ts';
import { eventsNamed } from '../formats/events.ts';
import type { Session } from '../session.ts';
import { blockingAdvice, openAdvice } from './advice.ts';
import { isOffPhase, isWaitingPhase, isWorking } from './declared.ts';
import { readyOf } from './notes.ts';
import type { Teammate } from './teammates.ts';
import { closingDue, type Rule } from './closing.ts';
import { reviewOf } from './review.ts';
import { turnOf } from './turn.ts';
import { requestFor } from './what-next.ts';

function cursorIn(text: string | null | undefined): number {
  return Number.parseInt(text ?? '', 10) || 0;
}

export function checkpointCursorName(session: Session): string {
  return session.mode === 'team' ? '.checkpoint-cursor' : '.checkpoint-cursor-subagent';
}

/** In subagent mode the reference script moves no cursor, and dates no checkpoint. This is the latest that its last can be. */
function lastUntrackedCheckpoint({ logEntries, files }: Session): number {
  const untracked = logEntries.findLast(({ kind, event }) => kind === 'checkpoint' && event === null);
  if (!untracked) return -Infinity;
  const next = logEntries.find(({ line, event }) => line > untracked.line && event !== null);
  return next?.at ?? fileOf(files, FILES.log)?.at ?? -Infinity;
}

/** The edits made since the last checkpoint. */
export function editsSinceCheckpoint(session: Session): Edit[] {
  const cursors = filesOf(session.files, FILES.checkpointCursor);
  const cursor = cursors.find(({ path }) => path.endsWith(checkpointCursorName(session))) ?? cursors[0];
  const edits = editsPast(session.editLog, cursorIn(cursor?.doc));
  if (session.mode === 'team' || edits.length === 0) return edits;
  const untracked = lastUntrackedCheckpoint(session);
  return edits.filter(({ at }) => at > untracked);
}

/** How many of the others' messages lie past the cursor, and have not been given to the agent. */
function unreadChat(session: Session, { name, task }: Teammate, cursor: number): number {
  const given = session.fileFor(FILES.given, name)?.doc?.value;
  const keys = new Set(given?.keys);
  return session.chat(task).filter(({ from, kind, lastLine }, index) => {
    if (lastLine <= cursor || sameAgent(from, name) || keys.has(chatKey(task ?? '', index))) return false;
    // One that is given nothing reads a submission, or a decision, in the chat.
    return given
      ? !isChatCopy(kind, isTeammate(from))
      : isTeammate(from) || !['assign', 'nudge'].includes(kind);
  }).length;
}

export function chatCursor(session: Session, agent: string, task: string | null): number {
  const cursors = Object.entries(session.task(task)?.meta?.cursors ?? {});
  return cursors.findLast(([name]) => sameAgent(agentName(name), agent))?.[1] ?? 0;
}

/** An advisor has one cursor file, and a review of one task's chat says nothing about the next. */
function reviewCursor(session: Session, { name, task, seatedAt }: Teammate): number {
  const file = session.fileFor(FILES.reviewCursors, name);
  const cursor = cursorIn(file?.doc);
  if (!file || session.mode === 'team') return cursor;
  const review = eventsNamed(session.events, 'review').findLast(({ agent }) => sameAgent(agent, name));
  if (review?.payload.line === cursor) return review.task === task ? cursor : 0;
  const isForEarlierTask =
    file.at < (seatedAt ?? 0) || cursor > (session.chatFile(task)?.doc?.lines ?? 0) + 1;
  return isForEarlierTask ? 0 : cursor;
}

const WORK: readonly Rule[] = [
  (session, agent) =>
    agent.role === 'navigator' &&
    agent.task !== null &&
    isWorking(agent) &&
    readyOf(session, agent) === null &&
    reviewOf(session, agent.task) === null && {
      code: 'ready_due',
      summary: `READY for ${agent.task} not published`,
      request: `Publish READY for ${agent.task}, which its driver waits for: pair ready "the risks, in brief"`,
    },
  (session, { name, role }) => {
    const turn = role === 'navigator' ? turnOf(session) : null;
    return (
      turn?.kind === 'verdict' &&
      sameAgent(turn.agent, name) && {
        code: 'verdict_due',
        summary: `verdict on ${turn.task.id} due`,
        request: requestFor(session, turn),
      }
    );
  },
  (session, agent, as) => {
    if (agent.role !== 'navigator' || agent.task === null || !isWaitingPhase(agent.phase)) return false;
    const cursor = chatCursor(session, agent.name, agent.task);
    const unread = unreadChat(session, agent, cursor);
    return (
      unread > 0 && {
        code: 'chat_unread',
        summary: `${unread} unread in ${agent.task} chat`,
        request: `Read ${count(unread, 'new message')}: ${session.command} chat-read ${shellWord(agent.task)} ${cursor}. Then: ${session.command} cursor-ack ${as} ${shellWord(agent.task)} LINE`,
      }
    );
  },
  (session, { name, role }) => {
    const edits =
      role === 'driver'
        ? editsSinceCheckpoint(session).filter(({ agent }) => sameAgent(agent, name)).length
        : 0;
    return (
      edits > 0 && {
        code: 'checkpoint_due',
        summary: `${count(edits, 'edit')} without a checkpoint`,
        request: `Your navigator has not heard of your last ${count(edits, 'edit')}. If the task is done: pair submit "what you did". If not: pair log "where it stands"`,
      }
    );
  },
  (session, agent, as) => {
    if (agent.role !== 'advisor') return false;
    const cursor = reviewCursor(session, agent);
    const behind =
      session.mode === 'team'
        ? editsPast(session.editLog, cursor).length
        : unreadChat(session, agent, cursor);
    const what = count(behind, session.mode === 'team' ? 'edit' : 'message');
    return (
      behind > 0 && {
        code: 'review_due',
        summary: `${what} to review`,
        request: `Review the ${what} since your last look, then run: ${session.command} review ${as}`,
      }
    );
  },
  (session, { role }) => {
    const open = role === 'driver' ? openAdvice(session.advice) : [];
    const blocking = blockingAdvice(open);
    const ids = listed((blocking.length > 0 ? blocking : open).slice(0, 5).map(({ id }) => id));
    return (
      open.length > 0 && {
        code: 'open_advice',
        summary: count(open.length, 'open advice item'),
        request: `Answer ${ids}${blocking.length > 0 ? ', which blocks completion' : ''}: pair answer ID fixed|rejected|incorporated|noted "why"`,
      }
    );
  },
];

/** Everything that is due from an agent, most pressing first. */
export function dueFrom(session: Session, agent: Teammate): Due[] {
  const { declared } = agent;
  if (session.isClosed || declared === null || (declared.role === null && declared.phase === null)) return [];
  const isAtWork = !isOffPhase(agent.phase) && session.retrosRequestedAt === null;
  const work = (isAtWork ? WORK : []).map((rule) => rule(session, agent, shellWord(agent.name)));
  return [...closingDue(session, agent), ...work.filter(isPresent)];
}
