import * as z from 'zod/mini';
import { isoMillis, parseTime, SECOND } from '../platform/time.ts';
import type { Client } from '../clients/adapters.ts';
import { Memory } from './memory.ts';

const firings = new Memory('fired', { at: z.string() });
/** Close enough for `doctor`, and it spares most tool calls a write. */
const PRECISION = 10 * SECOND;

export function lastFired(root: string, client: Client): number | null {
  return parseTime(firings.read({ root, team: null }, client)?.at);
}

export function noteFiring(root: string, client: Client): void {
  const now = Date.now();
  if (Math.abs(now - (lastFired(root, client) ?? 0)) > PRECISION) {
    firings.write({ root, team: null }, client, { at: isoMillis(now) });
  }
}
