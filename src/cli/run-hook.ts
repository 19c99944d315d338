import { ADAPTERS, type Client } from '../clients/adapters.ts';
import { setLockTimeout } from '../files/lock.ts';
import { problemOf } from '../files/write-failure.ts';
import { answerEvent } from '../hooks/answer.ts';
import { fenceRefusal } from '../hooks/fence-guard.ts';
import { renderReply, type Reply } from '../hooks/reply.ts';
import { printableJson } from '../platform/sanitize.ts';
import { parseEvent, readPayload } from './hook-payload.ts';
import { notify, writeAll } from './output.ts';

/** A client waits ten seconds for a hook, and then goes on as if it had been allowed to. A hook may meet several locks. */
const LOCK_TIMEOUT = 700;

/** Answers one event. No fault of ours holds up an agent, or lets one past a block. */
export async function runHook(addressee: Client, dir?: string, readInput = readPayload): Promise<void> {
  try {
    setLockTimeout(LOCK_TIMEOUT);
    const sent = parseEvent(addressee, readInput());
    if (sent === null) return;
    const { client, event } = sent;
    Reflect.deleteProperty(process.env, ADAPTERS[client].hooks.falseVariable ?? '');
    const write = (reply: Reply): void => {
      const { exit, stdout, stderr } = renderReply(client, event, reply);
      process.exitCode = exit ?? 0;
      if (stdout) writeAll(1, `${printableJson(stdout)}\n`);
      if (stderr !== undefined) notify(stderr);
    };
    const block = fenceRefusal(client, event);
    if (block !== null) {
      write({ block });
      return;
    }
    const faults = await answerEvent(client, event, write, dir);
    // After exit 2, stderr is the model's.
    if (process.exitCode !== 2) for (const fault of faults) notify(`popcorn hook: ${problemOf(fault)}.`);
  } catch (error) {
    notify(`popcorn hook: ${problemOf(error)}.`);
  }
}
