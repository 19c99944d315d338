import { canBeWoken } from '../protocols/messages/waking.ts';
import { sameAgent } from '../protocols/names.ts';
import { answerersOf } from '../protocols/pairing/rules/addressees.ts';
import { reviewOf } from '../protocols/pairing/rules/review.ts';
import { turnOf } from '../protocols/pairing/rules/turn.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Need } from '../protocols/report.ts';
import { MINUTE, SECOND } from '../platform/time.ts';
import type { Agent } from './agents.ts';
import type { Facts } from './facts.ts';

// What an agent is dealing with, or is about to, does not need the lead.

/** Who will settle it without being asked by the lead. Null where nobody will. */
function settlerOf({ kind, subject, remedy }: Need, session: Session): string | null {
  switch (kind) {
    case 'objection': {
      const advice = session.advice.find(({ id }) => id === subject);
      return (advice && answerersOf(session, advice)[0]) ?? null;
    }
    case 'verification': {
      // The pair hears of checks on a submission, and of no other run.
      const task = session.currentTask;
      return task && reviewOf(session, task.id)?.checks ? (turnOf(session)?.agent ?? task.driver) : null;
    }
    case 'unreviewed':
      return session.task(subject)?.navigator ?? null;
    case 'before_ready':
    case 'retro_due':
      return remedy.action === 'nudge' ? remedy.agent : null;
    default:
      return null;
  }
}

/** Nothing wakes an agent without hooks, so it counts only once it has stirred. */
function willAct({ name, state, liveness, lastHeartbeat }: Agent, need: Need, { files }: Facts): boolean {
  switch (state) {
    case null:
      return liveness === 'active' && (lastHeartbeat?.at ?? 0) > (need.since ?? Infinity) + SECOND;
    case 'resting':
      return liveness !== 'idle' && canBeWoken(files, name);
    case 'working':
      return liveness !== 'idle' && liveness !== 'stale';
    // Its prompt, or a start that fails, is a need of its own.
    case 'asking':
    case 'not_started':
      return true;
    default:
      return false;
  }
}

/** Those of `attention` that only the lead can settle. */
export function forLead(
  attention: readonly Need[],
  agents: readonly Agent[],
  facts: Facts,
  now: number,
): readonly Need[] {
  const { session, thresholds } = facts;
  const standsStill = attention.some(({ kind, subject }) => kind === 'standstill' && subject !== 'auto');
  if (session === null || standsStill) return attention;
  return attention.filter((need) => {
    // A navigator is shown a finished task's code once. What it has not read soon after, it never will.
    const isMissed = need.kind === 'unreviewed' && now - (need.since ?? 0) > thresholds.idleMinutes * MINUTE;
    const name = isMissed ? null : settlerOf(need, session);
    const agent = agents.find((each) => sameAgent(each.name, name));
    const isStuck = attention.some(({ kind, subject }) => kind === 'unwakeable' && sameAgent(subject, name));
    return !agent || isStuck || !willAct(agent, need, facts);
  });
}
