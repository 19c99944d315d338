import type { Place } from '../files/reading/load.ts';
import { attempt } from '../platform/errors.ts';
import { wakes, type Message } from '../protocols/messages/messages.ts';
import { deliverable } from '../protocols/messages/operations.ts';
import { NOTHING_QUEUED, readQueue, type Queue } from '../protocols/messages/queue.ts';
import { NOTHING_UNHEARD, readUnheard, type Unheard } from '../protocols/messages/unheard.ts';
import { isTeammate } from '../protocols/names.ts';

/** All that waits for one agent. */
export interface Pending extends Unheard, Queue {}

/** An inbox that cannot be read keeps no objection from being heard. The board says what is wrong with it. */
export function readPending(place: Place, agent: string, isInTeam: boolean): Pending {
  const { root, team } = place;
  const queue = attempt(() => readQueue(place, agent)) ?? NOTHING_QUEUED;
  return {
    ...(team !== null && isInTeam ? readUnheard({ root, team }, agent) : NOTHING_UNHEARD),
    messages: deliverable(queue),
    moveBookmark: queue.moveBookmark,
  };
}

/** The best reason that there is to give the agent a turn. */
export type Urgency = 'lead' | 'teammate' | 'checkpoints' | 'none';

export function urgencyOf({ messages, news }: Pick<Pending, 'messages' | 'news'>): Urgency {
  const wakingMessages: readonly Message[] = messages.filter(wakes);
  const wakingNews = news.filter((item) => item.wakes);
  if (
    wakingMessages.some(({ from }) => !isTeammate(from)) ||
    wakingNews.some(({ isFromLead }) => isFromLead)
  ) {
    return 'lead';
  }
  if (wakingMessages.length > 0 || wakingNews.some(({ kind }) => kind !== 'checkpoints')) return 'teammate';
  return wakingNews.length > 0 ? 'checkpoints' : 'none';
}
