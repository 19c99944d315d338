// How each client words its events, and where it finds each part of an answer, as the real ones were seen to.

const lines = (...all) => all.map((line) => `${JSON.stringify(line)}\n`).join('');
const RULE = '─'.repeat(40);

/** The events of a client that has copied Claude Code's hooks. */
function commandHooks([start, prompt, before, after, stop, end], { edit, command }) {
  const named = (hook_event_name, fields) => ({ hook_event_name, ...fields });
  const tool = ([tool_name, tool_input]) => ({ tool_name, tool_input });
  return {
    common: (session_id, cwd, transcript_path) => ({ session_id, cwd, transcript_path }),
    start: () => named(start, { source: 'startup' }),
    prompt: (text) => named(prompt, { prompt: text }),
    beforeEdit: (path) => named(before, tool(edit(path))),
    afterEdit: (path) => named(after, tool(edit(path))),
    beforeCommand: (line) => named(before, tool(command(line))),
    afterCommand: (line) => named(after, tool(command(line))),
    permission: (line) => named('PermissionRequest', tool(command(line))),
    stop: () => named(stop),
    end: () => named(end, { reason: 'exit' }),
  };
}

const CLAUDES = ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', 'SessionEnd'];
const bash = (command) => ['Bash', { command }];
const patch = (path) => `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch\n`;
const decision = ({ output }) => (output.decision === 'block' ? output.reason : undefined);
const asClaudeHears = {
  context: ({ output }) => output.hookSpecificOutput?.additionalContext,
  refusal: ({ exit, stderr }) => (exit === 2 ? stderr : undefined),
  hold: decision,
};

/** Each transcript has one answer, of 1,000 tokens in, 400 of them cached, and 50 out. */
export const DIALECTS = [
  {
    name: 'claude',
    ...commandHooks(CLAUDES, { edit: (file_path) => ['Write', { file_path }], command: bash }),
    ...asClaudeHears,
    transcript: lines({
      type: 'assistant',
      message: { id: 'a', usage: { input_tokens: 600, cache_read_input_tokens: 400, output_tokens: 50 } },
    }),
    screen: (typed, isWorking) => [
      RULE,
      `❯ ${typed}`,
      RULE,
      isWorking ? '  esc to interrupt' : '  ? for shortcuts',
    ],
  },
  {
    name: 'codex',
    ...commandHooks(CLAUDES, { edit: (path) => ['apply_patch', { command: patch(path) }], command: bash }),
    ...asClaudeHears,
    transcript: lines({
      type: 'event_msg',
      payload: {
        type: 'token_count',
        info: { total_token_usage: { input_tokens: 1000, cached_input_tokens: 400, output_tokens: 50 } },
      },
    }),
    screen: (typed, isWorking) => [
      isWorking ? '• Working (2s • esc to interrupt)' : '',
      RULE,
      `› ${typed}`,
      RULE,
    ],
  },
  {
    name: 'opencode',
    common: (sessionID, directory, transcript) => ({ sessionID, directory, transcript }),
    start: () => ({ type: 'session.created', cause: 'startup' }),
    prompt: (prompt) => ({ type: 'chat.message', prompt }),
    beforeEdit: (filePath) => ({ type: 'tool.execute.before', tool: 'edit', args: { filePath } }),
    afterEdit: (path) => ({
      type: 'tool.execute.after',
      tool: 'apply_patch',
      args: { patchText: patch(path) },
    }),
    beforeCommand: (command) => ({ type: 'tool.execute.before', tool: 'bash', args: { command } }),
    afterCommand: (command) => ({ type: 'tool.execute.after', tool: 'bash', args: { command } }),
    permission: (command) => ({ type: 'permission.asked', tool: 'bash', args: { command } }),
    stop: () => ({ type: 'session.idle' }),
    end: () => ({ type: 'dispose' }),
    context: ({ output }) => output.context,
    refusal: ({ output }) => output.block,
    hold: ({ output }) => output.block,
    transcript: lines({ id: 'a', tokens: { input: 600, output: 50, cache: { read: 400, write: 0 } } }),
    screen: (typed, isWorking) => [
      ...['', '  ┃', `  ┃  ${typed}`, '  ┃', '  ┃  Build · m1', `  ╹${'▀'.repeat(40)}`],
      isWorking ? '   esc interrupt' : '   /project',
    ],
  },
  {
    name: 'copilot',
    ...commandHooks(CLAUDES, { edit: (path) => ['Edit', patch(path)], command: bash }),
    permission: (line) => ({
      hook_event_name: 'Notification',
      notification_type: 'permission_prompt',
      message: `Run command: ${line}`,
    }),
    context: ({ output }) => output.additionalContext,
    refusal: ({ output: { hookSpecificOutput: said } }) =>
      said?.permissionDecision === 'deny' ? said.permissionDecisionReason : undefined,
    hold: decision,
    transcript: lines({
      type: 'session.usage_record',
      id: 'a',
      data: { usage: { inputTokens: 1000, cacheReadTokens: 400, outputTokens: 50 } },
    }),
    screen: (typed, isWorking) => [
      RULE,
      `❯ ${typed}`,
      RULE,
      isWorking ? ' ○ Working esc esc interrupt' : ' / commands',
    ],
  },
  {
    name: 'gemini',
    ...commandHooks(['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent', 'SessionEnd'], {
      edit: (file_path) => ['write_file', { file_path }],
      command: (command) => ['run_shell_command', { command }],
    }),
    permission: (command) => ({
      hook_event_name: 'Notification',
      notification_type: 'ToolPermission',
      details: { type: 'exec', command },
    }),
    ...asClaudeHears,
    refusal: decision,
    transcript: lines({ id: 'a', type: 'gemini', tokens: { input: 1000, cached: 400, output: 50 } }).repeat(
      2,
    ),
    screen: (typed, isWorking) => [
      isWorking ? ' ⠴ Thinking... (esc to cancel, 2s)' : '',
      ...[RULE, ' Shift+Tab to accept edits', '', ` > ${typed || '  Type your message'}`, '', ' /project'],
    ],
  },
];
