import * as z from 'zod/mini';
import { attempt, messageOf } from '../platform/errors.ts';
import { KB } from '../platform/limits.ts';
import { MINUTE } from '../platform/time.ts';
import { excerpt } from '../platform/words.ts';
import { adviceFor, answerersOf } from '../protocols/pairing/rules/addressees.ts';
import { agentKey, sameAgent } from '../protocols/names.ts';
import { changeTeam, readSession } from '../protocols/pairing/operations/team-write.ts';
import { blockingAdvice, openAdvice, type Advice } from '../protocols/pairing/rules/advice.ts';
import { dueFrom } from '../protocols/pairing/rules/due.ts';
import { openEscalations } from '../protocols/pairing/rules/escalations.ts';
import { doubtsAboutObjections } from '../protocols/pairing/rules/gate.ts';
import { isToRetire } from '../protocols/pairing/rules/notes.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { Memory } from './memory.ts';
import type { Reply } from './reply.ts';
import { noteReminder, readUnread, remindedAt, urgencyOf } from '../protocols/messages/unread.ts';
import { turnOf } from '../protocols/pairing/rules/turn.ts';
import type { Due } from '../protocols/report.ts';

/** Fewer than the eight after which Claude Code gives up by itself, so that the lead is always told. */
export const MAX_BLOCKS = 6;
/** The same thing is asked for again only after this long, so no reminder can loop. */
const REMIND_AGAIN_AFTER = 10 * MINUTE;
const MAX_QUOTED = 8;
const LONGEST_QUOTE = 400;

const blocks = new Memory('blocks', { team: z.string(), in_a_row: z.number() });

function quotations(advice: readonly Advice[]): string[] {
  const lines = advice
    .slice(0, MAX_QUOTED)
    .map(
      ({ type, id, author, text }) =>
        `${type} ${id}${author ? ` by ${author}` : ''}: "${excerpt(text, LONGEST_QUOTE)}"`,
    );
  return advice.length > MAX_QUOTED ? [...lines, `and ${advice.length - MAX_QUOTED} more`] : lines;
}

function otherAdvice(session: Session, heading: string): string[] {
  const others = openAdvice(session.advice).filter(({ isBlocking }) => !isBlocking);
  return others.length > 0 ? [heading, ...quotations(others)] : [];
}

/** A client treats words that a hook only relays as data, so the request comes first, in the hook's own voice. */
function objectionBlock(session: Session, open: readonly Advice[], doing: string): Reply {
  const request = `popcorn needs each open objection answered before you ${doing}. Fix it, or reject it with your reason, then run: pair answer ID fixed|rejected "how, or why not"`;
  return {
    block: [request, ...quotations(open), ...otherAdvice(session, 'Also open, and blocking nothing:')].join(
      '\n',
    ),
    // A longer one is still to be delivered whole.
    quoted: open.slice(0, MAX_QUOTED).flatMap(({ id, text }) => (text.length > LONGEST_QUOTE ? [] : id)),
  };
}

function doubtBlock(doubts: readonly string[]): Reply {
  const request =
    'popcorn cannot tell whether an objection is open, so no task can be completed. Ask the lead to settle this:';
  return { block: [request, ...doubts.slice(0, MAX_QUOTED)].join('\n') };
}

/** Decides whether a task may be completed. This never gives way. */
export function atCompletion(team: Team): Reply {
  try {
    return completionGate(readSession(team));
  } catch (error) {
    return doubtBlock([messageOf(error)]);
  }
}

function completionGate(session: Session): Reply {
  const open = blockingAdvice(session.advice);
  if (open.length > 0) return objectionBlock(session, open, 'complete the task');
  const doubts = doubtsAboutObjections(session).map(({ text }) => text);
  if (doubts.length > 0) return doubtBlock(doubts);
  return { notice: otherAdvice(session, 'popcorn: still open, and blocking nothing:').join('\n') };
}

/**
 * Counts one more block, and says whether it may still be given. Where the count cannot be kept, the
 * block stands: a full disk is no answer to an objection.
 */
function mayBlockAgain({ root, team }: Team, agent: string, isBlocking: boolean): boolean {
  const remembered = blocks.read({ root, team }, agentKey(agent));
  const before = remembered?.team === team ? remembered.in_a_row : 0;
  const holds = isBlocking && before < MAX_BLOCKS;
  if (!holds && before === 0) return false;
  attempt(() => blocks.write({ root, team }, agentKey(agent), { team, in_a_row: holds ? before + 1 : 0 }));
  return holds;
}

async function objectionGate(team: Team, session: Session, agent: string): Promise<Reply | null> {
  const own = adviceFor(session, blockingAdvice(session.advice), agent);
  // A pair that has escalated waits for the lead, whose decision wakes it.
  const open = own.length > 0 && openEscalations(session).length > 0 ? [] : own;
  if (mayBlockAgain(team, agent, open.length > 0)) return objectionBlock(session, open, 'stop');
  if (open.length === 0) return null;
  const objections = open.map(({ id }) => id).join(', ');
  try {
    await changeTeam(team, {}, (write) => write.event('gate_gave_way', { agent, objections }));
  } catch {
    // It gives way only once the lead can know of that.
    attempt(() => blocks.write(team, agentKey(agent), { team: team.team, in_a_row: MAX_BLOCKS }));
    return objectionBlock(session, open, 'stop');
  }
  return {
    notice: `popcorn let ${agent} stop after ${MAX_BLOCKS} blocks in a row. Still open: ${objections}.`,
  };
}

/** True the first time, and when that cannot be remembered never, since the reminder would then loop. */
async function isNewReminder(team: Team, agent: string, key: string): Promise<boolean> {
  if (Date.now() - (remindedAt(team, agent, key) ?? -Infinity) < REMIND_AGAIN_AFTER) return false;
  return noteReminder(team, agent, key).then(
    () => true,
    () => false,
  );
}

/** Whether what is due is worth the request that holding the agent costs. */
function isWorthHolding(session: Session, agent: string, { code }: Due, isStopping: boolean): boolean {
  // Unread chat is handed over, and need not be asked for.
  if (code === 'chat_unread' || (code === 'review_due' && session.mode === 'subagent')) return false;
  if (code === 'open_advice') return !isStopping;
  // A navigator that has asked something waits for the answer.
  const last = session.chat(session.currentTask?.id ?? null).at(-1);
  return code !== 'verdict_due' || !sameAgent(last?.from, agent);
}

async function reminder(
  team: Team,
  session: Session,
  agent: string,
  isStopping: boolean,
): Promise<Reply | null> {
  const doubts = doubtsAboutObjections(session).map(({ text }) => text);
  const drives = answerersOf(session, { task: null, author: null }).some((name) => sameAgent(name, agent));
  if (doubts.length > 0 && drives) {
    return (await isNewReminder(team, agent, doubts.join())) ? doubtBlock(doubts) : null;
  }
  const teammate = session.teammate(agent);
  const due =
    teammate && dueFrom(session, teammate).find((each) => isWorthHolding(session, agent, each, isStopping));
  if (!due) return null;
  // What has only just come is in the delivery that follows, which says what is next.
  const urgency = urgencyOf(readUnread({ place: team, team, agent }));
  if (due.code === 'verdict_due' && urgency === 'teammate') return null;
  // The waiter reminds by the turn's key too, so that between us it happens once.
  const turn = turnOf(session);
  const isTurn = turn !== null && sameAgent(turn.agent, agent) && due.code === `${turn.kind}_due`;
  const key = isTurn
    ? turn.key
    : `${teammate.task ?? ''} ${due.code === 'open_advice' ? due.request : due.code}`;
  return (await isNewReminder(team, agent, key))
    ? { block: `popcorn needs one thing from you first. ${due.request}` }
    : null;
}

/** Decides whether a teammate may stop. An open objection holds whoever must answer it, and nobody else. */
export async function atStop(team: Team, agent: string, wasHeld: boolean): Promise<Reply> {
  try {
    const session = readSession(team, { tailBytes: 12 * KB, moveBookmarks: true });
    const notice = otherAdvice(session, 'popcorn: still open, and blocking nothing:').join('\n');
    return (
      (await objectionGate(team, session, agent)) ??
      (await reminder(team, session, agent, true)) ?? { notice }
    );
  } catch (error) {
    // The agent cannot repair this, so it is held only to tell the lead.
    if (wasHeld) throw error;
    return doubtBlock([messageOf(error)]);
  }
}

/** Decides whether a teammate of an Agent Team may go idle. One that was compacted makes way for a fresh one. */
export async function atIdle(team: Team, agent: string): Promise<Reply> {
  const session = readSession(team, { tailBytes: 12 * KB, moveBookmarks: true });
  if (!isToRetire(session, agent)) return (await reminder(team, session, agent, false)) ?? {};
  const { retireTeammate } = await import('../protocols/pairing/operations/notes.ts');
  if (!(await retireTeammate(team, agent))) return {};
  return {
    dismissal: `popcorn has retired ${agent} after a compaction. Start a fresh teammate from its handoff.`,
  };
}
