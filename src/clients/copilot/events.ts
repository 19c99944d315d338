import { isInside, realPathSoFar } from '../../platform/folders.ts';
import { textIn, valueIn } from '../../platform/json-values.ts';
import type { ClientHooks } from '../adapter.ts';
import { commonEvent, type EventKinds } from '../command-hooks.ts';
import type { Answer, HookEvent, Output, ToolCall } from '../event.ts';
import { fileEdit, otherTool, patchEdit, questionCall, replacementText } from '../tools.ts';
import { lastWordsIn, transcriptPath } from './usage.ts';

/** Under these names its payloads are like Claude Code's. Its PermissionRequest fires for allowed calls too. */
export const EVENTS = {
  SessionStart: 'start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before-tool',
  PostToolUse: 'after-tool',
  PostToolUseFailure: 'after-tool',
  Notification: 'dialog',
  Stop: 'stop',
  PreCompact: 'before-compaction',
  SessionEnd: 'end',
} satisfies EventKinds;

function toolOf(payload: unknown, hasFailed: boolean): ToolCall | null {
  const name = textIn(payload, 'tool_name');
  if (name === '') return null;
  const input = valueIn(payload, 'tool_input');
  const text = (field: string): string => textIn(input, field);
  // Its calls have no IDs.
  const call = { ...otherTool(name, name, input), hasFailed };
  if (name === 'Bash') return { ...call, kind: 'command' };
  if (/^(AskUserQuestion|ask_user)$/.test(name)) return questionCall(call);
  if (!/^(Edit|Write|create|apply_patch)$/i.test(name)) return call;
  if (typeof input === 'string') return patchEdit(call, input);
  return fileEdit(call, text('path') || text('file_path'), () =>
    replacementText(text('old_str'), text('new_str') || text('file_text')),
  );
}

/** A run adds folders of the main worktree. Copilot then runs that worktree's hooks too, with such a folder as `cwd`. */
function isSecondCopy(cwd: string): boolean {
  const own = process.env.POPCORN_COPILOT_FOLDER;
  return own !== undefined && cwd !== '' && !isInside(realPathSoFar(own), realPathSoFar(cwd));
}

function read(payload: unknown): HookEvent | null {
  const common = commonEvent(payload, EVENTS);
  if (common === null || isSecondCopy(common.cwd)) return null;
  // A subagent has a session of its own, and writes in its parent's transcript.
  const session = textIn(payload, 'parent_agent_id') || common.session || textIn(payload, 'sessionId');
  const event = { ...common, session, transcript: common.transcript || transcriptPath(session) };
  switch (event.kind) {
    case 'start':
      // It comes only with the first prompt.
      return { ...event, prompt: textIn(payload, 'initial_prompt') };
    case 'stop':
      return event.subagent === ''
        ? { ...event, lastWords: lastWordsIn(event.transcript) }
        : { ...event, kind: 'subagent-stop' };
    case 'dialog': {
      const isAsking = /^(permission_prompt|elicitation_dialog)$/.test(textIn(payload, 'notification_type'));
      const message = textIn(payload, 'message');
      const command = /^Run command: (.+)/s.exec(message)?.[1];
      if (command === undefined) return isAsking ? { ...event, message } : null;
      return {
        ...event,
        kind: 'permission',
        tool: { ...otherTool('Bash', '', { command }), kind: 'command' },
      };
    }
    default: {
      const result = textIn(valueIn(payload, 'tool_result'), 'result_type');
      const hasFailed = event.name === 'PostToolUseFailure' || (result !== '' && result !== 'success');
      return { ...event, tool: toolOf(payload, hasFailed), showsContext: event.kind !== 'before-tool' };
    }
  }
}

/** Exit 2 would lose the reason, and nested context reaches the model from one event only. */
function write({ kind, name, tool }: HookEvent, { block, context, allow }: Answer): Output {
  if (block !== undefined && kind !== 'before-tool') return { stdout: { decision: 'block', reason: block } };
  if (block !== undefined) {
    const decision = { permissionDecision: 'deny', permissionDecisionReason: block };
    return { stdout: { hookSpecificOutput: { hookEventName: name, ...decision } } };
  }
  const stdout = {
    ...(context && { additionalContext: context }),
    ...(allow && { modifiedArgs: { ...(tool?.input as object), command: allow } }),
  };
  return context || allow ? { stdout } : {};
}

export const copilotHooks: ClientHooks = {
  read,
  write,
  replyRoom: 9500,
  // It names the top of the repository, also for a project in a subfolder.
  falseVariable: 'CLAUDE_PROJECT_DIR',
  // It runs the hooks in Claude Code's settings too. Another client below it has its variable, but not its transcript.
  isSender: (payload) =>
    process.env.COPILOT_CLI !== undefined &&
    valueIn(payload, 'type') === undefined &&
    /^$|\/events\.jsonl$/.test(textIn(payload, 'transcript_path')),
};
