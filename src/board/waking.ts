import { isPresent } from '../platform/lists.ts';
import { parseTime, SECOND } from '../platform/time.ts';
import { adviceFor } from '../protocols/pairing/rules/addressees.ts';
import { autoModeOf } from '../protocols/pairing/auto-mode.ts';
import { isQueued, messagesOf, wakes } from '../protocols/messages/messages.ts';
import { wakingOf } from '../protocols/messages/waking.ts';
import { sameAgent } from '../protocols/names.ts';
import { blockingAdvice } from '../protocols/pairing/rules/advice.ts';
import { nudgeRemedy, type Need } from '../protocols/report.ts';
import type { Agent } from './agents.ts';
import type { Facts } from './facts.ts';

// Where the team cannot move by itself.

const TURN_BEGINS_WITHIN = 60 * SECOND;

/** What an agent with no waiter would have been woken for, and since when. */
function unheard({ files, session }: Facts, name: string): { what: string; at: number | null } | null {
  const message = messagesOf(files).find(
    (each) => isQueued(each) && !each.isRelayed && wakes(each) && sameAgent(each.to, name),
  );
  if (message) return { what: `${message.from}'s ${message.category}`, at: message.at };
  const [objection] = session ? adviceFor(session, blockingAdvice(session.advice), name) : [];
  return objection ? { what: objection.id, at: objection.at } : null;
}

function whyNoWaiter({ reason, hasFinished }: Agent): string {
  if (hasFinished) return 'only its lead agent can resume it';
  return reason === 'interrupted' ? 'you interrupted it' : 'no hook waits for it (see popcorn doctor)';
}

function unwakeable(agent: Agent, facts: Facts, now: number): Need | null {
  const { name, state, pane } = agent;
  if (state !== 'resting' || facts.session?.isClosed) return null;
  // The lead's nudge passes the limit on wakes, and is typed where no waiter is left.
  const { waiter, wokenAt, failure } = wakingOf(facts.files, name);
  const isNudgeEnough = pane === null || waiter !== null || agent.reason === 'interrupted';
  const remedy = isNudgeEnough ? nudgeRemedy(name, '') : ({ action: 'pane', agent: name } as const);
  const need = (text: string, since: number | null): Need => ({
    kind: 'unwakeable',
    subject: name,
    text,
    since,
    remedy,
  });
  if (failure) {
    return need(`${name} has news, and is not being woken: ${failure.reason}`, parseTime(failure.at));
  }
  const woken = parseTime(wokenAt);
  if (woken !== null) {
    return now - woken < TURN_BEGINS_WITHIN ? null : need(`${name} was woken, and began no turn`, woken);
  }
  const waiting = waiter === null ? unheard(facts, name) : null;
  return waiting && need(`${name} cannot be woken for ${waiting.what}: ${whyNoWaiter(agent)}`, waiting.at);
}

function pausedAuto({ files, session }: Facts): Need | null {
  const pause = autoModeOf(files)?.pause;
  if (!pause || !session || session.isClosed) return null;
  const next = session.tasks.find(({ status }) => status === 'open');
  return {
    kind: 'standstill',
    subject: 'auto',
    text: `Auto has paused: ${pause.reason}`,
    since: parseTime(pause.at),
    remedy: { action: 'assign', task: next?.id ?? '' },
  };
}

export function wakingNeeds(agents: readonly Agent[], facts: Facts, now: number): Need[] {
  return [...agents.map((agent) => unwakeable(agent, facts, now)), pausedAuto(facts)].filter(isPresent);
}
