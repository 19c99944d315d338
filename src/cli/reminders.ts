import { findAgent, loadBoard } from '../board/board.ts';
import type { Place } from '../files/reading/load.ts';
import { attempt } from '../platform/errors.ts';
import { count, shellWord } from '../platform/words.ts';
import { owedReminder } from '../protocols/mail/summary.ts';
import { awaitsAck } from '../protocols/messages/messages.ts';
import { readInbox } from '../protocols/messages/operations.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { didYouMean } from '../protocols/near-name.ts';
import { readPresence } from '../protocols/presence/presence.ts';
import { notify } from './output.ts';

/** A mistyped name would quietly become another agent, with holds and an inbox of its own. */
export function noticeNewName(place: Place, name: string): void {
  if (sameAgent(name, LEAD) || readPresence(place, name) !== null) return;
  const board = loadBoard(place);
  if (findAgent(board, name)) return;
  const names = board.agents.map((agent) => agent.name);
  notify(`${name} is a name that this project has not seen before.${didYouMean(name, names)}`);
}

/** Follows the start or the end of a piece of work, which has succeeded by now. */
export function remindOfDebts(place: Place, agent: string): void {
  const replies = attempt(() => owedReminder(place.root, agent));
  if (replies) notify(replies);
  const unacknowledged = attempt(() => readInbox(place, agent).filter(awaitsAck).length) ?? 0;
  if (unacknowledged === 0) return;
  notify(
    `${agent} has yet to acknowledge ${count(unacknowledged, 'message')}. See: popcorn agent inbox --as ${shellWord(agent)}`,
  );
}
