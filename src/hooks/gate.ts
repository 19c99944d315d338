import * as z from 'zod/mini';
import { agentKey } from '../protocols/names.ts';
import { PAIRING_KINDS } from '../protocols/pairing/files.ts';
import { changeTeam, readSession } from '../protocols/pairing/operations/team-write.ts';
import { blockingAdvice, openAdvice, type Advice } from '../protocols/pairing/rules/advice.ts';
import { dueFrom } from '../protocols/pairing/rules/due.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { KB } from '../platform/limits.ts';
import { isoMillis, MINUTE, parseTime } from '../platform/time.ts';
import { excerpt } from '../platform/words.ts';
import type { Reply } from './event.ts';
import { Memory } from './memory.ts';

/** Fewer than the eight after which Claude Code gives up by itself, so that the lead is always told. */
export const MOST_BLOCKS = 6;
/** The same thing is asked for again only after this long, so no nudge can loop. */
const NUDGE_AGAIN_AFTER = 10 * MINUTE;

const blocks = new Memory('blocks', { team: z.string(), in_a_row: z.number() });
const nudges = new Memory('nudged', { about: z.string(), at: z.string() });

function quoted(advice: readonly Advice[]): string[] {
  const lines = advice
    .slice(0, 8)
    .map(
      ({ type, id, author, text }) =>
        `${type} ${id}${author ? ` by ${author}` : ''}: "${excerpt(text, 400)}"`,
    );
  return advice.length > 8 ? [...lines, `and ${advice.length - 8} more`] : lines;
}

function reminder(session: Session): string[] {
  const others = openAdvice(session.advice).filter(({ isBlocking }) => !isBlocking);
  return others.length > 0 ? ['Also open, and blocking nothing:', ...quoted(others)] : [];
}

async function objectionGate(
  team: Team,
  session: Session,
  agent: string,
  doing: string,
): Promise<Reply | null> {
  const open = blockingAdvice(session.advice);
  const remembered = blocks.read(team.root, agentKey(agent));
  const before = remembered?.team === team.team ? remembered.in_a_row : 0;
  const holds = open.length > 0 && before < MOST_BLOCKS;
  // Counted first: if the count cannot be kept, the hook fails, and so lets the agent go.
  if (holds || before > 0) {
    blocks.write(team.root, agentKey(agent), { team: team.team, in_a_row: holds ? before + 1 : 0 });
  }
  if (open.length === 0) return null;
  if (holds) {
    // A client treats words that a hook only relays as data, so the request comes first, in the hook's own voice.
    const request = `popcorn needs each open objection answered before you ${doing}. Fix it, or reject it with your reason, then run: ${session.command} resolve ID FIXED|REJECTED "why"`;
    return { block: [request, ...quoted(open), ...reminder(session)].join('\n') };
  }
  const objections = open.map(({ id }) => id).join(', ');
  await changeTeam(team, { reads: [] }, (write) => write.event('gate_gave_way', { agent, objections }));
  return {
    notice: `popcorn let ${agent} ${doing} after ${MOST_BLOCKS} blocks in a row. Still open: ${objections}.`,
  };
}

function idleNudge(team: Team, session: Session, agent: string, isStopping: boolean): Reply | null {
  const teammate = session.teammate(agent);
  // Advice that is no objection must never hold up a stop.
  const due =
    teammate && dueFrom(session, teammate).find(({ code }) => !(isStopping && code === 'open_advice'));
  if (!due) return null;
  const about = [team.team, teammate.task, due.code === 'open_advice' ? due.request : due.code].join(' ');
  const last = nudges.read(team.root, agentKey(agent));
  if (last?.about === about && Date.now() - (parseTime(last.at) ?? 0) < NUDGE_AGAIN_AFTER) return null;
  nudges.write(team.root, agentKey(agent), { about, at: isoMillis(Date.now()) });
  return { block: `popcorn needs one thing from you first. ${due.request}` };
}

/** Decides whether a teammate may complete a task, stop, or go idle. */
export async function atPause(
  team: Team,
  agent: string,
  pause: 'complete' | 'stop' | 'idle',
): Promise<Reply> {
  const session = readSession(team, PAIRING_KINDS, { tailBytes: 12 * KB, moveBookmarks: true });
  const gate =
    pause === 'idle'
      ? null
      : await objectionGate(team, session, agent, pause === 'stop' ? 'stop' : 'complete the task');
  const nudge = gate ?? (pause === 'complete' ? null : idleNudge(team, session, agent, pause === 'stop'));
  return (
    nudge ?? {
      notice:
        pause === 'idle'
          ? undefined
          : reminder(session).join('\n').replace('Also open', 'popcorn: still open'),
    }
  );
}
