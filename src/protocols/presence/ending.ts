import type { Place } from '../../files/reading/load.ts';
import { isoMillis } from '../../platform/time.ts';
import { addToJournal } from './journal.ts';
import { heartbeat, readPresence } from './presence.ts';
import { turnAfter } from './turn.ts';
import { attempt } from '../../platform/errors.ts';

/** The reasons for an exit that the lead, or a run, has asked for. */
export const RESTARTED = 'popcorn restarted it';
export const TAKEN_DOWN = 'its team was taken down';

/** Says why the agent's client is about to end, so that its end is not taken for a crash. It never fails. */
export function announceEnd(place: Place, agent: string, reason: string): void {
  const state = readPresence(place, agent)?.turn?.state;
  if (state === undefined || state === 'exited') return;
  attempt(() =>
    heartbeat(place, agent, reason, (before, batch) => {
      const at = isoMillis(Date.now());
      addToJournal(batch, place.team, { at, agent, state: 'exited', reason });
      const turn = turnAfter(before?.turn, { event: reason, at, by: '', step: { type: 'exit', reason } });
      return { turn, conversation: before?.conversation };
    }),
  );
}
