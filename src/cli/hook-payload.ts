import { readSync } from 'node:fs';
import { ADAPTERS, CLIENTS, type Client } from '../clients/adapters.ts';
import type { HookEvent } from '../clients/event.ts';
import { exists } from '../files/read.ts';
import { decodeWhole } from '../platform/encoding.ts';
import { attempt, errorCode } from '../platform/errors.ts';
import { valueIn } from '../platform/json-values.ts';
import { KB, LIMITS } from '../platform/limits.ts';
import { worktreeTop } from '../platform/repository.ts';
import { pause } from '../platform/time.ts';

/** Enough for every field that comes before a tool's input or result. */
const HEAD = 64 * KB;
const CUT = 'popcornCut';
const CLOSINGS = ['"}', '"}}', '"}}}', '"}]}', '"}]}}', '"]}}', '"}}]}'];

/** The start of an event that is too large, closed again where its long text was cut. Empty if that fails. */
function closedHead(pieces: readonly Buffer[]): string {
  const head = decodeWhole(Buffer.concat(pieces, HEAD)).replace(/\\+(u\w{0,3})?$/, '');
  const event: unknown = CLOSINGS.map((closing) => attempt((): unknown => JSON.parse(head + closing))).find(
    Boolean,
  );
  return typeof event === 'object' ? JSON.stringify({ ...event, [CUT]: true }) : '';
}

/** Reads without `process.stdin`, which takes several milliseconds to set up. What lies past the limit is dropped. */
export function readPayload(): string {
  const piece = Buffer.allocUnsafe(HEAD);
  const pieces: Buffer[] = [];
  let size = 0;
  for (;;) {
    try {
      const length = readSync(0, piece);
      if (length === 0) break;
      size += length;
      if (size <= LIMITS.hookPayloadBytes) pieces.push(Buffer.from(piece.subarray(0, length)));
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      pause(1);
    }
  }
  return size > LIMITS.hookPayloadBytes ? closedHead(pieces) : decodeWhole(Buffer.concat(pieces));
}

/**
 * The event, and the client that sent it to the hook of `addressee`. Null for one that says nothing
 * to us, or that its sender also gives to a hook of its own.
 */
export function parseEvent(addressee: Client, text: string): { client: Client; event: HookEvent } | null {
  const payload = attempt((): unknown => JSON.parse(text));
  const client = CLIENTS.find((each) => ADAPTERS[each].hooks.isSender?.(payload)) ?? addressee;
  const event = ADAPTERS[client].hooks.read(payload);
  if (event === null) return null;
  const hasOwnHook = (): boolean =>
    exists(worktreeTop(event.cwd) ?? event.cwd, ADAPTERS[client].settings.file);
  if (client !== addressee && hasOwnHook()) return null;
  return { client, event: { ...event, isCut: valueIn(payload, CUT) === true } };
}
