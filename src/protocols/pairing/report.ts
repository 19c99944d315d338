import { isPresent } from '../../platform/lists.ts';
import { LIMITS } from '../../platform/limits.ts';
import { memo } from '../../platform/memo.ts';
import { fileOf, filesOf, type Warning } from '../../files/reading/files.ts';
import { excerpt } from '../../platform/words.ts';
import { agentName, isTeammate, sameAgent } from '../names.ts';
import type { Hold } from '../holds/hold.ts';
import { bystander, type Member, type Report, type Heartbeat } from '../report.ts';
import { agentTeamOf } from '../teams/roster.ts';
import { FILES } from './files.ts';
import { recentEdits } from './formats/edits.ts';
import type { SessionEvent } from './formats/events.ts';
import { isOffPhase, isWorking } from './rules/declared.ts';
import { dueFrom } from './rules/due.ts';
import { pairingNeeds } from './rules/needs.ts';
import { lastReviewOf } from './rules/run.ts';
import { MODES, type Session } from './session.ts';
import { pairingHistories } from './timeline.ts';

function members(session: Session): Member[] {
  const isClosed = session.isClosed || session.saysItIsFinished;
  const seated = session.teammates.map((agent): Member => {
    const { name, role, phase, task } = agent;
    return {
      name,
      role,
      phase,
      task,
      due: dueFrom(session, agent),
      isOff: isClosed || isOffPhase(phase),
      isExpected: true,
    };
  });
  const listed = session.mode === 'team' ? (agentTeamOf(session.files)?.members ?? []) : [];
  const review = lastReviewOf(session);
  const others = new Set([
    ...listed.map(({ name }) => name),
    ...(review ? [review.reviewer] : []),
    ...recentEdits(session.editLog).map(({ agent }) => agent),
  ]);
  const unseated = [...others].filter((name) => isTeammate(name) && !session.teammate(name));
  const other = (name: string): Member =>
    name === review?.reviewer
      ? { ...bystander(name, isClosed || review.isOver), role: 'reviewer' }
      : bystander(name, isClosed);
  return [...seated, ...unseated.map(other)];
}

const QUIET_EVENTS: Record<string, string> = {
  cursor_ack: 'cursor',
  review: 'review',
  writeset: 'write set',
  task_claim_retry: 'claim',
  handoff: 'handoff',
  snapshot: 'snapshot',
};

function heartbeatIn({ name, agent, by, at }: SessionEvent): Heartbeat | null {
  const what = Object.hasOwn(QUIET_EVENTS, name) ? QUIET_EVENTS[name] : undefined;
  return what && agent !== null && sameAgent(by, agent) && at !== null ? { agent, at, what } : null;
}

const eventHeartbeats = memo((events: readonly SessionEvent[]) => events.map(heartbeatIn).filter(isPresent));

function fileHeartbeats(session: Session): Heartbeat[] {
  // These repeat what an event may have said, so they add nothing to a sparkline.
  const states = session.teammates.flatMap(({ name, declared }) =>
    declared?.ownUpdateAt ? [{ agent: name, at: declared.ownUpdateAt, what: 'state', times: 0 }] : [],
  );
  const cursors = filesOf(session.files, FILES.reviewCursors).map(({ key, at }) => ({
    agent: agentName(key),
    at,
    what: 'review',
    times: 0,
  }));
  return [...states, ...cursors];
}

export function writeSetHolds(session: Session): Hold[] {
  if (session.isClosed) return [];
  return session.teammates
    .filter((agent) => agent.role === 'driver' && (agent.phase === null || isWorking(agent)))
    .flatMap(({ name, writeSet, seatedAt, declared, task }) => {
      const since = seatedAt ?? declared?.updatedAt ?? null;
      return writeSet.map((scope): Hold => ({
        scope,
        agent: name,
        source: 'write_set',
        origin: `${session.team} ${task ?? ''}`,
        since,
        expiresAt: null,
        task,
      }));
    });
}

function warnings(session: Session): Warning[] {
  const mode = fileOf(session.files, FILES.mode);
  const written = mode?.doc?.trim().toLowerCase() ?? '';
  const isUnknownMode = mode !== undefined && written !== '' && !MODES.some((known) => known === written);
  const amounts = {
    tasks: session.tasks.length,
    advice: session.advice.length,
    agents: session.teammates.length,
  };
  const over = (['tasks', 'advice', 'agents'] as const).filter((what) => amounts[what] > LIMITS[what]);
  return [
    ...(isUnknownMode
      ? [
          {
            file: mode.path,
            line: 1,
            message: `"${excerpt(written, 30)}" is neither team nor subagent, and is read as subagent`,
          },
        ]
      : []),
    ...over.map((what) => ({
      file: session.folder,
      line: null,
      message: `is over the limit for ${what} (${amounts[what]} of ${LIMITS[what]}), and may be slow`,
    })),
  ];
}

export const pairingReport = memo((session: Session): Report => ({
  members: members(session),
  histories: pairingHistories(session),
  heartbeats: fileHeartbeats(session),
  needs: pairingNeeds(session),
  warnings: warnings(session),
}));

/** Apart from the rest, because this list is long and only grows. */
export function quietEventsReport(session: Session | null): Report {
  return { heartbeats: session ? eventHeartbeats(session.events) : [] };
}
