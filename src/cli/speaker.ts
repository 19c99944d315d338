import { keepMoving } from '../actions/auto.ts';
import { hasLiveHooks, speakingAgent } from '../clients/speaker.ts';
import type { Place } from '../files/reading/load.ts';
import { WriteRefusal } from '../files/write-failure.ts';
import { readClientSession } from '../protocols/identity/client-sessions.ts';
import { popcornCommand } from '../protocols/launcher.ts';
import { takeQueued } from '../protocols/messages/operations.ts';
import { messageText, pairMeaning } from '../protocols/messages/wording.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { heartbeat } from '../protocols/presence/presence.ts';
import { isThrownAway, notify } from './output.ts';

/** A refusal's own words may promise that nothing has changed, which by now is not so. */
export function notifyOfAfterFault(what: string, error: unknown): void {
  const cause = error instanceof WriteRefusal ? `${error.problem}.` : 'See popcorn doctor.';
  notify(`popcorn: the command took effect, but ${what}. ${cause}`);
}

function isBestRoute(place: Place, agent: string): boolean {
  if (hasLiveHooks(place, agent) || isThrownAway(2)) return false;
  // An agent that has had hooks would be known, so this is the lead, tidying up after it.
  return readClientSession(place, agent) === null || speakingAgent(place.root) !== null;
}

/**
 * Follows a command in which an agent spoke for itself: marks it alive, and hands one that has no hooks
 * its queued messages on stderr. The command has succeeded by now, so a fault here is only a notice.
 */
export async function heardFrom(place: Place, agent: string, what: string): Promise<void> {
  try {
    heartbeat(place, agent, what);
    if (isBestRoute(place, agent)) {
      await takeQueued(place, agent, 'session', (messages) => {
        const popcorn = popcornCommand(place.root);
        for (const message of messages) notify(messageText(message, Infinity, popcorn, false));
        if (messages.some(({ text }) => text.includes(': pair '))) notify(pairMeaning(popcorn, agent));
      });
    }
  } catch (error) {
    notifyOfAfterFault('its heartbeat or the delivery of messages did not', error);
  }
}

/** Follows any `session` command, whoever ran it. */
export async function afterSessionCommand(team: Team): Promise<void> {
  try {
    await keepMoving(team);
  } catch (error) {
    notifyOfAfterFault('the next task was not seated', error);
  }
}
