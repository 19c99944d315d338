import { textIn, valueIn } from '../../platform/json-values.ts';
import type { ClientHooks } from '../adapter.ts';
import { COMMON_EVENTS, commonEvent, commonOutput, type EventKinds } from '../command-hooks.ts';
import { windowCompactedAt } from '../counting.ts';
import type { HookEvent, ToolCall } from '../event.ts';
import { filesInPatch, otherTool, patchEdit, questionCall } from '../tools.ts';
import { configsOf } from './home.ts';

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
  if (name === 'request_user_input') return questionCall(call);
  if (name !== 'Bash') return call;
  // Codex also applies a patch that comes as a shell command.
  return /^\s*apply_?patch\s+<</.test(call.command)
    ? { ...call, kind: 'edit', files: filesInPatch(call.command) }
    : { ...call, kind: 'command' };
}

/** The transcript has the model's window, but not this setting, with which Codex compacts sooner. */
function chosenWindow(cwd: string): number | null {
  const texts = configsOf(cwd).map(({ text }) => text);
  const limit = /^\s*model_auto_compact_token_limit\s*=\s*(\d[\d_]*)/m.exec(texts.join('\n'))?.[1];
  return limit === undefined ? null : windowCompactedAt(Number(limit.replaceAll('_', '')));
}

function read(payload: unknown): HookEvent | null {
  const event = commonEvent(payload, EVENTS);
  if (event === null) return null;
  if (event.kind === 'start') return { ...event, window: chosenWindow(event.cwd) };
  // With `review_only` it asks what the hooks would say, and runs nothing.
  return { ...event, tool: toolOf(payload), showsContext: valueIn(payload, 'review_only') !== true };
}

export const codexHooks: ClientHooks = { read, write: commonOutput, replyRoom: 7500 };
