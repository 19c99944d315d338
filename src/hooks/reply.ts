import { ADAPTERS, type Client } from '../clients/adapters.ts';
import type { HookEvent, Output } from '../clients/event.ts';

export interface Reply {
  /** Stops the tool call, or makes the agent go on instead of stopping. */
  readonly block?: string;
  /** For the model's next request. */
  readonly context?: readonly string[];
  /** Runs this in place of the call's command, without asking, in a client that can. */
  readonly allow?: string;
  /** For the human, where an event cannot reach the model without blocking. */
  readonly notice?: string;
  /** Ends a teammate, for this reason. */
  readonly dismissal?: string;
  /** The advice that the block quotes, which is then not delivered again. */
  readonly quoted?: readonly string[];
}

export function renderReply(client: Client, event: HookEvent, reply: Reply): Output {
  const { write, replyRoom } = ADAPTERS[client].hooks;
  const { block, context = [], allow, notice, dismissal } = reply;
  if (dismissal !== undefined) return write(event, { dismissal });
  if (block !== undefined) return write(event, { block: block.slice(0, replyRoom) });
  return write(event, { context: context.join('\n\n').slice(0, replyRoom), allow, notice });
}
