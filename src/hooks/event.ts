import { toolInput, type HookEvent } from '../clients/hook-event.ts';

export { CLIENTS, type Client } from '../clients/client.ts';
export { parseEvent, toolInput, type HookEvent } from '../clients/hook-event.ts';

/** The files that the tool call writes, as the client names them. */
export function editedFiles(event: HookEvent): string[] {
  if (/^(Edit|MultiEdit|Write|NotebookEdit)$/.test(event.tool_name)) {
    return [toolInput(event, 'file_path') || toolInput(event, 'notebook_path')].filter(Boolean);
  }
  if (event.tool_name !== 'apply_patch') return [];
  const headers = toolInput(event, 'command').matchAll(
    /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm,
  );
  return [...new Set([...headers].map(([, path = '']) => path.trim()))];
}

/** Codex reports a patch that did not apply through the same event as one that did. */
export function hasFailed({ hook_event_name: name, tool_response: response }: HookEvent): boolean {
  return (
    name === 'PostToolUseFailure' ||
    (typeof response === 'string' && /^(Exit code: [1-9]|apply_patch verification failed)/.test(response))
  );
}

export interface Reply {
  /** Stops the tool call, or makes the agent go on instead of stopping. */
  readonly block?: string;
  /** For the model's next request. */
  readonly context?: readonly string[];
  /** For the human, where an event cannot reach the model without blocking. */
  readonly notice?: string;
}

/** Clients cut or drop a longer text. */
export const REPLY_ROOM = 9500;

export function renderReply(
  event: HookEvent,
  { block, context = [], notice }: Reply,
): { exit: 0 | 2; stdout: object | null; stderr: string | null } {
  if (block !== undefined) return { exit: 2, stdout: null, stderr: block.slice(0, REPLY_ROOM) };
  const additionalContext = context.join('\n\n').slice(0, REPLY_ROOM);
  const output = {
    ...(additionalContext && {
      hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext },
    }),
    ...(notice && { systemMessage: notice }),
  };
  return { exit: 0, stdout: Object.keys(output).length > 0 ? output : null, stderr: null };
}
