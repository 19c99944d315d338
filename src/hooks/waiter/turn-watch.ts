import { currentState } from '../../clients/status.ts';
import { SECOND } from '../../platform/time.ts';
import { journalSize } from '../../protocols/code/operations/store.ts';
import type { Urgency } from '../../protocols/messages/notifications.ts';
import {
  readUnread,
  remindedAt,
  stampFor,
  urgencyOf,
  type Reader,
  type Unread,
} from '../../protocols/messages/unread.ts';
import { readWaking } from '../../protocols/messages/waking.ts';
import { sameAgent } from '../../protocols/names.ts';
import { readSession } from '../../protocols/pairing/operations/team-write.ts';
import { isWaitingPhase } from '../../protocols/pairing/rules/declared.ts';
import { ROLES } from '../../protocols/pairing/rules/tasks.ts';
import { turnOf, type Turn } from '../../protocols/pairing/rules/turn.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import type { Team } from '../../protocols/pairing/teams.ts';

// The turn is never lost. When everybody rests while a task is under way, whoever holds the turn is given what
// it has not read, or else is reminded, once. Then its partner is given what it has not read. Only then is the
// lead called.

/** Long enough for another waiter to have woken its agent. */
const ALL_AT_REST = SECOND;
/** Of an agent without hooks we know only what it has declared, and that it has written nothing for a while. */
const UNHOOKED_WITH_WORD = 5 * SECOND;
const UNHOOKED_WITHOUT = 60 * SECOND;

export type Reason =
  | { readonly urgency: Exclude<Urgency, 'quiet'> | 'last word' }
  | { readonly urgency: 'reminder'; readonly key: string };

interface View {
  readonly stamp: string;
  readonly unread: Unread;
  readonly session: Session | null;
  readonly turn: Turn | null;
}

/** Finds the reason, if there is one, to wake an agent that rests. */
export class TurnWatch {
  #view: View | null = null;
  #stillSince: number | null = null;

  /** Whether a reason may come in a moment, with no file changing. */
  get isNearlyDue(): boolean {
    return Date.now() - (this.#stillSince ?? -Infinity) < 2 * ALL_AT_REST;
  }

  #look(reader: Reader): View {
    const { team } = reader;
    const stamp = team && `${stampFor(team, reader.agent)} ${journalSize(team)}`;
    if (this.#view?.stamp === stamp && !this.#view.unread.hasMoreLater) return this.#view;
    if (this.#view?.stamp !== stamp) this.#stillSince = null;
    const unread = readUnread(reader);
    const session = team && (unread.session ?? readSession(team));
    this.#view = { stamp: stamp ?? '', unread, session, turn: session && turnOf(session) };
    return this.#view;
  }

  /** What the agent would be woken for if nobody else were at work. */
  #lastWord(team: Team, agent: string, { unread }: View, turn: Turn): Reason | null {
    const hasUnread = urgencyOf(unread) !== null;
    const isReminded = remindedAt(team, turn.agent, turn.key) !== null;
    if (!sameAgent(turn.agent, agent)) {
      const isSeated = ROLES.some((role) => role !== 'advisor' && sameAgent(turn.task[role], agent));
      const hasWord = unread.notifications.some(({ task, quote }) => task === turn.task.id && quote !== '');
      return isSeated && hasWord && isReminded ? { urgency: 'last word' } : null;
    }
    if (hasUnread) return { urgency: 'last word' };
    return isReminded ? null : { urgency: 'reminder', key: turn.key };
  }

  /** How long the others must have been still for us to be sure. Null while one of them is at work. */
  #stillnessNeeded(
    team: Team,
    agent: string,
    session: Session,
    { task }: Turn,
    isReminder: boolean,
  ): number | null {
    const others = ROLES.flatMap((role) => task[role] ?? []).filter((name) => !sameAgent(name, agent));
    const times = others.map((name) => {
      const state = currentState(team, name);
      if (state === null) {
        const waits = isWaitingPhase(session.teammate(name)?.phase ?? null) || sameAgent(name, task.advisor);
        if (!waits) return Infinity;
        return isReminder ? UNHOOKED_WITHOUT : UNHOOKED_WITH_WORD;
      }
      const isAtWork = state === 'working' || state === 'asking' || readWaking(team, name).wokenAt !== null;
      return isAtWork ? Infinity : ALL_AT_REST;
    });
    const needed = Math.max(ALL_AT_REST, ...times);
    return needed === Infinity ? null : needed;
  }

  reason(reader: Reader): Reason | null {
    const { team, agent } = reader;
    const view = this.#look(reader);
    const urgency = urgencyOf(view.unread);
    if (urgency !== null && urgency !== 'quiet') return { urgency };
    const { session, turn } = view;
    const word = team && turn && this.#lastWord(team, agent, view, turn);
    const needed =
      team && session && turn && word && this.#stillnessNeeded(team, agent, session, turn, 'key' in word);
    this.#stillSince = needed ? (this.#stillSince ?? Date.now()) : null;
    return needed && Date.now() - (this.#stillSince ?? Infinity) >= needed ? word : null;
  }
}
