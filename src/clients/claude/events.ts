import { toolInput, type EventReader } from '../hook-event.ts';

// Copilot CLI runs the hooks in Claude Code's settings too, with tools and fields of its own naming.

const EDIT_TOOLS = /^(Edit|MultiEdit|Write|NotebookEdit|create)$/i;
const PATH_FIELDS = ['file_path', 'notebook_path', 'path'];

export const claudeEvents: EventReader = {
  isEdit: (event) => EDIT_TOOLS.test(event.tool_name),
  editedFiles(event) {
    if (!EDIT_TOOLS.test(event.tool_name)) return [];
    const path = PATH_FIELDS.map((field) => toolInput(event, field).trim()).find(Boolean);
    if (path === undefined) return [];
    return [path.replace(/^~(?=\/)/, () => process.env.HOME ?? '~')];
  },
  hasFailed: (event) => event.hook_event_name === 'PostToolUseFailure',
  showsContext(event) {
    // A call that the human then refuses takes its context with it, and one that runs has a result to carry it.
    const mayBeRefused = event.hook_event_name === 'PreToolUse' && event.permission_mode !== '';
    return event.is_interrupt !== true && !mayBeRefused;
  },
  replyRoom: 9500,
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  isHeadless: (commandLine) =>
    (process.env.CLAUDE_CODE_ENTRYPOINT ?? '').startsWith('sdk') ||
    /^\S*claude\S* (-p|--print)( |$)/.test(commandLine),
  isShared: () => false,
};
