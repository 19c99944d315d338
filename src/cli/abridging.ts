import { attempt } from '../platform/errors.ts';
import { takeOutdated } from '../protocols/pairing/abridging/load.ts';

/** Follows a command or a hook that had to read much of a long session. It only saves time, so it cannot fail. */
export async function abridgeIfDue(): Promise<void> {
  const team = takeOutdated();
  if (team === null) return;
  const { abridge } = await import('../actions/abridge.ts');
  attempt(() => abridge(team));
}
