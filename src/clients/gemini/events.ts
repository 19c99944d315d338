import { resolve } from 'node:path';
import { textIn, valueIn } from '../../platform/json-values.ts';
import type { ClientHooks } from '../adapter.ts';
import { commonEvent, commonOutput, type EventKinds } from '../command-hooks.ts';
import { windowCompactedAt } from '../counting.ts';
import type { Answer, HookEvent, Output, ToolCall } from '../event.ts';
import { fileEdit, otherTool, questionCall, replacementText } from '../tools.ts';
import { settingIn } from '../user-settings.ts';
import { settingsOf } from './home.ts';
import { trustOf } from './trust.ts';
import { lastErrorIn, trueSession } from './usage.ts';

/** Not PreCompress, which fires before every request. */
export const EVENTS = {
  SessionStart: 'start',
  BeforeAgent: 'prompt',
  BeforeTool: 'before-tool',
  AfterTool: 'after-tool',
  Notification: 'permission',
  AfterAgent: 'stop',
  SessionEnd: 'end',
} satisfies EventKinds;

/** Nothing that it sends has the size, which is the same for all Gemini models. It compacts at half. */
const WINDOW = 1_048_576;
const COMPACTS_AT = 0.5;

function usableWindow(cwd: string): number {
  const chosen = Number(settingIn(settingsOf(cwd), 'model.compressionThreshold')?.value);
  return Math.min(WINDOW, windowCompactedAt(WINDOW * (chosen > 0 ? chosen : COMPACTS_AT)));
}

/** Its calls have no IDs. A dialog names a file by its whole path, and so must the call that it is about. */
function editOf(call: ToolCall, cwd: string, path: string, detail: () => string): ToolCall {
  return fileEdit({ ...call, name: 'Edit' }, path && resolve(cwd, path), detail);
}

function toolOf(payload: unknown, cwd: string): ToolCall | null {
  const name = textIn(payload, 'tool_name');
  if (name === '') return null;
  const input = valueIn(payload, 'tool_input');
  const text = (field: string): string => textIn(input, field);
  const hasFailed = Boolean(valueIn(valueIn(payload, 'tool_response'), 'error'));
  const call = { ...otherTool(name, name, input), hasFailed };
  if (name === 'run_shell_command') return { ...call, kind: 'command' };
  if (name === 'ask_user') return questionCall(call);
  if (name !== 'write_file' && name !== 'replace') return call;
  return editOf(call, cwd, text('file_path'), () =>
    replacementText(text('old_string'), text('new_string') || text('content')),
  );
}

function askedAbout(details: unknown, cwd: string): ToolCall | null {
  const call = otherTool(textIn(details, 'title'), '', details);
  if (call.command !== '') return { ...call, kind: 'command' };
  const path = textIn(details, 'filePath');
  return path === '' ? null : editOf(call, cwd, path, () => textIn(details, 'fileDiff'));
}

function read(payload: unknown): HookEvent | null {
  const common = commonEvent(payload, EVENTS);
  if (common === null) return null;
  const event = { ...common, session: trueSession(common) };
  switch (event.kind) {
    case 'start':
      return { ...event, window: usableWindow(event.cwd) };
    case 'permission': {
      if (textIn(payload, 'notification_type') !== 'ToolPermission') return null;
      const tool = askedAbout(valueIn(payload, 'details'), event.cwd);
      return tool ? { ...event, tool } : { ...event, kind: 'dialog', message: textIn(payload, 'message') };
    }
    case 'stop': {
      // It repeats the turn's prompt, which must not be read as a new one.
      const lastWords = textIn(payload, 'prompt_response');
      const silence = lastWords === '[no response text]' ? 'the model gave no answer' : null;
      const message = lastErrorIn({ ...event, subagent: null }) ?? silence;
      return { ...event, prompt: '', ...(message === null ? { lastWords } : { kind: 'failure', message }) };
    }
    default:
      return { ...event, tool: toolOf(payload, event.cwd), showsContext: event.kind !== 'before-tool' };
  }
}

function write(event: HookEvent, answer: Answer): Output {
  const { block, allow } = answer;
  if (block !== undefined) return { stdout: { decision: 'block', reason: block } };
  const tool_input = { ...(event.tool?.input as object), command: allow };
  // It tells the model of each change, so a line that the shell takes literally is left as it is.
  const isChanged = allow !== undefined && /[$`<]/.test(event.tool?.command ?? '');
  return commonOutput(event, answer, isChanged ? { tool_input } : undefined);
}

export const geminiHooks: ClientHooks = {
  read,
  write,
  replyRoom: 9500,
  mayAskForTrust: (folder) => trustOf(folder) === undefined,
};
