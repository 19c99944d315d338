import type { Agent } from '../../board/agents.ts';
import type { Board } from '../../board/board.ts';
import { readFailure } from '../../clients/failure.ts';
import { clockTime, duration, MINUTE, SECOND } from '../../platform/time.ts';
import { count, excerpt } from '../../platform/words.ts';
import { handoffOf } from '../../protocols/pairing/rules/notes.ts';
import { FILES } from '../../protocols/pairing/files.ts';
import { RESTARTED } from '../../protocols/presence/ending.ts';
import { failed, needsYou, type Ending } from './record.ts';

// What a run does about an agent that has broken down, and how often.

export interface Trouble {
  readonly kind: 'limit' | 'error' | 'lasting' | 'exit' | 'context' | 'approval';
  /** Follows the agent's name. */
  readonly text: string;
  /** What its client said. */
  readonly words?: string;
  readonly resetsAt?: number | null;
}

export interface Remedy {
  readonly action: 'retry' | 'restart' | 'afresh' | 'deny';
  readonly at: number;
  /** For the timeline, after the agent's name. */
  readonly text: string;
}

/** Errors are tried for half an hour, and a limit that names no reset for more than six. */
const MAX_TRIES = { limit: 18, error: 6, lasting: 0, exit: 3, context: 3, approval: 20 };
const MAX_WAIT_FOR_RESET = 12 * 60 * MINUTE;
const BACK_OFF = { first: 5 * SECOND, factor: 3, most: 30 * MINUTE };
/** An agent may write its handoff in more than one edit. */
const HANDOFF_SETTLES = 20 * SECOND;
/** A client reports its dialog before it draws it, and drops a key in the first moment. */
const DIALOG_DRAWN_WITHIN = SECOND;

function failureOf(reason: string, now: number): Trouble {
  const failure = readFailure(reason, now);
  const words = excerpt(reason, 300);
  switch (failure.kind) {
    case 'limit':
      return { kind: 'limit', text: 'hit a usage limit', words, resetsAt: failure.resetsAt };
    case 'context':
      return { kind: 'context', text: 'ran out of context' };
    default:
      return { kind: failure.kind === 'lasting' ? 'lasting' : 'error', text: 'failed', words };
  }
}

function isReadyForFreshStart({ name, state, toolCall }: Agent, { needs, session, now }: Board): boolean {
  const need = needs.find(({ kind, subject }) => kind === 'context_low' && subject === name);
  if (need?.remedy.action !== 'restart' || !session || handoffOf(session, name) === null) return false;
  const writtenAt = session.fileFor(FILES.handoffs, name)?.at ?? now;
  return state === 'resting' || (toolCall === null && now - writtenAt > HANDOFF_SETTLES);
}

export function troubleOf(agent: Agent, board: Board): Trouble | null {
  const { state, reason, liveness, since, prompt } = agent;
  if (state === 'failed') return failureOf(reason, board.now);
  if (state === 'asking' && prompt !== null && prompt.kind !== 'question' && prompt.kind !== 'plan') {
    return { kind: 'approval', text: 'needs an approval', words: excerpt(reason, 300) };
  }
  if (state === 'asking' && prompt === null && readFailure(reason, board.now).kind === 'limit') {
    return failureOf(reason, board.now);
  }
  // Somebody else is restarting it.
  if (reason === RESTARTED && board.now - (since ?? 0) < MINUTE) return null;
  if (state === 'exited') return { kind: 'exit', text: 'lost its client', words: reason };
  if (state === 'working' && liveness === 'stale') return { kind: 'exit', text: 'hangs' };
  return isReadyForFreshStart(agent, board) ? { kind: 'context', text: 'is low on context' } : null;
}

/** `tries` have been made for this kind of trouble since the agent last got anywhere. */
export function remedyFor(agent: string, trouble: Trouble, tries: number, now: number): Remedy | Ending {
  const { kind, text, words, resetsAt } = trouble;
  const told = (more = ''): string => `${text}${more}${words ? `: ${words}` : '.'}`;
  if (kind === 'lasting') return needsYou(`${agent} ${told()}`);
  if (tries >= MAX_TRIES[kind]) return failed(`${agent} ${told(`, after ${count(tries, 'try', 'tries')}`)}`);
  const remedy = (action: Remedy['action'], wait: number, plan: string): Remedy => ({
    action,
    at: now + wait,
    text: told(`; ${plan}, ${tries + 1} of ${MAX_TRIES[kind]}`),
  });
  if (kind === 'context') return remedy('afresh', 0, 'starting afresh');
  if (kind === 'approval') return remedy('deny', DIALOG_DRAWN_WITHIN, 'denying it');
  if (kind === 'exit') return remedy('restart', (tries + 1) * SECOND, 'restarting');
  if (!resetsAt) {
    const wait = Math.min(BACK_OFF.first * BACK_OFF.factor ** tries, BACK_OFF.most);
    return remedy('retry', wait, `trying again in ${duration(wait)}`);
  }
  if (resetsAt - now <= MAX_WAIT_FOR_RESET) {
    return remedy('retry', resetsAt - now, `waiting until ${clockTime(resetsAt)}`);
  }
  return failed(`${agent} ${told(`, and the reset is ${duration(resetsAt - now)} away`)}`);
}
