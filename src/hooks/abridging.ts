import * as z from 'zod/mini';
import type { Client } from '../clients/client.ts';
import { MINUTE } from '../platform/time.ts';
import { takeOutdated } from '../protocols/pairing/abridging/load.ts';
import { startApart } from './apart.ts';
import { Memory } from './memory.ts';

/** Has a long session's past noted, if this hook had to read much of it. That takes too long for the hook itself. */
export function startAbridging(client: Client): void {
  const outdated = takeOutdated();
  if (outdated === null) return;
  const { root, team } = outdated;
  const starts = new Memory('abridging', { at: z.number() });
  if (Math.abs(Date.now() - (starts.read(root, team)?.at ?? 0)) < MINUTE) return;
  starts.write(root, team, { at: Date.now() });
  startApart(client, root, ['--abridge', team]);
}
