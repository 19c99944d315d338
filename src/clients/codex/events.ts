import { textIn, valueIn } from '../../platform/json-values.ts';
import type { ClientHooks } from '../adapter.ts';
import { COMMON_EVENTS, commonEvent, commonOutput, type EventKinds } from '../command-hooks.ts';
import type { HookEvent, ToolCall } from '../event.ts';
import { filesInPatch, otherTool, patchEdit } from '../tools.ts';

export const EVENTS = { ...COMMON_EVENTS, Interrupt: 'interruption' } satisfies EventKinds;

/** A patch that did not apply is reported through the same event as one that did. */
const FAILURE = /^(Exit code: [1-9]|apply_patch verification failed)/;

function toolOf(payload: unknown): ToolCall | null {
  const name = textIn(payload, 'tool_name');
  if (name === '') return null;
  const call = {
    ...otherTool(name, textIn(payload, 'tool_use_id'), valueIn(payload, 'tool_input')),
    hasFailed: FAILURE.test(textIn(payload, 'tool_response')),
  };
  if (name === 'apply_patch') return patchEdit(call, call.command);
  if (name !== 'Bash') return call;
  // Codex also applies a patch that comes as a shell command.
  return /^\s*apply_?patch\s+<</.test(call.command)
    ? { ...call, kind: 'edit', files: filesInPatch(call.command) }
    : { ...call, kind: 'command' };
}

function read(payload: unknown): HookEvent | null {
  const event = commonEvent(payload, EVENTS);
  // With `review_only` it asks what the hooks would say, and runs nothing.
  return event && { ...event, tool: toolOf(payload), showsContext: valueIn(payload, 'review_only') !== true };
}

export const codexHooks: ClientHooks = { read, write: commonOutput, replyRoom: 7500 };
