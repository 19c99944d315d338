import { knownAgent, type Board } from '../board/board.ts';
import { PEER_CATEGORIES } from '../protocols/messages/messages.ts';
import { queueMessage } from '../protocols/messages/operations.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { checkText } from '../protocols/pairing/operations/checks.ts';
import { Refusal } from '../platform/errors.ts';
import { isOneOf } from '../platform/lists.ts';
import type { Place } from '../files/reading/load.ts';
import { excerpt, listed } from '../platform/words.ts';
import { changeHolds, enrol } from './holds.ts';
import { inboxTeam } from '../protocols/messages/messages.ts';

function recipients(board: Board, from: string, to: string): string[] {
  if (sameAgent(to, LEAD)) return [LEAD];
  const role = /^role:(.*)/i.exec(to)?.[1];
  if (role === undefined && to.toLowerCase() !== 'broadcast') return [knownAgent(board, to).name];
  const others = board.agents.filter(
    (agent) =>
      !sameAgent(agent.name, from) &&
      agent.phase !== 'shutdown' &&
      (role === undefined || sameAgent(agent.role, role)),
  );
  if (others.length > 0) return others.map(({ name }) => name);
  throw new Refusal(
    role === undefined
      ? 'There is no other agent to broadcast to.'
      : `No other agent has the role ${excerpt(role, 40)}. See popcorn agent status.`,
  );
}

/** Puts a copy of the message in each recipient's inbox. */
export async function send(
  place: Place,
  message: { from: string; to: string; category: string; text: string },
): Promise<{ id: string; to: string }[]> {
  const category = message.category.toUpperCase();
  if (!isOneOf(PEER_CATEGORIES, category)) {
    throw new Refusal(
      `${JSON.stringify(excerpt(message.category, 40))} is not a category. Use ${listed(PEER_CATEGORIES, 'or')}.`,
    );
  }
  const text = checkText(message.text, 'message');
  return changeHolds(place, (board, batch) => {
    const from = enrol(board, batch, message.from);
    return recipients(board, from, message.to).map((to) => ({
      id: queueMessage(batch, { from, to, category, text, team: inboxTeam(place) }),
      to,
    }));
  });
}
