import { messageText, takeQueued } from '../protocols/messages/operations.ts';
import { heartbeat } from '../protocols/presence/presence.ts';
import { messageOf } from '../platform/errors.ts';
import type { Place } from '../files/reading/load.ts';
import { notify } from './output.ts';

/**
 * Follows a command in which an agent spoke for itself: marks it alive, and hands it its queued
 * messages on stderr. The command has succeeded by now, so a fault here is only a notice.
 */
export async function heardFrom(place: Place, agent: string, what: string): Promise<void> {
  try {
    heartbeat(place, agent, what);
    for (const message of await takeQueued(place, agent, 'session')) notify(messageText(message));
  } catch (error) {
    notify(`popcorn: ${messageOf(error)}`);
  }
}
