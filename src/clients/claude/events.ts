import { amountIn, itemsIn, textIn, valueIn } from '../../platform/json-values.ts';
import type { ClientHooks } from '../adapter.ts';
import { COMMON_EVENTS, commonEvent, commonOutput, type EventKinds } from '../command-hooks.ts';
import type { Answer, HookEvent, Output, ToolCall } from '../event.ts';
import { fileEdit, otherTool, planCall, questionCall, replacementText } from '../tools.ts';
import { usableWindow } from './user-settings.ts';

export const EVENTS = {
  ...COMMON_EVENTS,
  PostToolUseFailure: 'after-tool',
  Notification: 'dialog',
  TeammateIdle: 'teammate-idle',
  TaskCompleted: 'task-completion',
  StopFailure: 'failure',
} satisfies EventKinds;

const EDIT_TOOLS = /^(Edit|MultiEdit|Write|NotebookEdit|create)$/i;
const PATH_FIELDS = ['file_path', 'notebook_path', 'path'];

function editText(input: unknown): string {
  const edits = valueIn(input, 'edits') === undefined ? [input] : itemsIn(input, 'edits');
  const texts = edits.map((edit) =>
    replacementText(
      textIn(edit, 'old_string'),
      textIn(edit, 'new_string') || textIn(edit, 'content') || textIn(edit, 'new_source'),
    ),
  );
  const note = valueIn(input, 'replace_all') === true ? ['@@ everywhere in the file'] : [];
  return [...note, texts.join('\n@@\n')].join('\n');
}

function toolOf(payload: unknown, hasFailed: boolean): ToolCall | null {
  const name = textIn(payload, 'tool_name');
  const input = valueIn(payload, 'tool_input');
  const text = (field: string): string => textIn(input, field);
  const call = { ...otherTool(name, textIn(payload, 'tool_use_id'), input), hasFailed };
  if (EDIT_TOOLS.test(name)) {
    const path = PATH_FIELDS.map((field) => text(field).trim()).find(Boolean) ?? '';
    return fileEdit(call, path, () => editText(input));
  }
  switch (name) {
    case '':
      return null;
    case 'Bash':
      return { ...call, kind: 'command' };
    case 'Agent':
    case 'Task':
      return { ...call, kind: 'delegation' };
    case 'Read':
      return { ...call, kind: 'read', files: [text('file_path')] };
    case 'AskUserQuestion':
      return questionCall(call);
    case 'ExitPlanMode':
      return planCall(call, text('plan'));
    case 'TaskUpdate': {
      const id = text('taskId') || String(amountIn(input, 'taskId') ?? '');
      return {
        ...call,
        taskUpdate: { id, owner: text('owner'), subject: text('subject'), status: text('status') },
        hasFailed: hasFailed || valueIn(valueIn(payload, 'tool_response'), 'success') === false,
      };
    }
    default:
      return call;
  }
}

function notification(event: HookEvent, payload: unknown): HookEvent | null {
  const type = textIn(payload, 'notification_type');
  if (type === 'idle_prompt') return { ...event, kind: 'idle' };
  if (type === 'permission_prompt') return event;
  const isQuestion = type === 'agent_needs_input' || type === 'elicitation_dialog';
  return isQuestion ? { ...event, message: textIn(payload, 'message') } : null;
}

function read(payload: unknown): HookEvent | null {
  const event = commonEvent(payload, EVENTS);
  if (event === null) return null;
  if (event.kind === 'dialog') return notification(event, payload);
  if (event.kind === 'failure') {
    const cause = textIn(payload, 'error').replaceAll('_', ' ') || 'an API error';
    return { ...event, message: event.lastWords ? `${cause} (${event.lastWords})` : cause, lastWords: '' };
  }
  const isInterrupted = valueIn(payload, 'is_interrupt') === true;
  // A call that the human then refuses takes its context with it, and one that runs has a result to carry it.
  const mayBeRefused = event.kind === 'before-tool' && textIn(payload, 'permission_mode') !== '';
  return {
    ...event,
    window: event.window !== null || event.kind === 'start' ? usableWindow(event.window, event.cwd) : null,
    tool: toolOf(payload, event.name === 'PostToolUseFailure'),
    isInterrupted,
    showsContext: !isInterrupted && !mayBeRefused,
  };
}

function write(event: HookEvent, answer: Answer): Output {
  if (answer.allow === undefined || event.kind !== 'before-tool') return commonOutput(event, answer);
  const updatedInput = { ...(event.tool?.input as object), command: answer.allow };
  return commonOutput(event, answer, { permissionDecision: 'allow', updatedInput });
}

export const claudeHooks: ClientHooks = { read, write, replyRoom: 9500 };
