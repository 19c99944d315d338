import { readSync } from 'node:fs';
import { answerEvent } from '../hooks/answer.ts';
import { parseEvent, renderReply, type Client } from '../hooks/event.ts';
import { errorCode, messageOf } from '../platform/errors.ts';
import { decodeWhole } from '../platform/encoding.ts';
import { KB } from '../platform/limits.ts';
import { pause } from '../platform/time.ts';
import { printableJson } from '../platform/sanitize.ts';
import { notify, writeAll } from './output.ts';

/** Reads without `process.stdin`, which takes several milliseconds to set up. */
function readStdin(): string {
  const pieces: Buffer[] = [];
  for (;;) {
    const piece = Buffer.allocUnsafe(64 * KB);
    try {
      const length = readSync(0, piece);
      if (length === 0) return decodeWhole(Buffer.concat(pieces));
      pieces.push(piece.subarray(0, length));
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      pause(1);
    }
  }
}

/** Answers one event. Whatever goes wrong here, the agent carries on. */
export async function runHook(client: Client, dir?: string, readInput = readStdin): Promise<void> {
  try {
    const event = parseEvent(readInput());
    if (event === null) return;
    const { exit, stdout, stderr } = renderReply(event, await answerEvent(client, event, dir));
    if (stdout) writeAll(1, `${printableJson(stdout)}\n`);
    if (stderr !== null) notify(stderr);
    process.exitCode = exit;
  } catch (error) {
    notify(`popcorn hook: ${messageOf(error)}`);
  }
}
