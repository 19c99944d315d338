import type { HookEvent } from '../clients/hook-event.ts';

export interface Reply {
  /** Stops the tool call, or makes the agent go on instead of stopping. */
  readonly block?: string;
  /** For the model's next request. */
  readonly context?: readonly string[];
  /** For the human, where an event cannot reach the model without blocking. */
  readonly notice?: string;
  /** Ends a teammate, for this reason. */
  readonly dismissal?: string;
  /** The advice that the block quotes, which then is no news. */
  readonly quoted?: readonly string[];
}

export interface Output {
  readonly exit: 0 | 2;
  readonly stdout: object | null;
  readonly stderr: string | null;
}

/** Copilot CLI takes exit 2 at a stop for a warning. The other events know no decision, or fail shut on exit 2. */
const TAKES_DECISION = ['Stop', 'SubagentStop'];

export function renderReply(event: HookEvent, reply: Reply, room: number): Output {
  const { block, context = [], notice, dismissal } = reply;
  const hookEventName = event.hook_event_name;
  if (dismissal !== undefined) {
    return { exit: 0, stdout: { continue: false, stopReason: dismissal }, stderr: null };
  }
  if (block !== undefined) {
    const reason = block.slice(0, room);
    return TAKES_DECISION.includes(hookEventName)
      ? { exit: 0, stdout: { decision: 'block', reason }, stderr: null }
      : { exit: 2, stdout: null, stderr: reason };
  }
  const additionalContext = context.join('\n\n').slice(0, room);
  const output = {
    ...(additionalContext && { hookSpecificOutput: { hookEventName, additionalContext } }),
    ...(notice && { systemMessage: notice }),
  };
  return { exit: 0, stdout: Object.keys(output).length > 0 ? output : null, stderr: null };
}
