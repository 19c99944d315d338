import { LEAD, sameAgent } from '../protocols/names.ts';
import type { NeedKind } from '../protocols/report.ts';
import type { Agent } from './agents.ts';
import type { Board } from './board.ts';
import { isUnattended, lastReviewOf } from '../protocols/pairing/rules/run.ts';
import { turnOf } from '../protocols/pairing/rules/turn.ts';

const STOPS_EVERYBODY: readonly NeedKind[] = ['standstill', 'escalation', 'unwakeable'];

function needsHuman({ liveness }: Agent): boolean {
  return liveness === 'prompting' || liveness === 'failed' || liveness === 'exited';
}

/** Of the agents at work on the team, the one on whom the rest wait. */
function nextToAct({ session, agents }: Board): Agent | undefined {
  const team = agents.filter(({ isExpected, isOff, due }) => isExpected && (!isOff || due.length > 0));
  const task = session?.currentTask;
  const driver = team.find(({ name }) => task?.status === 'in_progress' && sameAgent(name, task.driver));
  if (!driver) return team.find(({ due }) => due.length > 0);
  const turn = session && turnOf(session);
  const holder = team.find(({ name }) => sameAgent(name, turn?.agent));
  if (holder && turn?.kind !== 'drive') return holder;
  if (driver.liveness !== 'waiting') return driver;
  return (
    team.find(({ liveness }) => liveness === 'active') ?? team.find(({ due }) => due.length > 0) ?? driver
  );
}

/** Who must act for the work to go on: an agent's name, or `LEAD`. Null when no work is open. */
export function whoseTurn(board: Board): string | null {
  const { session, needs } = board;
  if (session === null || session.isClosed) return null;
  if (session.pausedAt !== null || needs.some(({ kind }) => STOPS_EVERYBODY.includes(kind))) return LEAD;
  const review = lastReviewOf(session);
  const reviewer = board.agents.find(({ name }) => review?.isOver === false && name === review.reviewer);
  const next = reviewer ?? nextToAct(board);
  // A run sees to its agents' breakdowns, and to the ending.
  if (isUnattended(session) && next?.liveness !== 'prompting') return next?.name ?? null;
  if (next) return needsHuman(next) ? LEAD : next.name;
  return session.tasks.length > 0 ? LEAD : null;
}
