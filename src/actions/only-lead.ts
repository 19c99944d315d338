import { callingAgent, isTeammate } from '../protocols/names.ts';
import { Refusal } from '../platform/errors.ts';

/** Stops a teammate that has strayed into one of the lead's decisions. What holds one back for good is its client's permissions. */
export function refuseTeammate(does: string): void {
  const caller = callingAgent();
  if (isTeammate(caller)) throw new Refusal(`Only the lead ${does}, and you are ${caller}.`);
}
