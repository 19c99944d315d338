import { MINUTE, parseTime } from '../../../platform/time.ts';
import { sameAgent } from '../../names.ts';
import { PRESENCE } from '../../presence/presence.ts';
import { editsOf } from '../formats/edits.ts';
import type { Session } from '../session.ts';

// In Agent Teams a teammate that dies is replaced by a new one, which must be able to take its seat.

const GONE_AFTER = 15 * MINUTE;
/** A tool call or a prompt may be silent for long. */
const GONE_FROM_A_CALL_AFTER = 60 * MINUTE;

/** Whether a teammate has given no heartbeat for so long that its seat holds nobody up. Always false in subagent mode. */
export function isLongGone(session: Session, name: string, now: number): boolean {
  const agent = session.teammate(name);
  if (session.mode !== 'team' || !agent) return false;
  const presence = session.fileFor(PRESENCE, name)?.doc?.value;
  const heartbeats = [
    agent.declared?.updatedAt,
    agent.seatedAt,
    parseTime(presence?.at),
    session.events.findLast(({ by }) => sameAgent(by, name))?.at,
    editsOf(session.editLog).findLast((edit) => sameAgent(edit.agent, name))?.at,
  ].filter((at) => typeof at === 'number');
  const turn = presence?.turn;
  const isInCall = turn?.state === 'working' && turn.calls.length + turn.prompts.length > 0;
  return (
    heartbeats.length > 0 && now - Math.max(...heartbeats) > (isInCall ? GONE_FROM_A_CALL_AFTER : GONE_AFTER)
  );
}

/** The drivers of unfinished tasks, other than `replacement`, who are long gone. */
export function goneDrivers(
  session: Session,
  replacement: string,
  now: number,
): { name: string; task: string }[] {
  if (session.mode !== 'team') return [];
  return session.tasks.flatMap(({ id, status, driver }) =>
    status === 'in_progress' &&
    driver !== null &&
    !sameAgent(driver, replacement) &&
    isLongGone(session, driver, now)
      ? [{ name: driver, task: id }]
      : [],
  );
}
