import { readPresence } from '../protocols/presence/presence.ts';
import { stateOf, type State } from '../protocols/presence/turn.ts';

/** `interrupted` rests after the human's Esc or refusal. `finished` is a subagent that has stopped. */
export type CurrentState = State | 'interrupted' | 'finished';

/** What the agent's client is doing now. Null for an agent that no hook has reported on. */
export function currentState(root: string, agent: string): CurrentState | null {
  const turn = readPresence(root, agent)?.turn;
  if (!turn) return null;
  const { state, reason } = stateOf(turn);
  return state === 'resting' && (reason === 'interrupted' || reason === 'finished') ? reason : state;
}
