import fs from 'node:fs';
import { join } from 'node:path';

const KEY = 'not-a-key';

function toolCall({ write, text, run, description, spawn, tool, input: given }) {
  if (tool) return { name: tool, input: given };
  if (write) return { name: 'Write', input: { file_path: write, content: text } };
  if (run) return { name: 'Bash', input: { command: run, description } };
  const input = {
    subagent_type: spawn,
    description: 'Take part',
    prompt: 'Take part.',
    run_in_background: false,
  };
  return { name: 'Agent', input };
}

function content(step, number) {
  if (step.say) {
    return [
      { type: 'text', text: '' },
      { type: 'text_delta', text: step.say },
    ];
  }
  const { name, input } = toolCall(step);
  return [
    { type: 'tool_use', id: `toolu_${number}`, name, input: {} },
    { type: 'input_json_delta', partial_json: JSON.stringify(input) },
  ];
}

function textOf(content) {
  if (typeof content === 'string') return content;
  return content
    .map((block) => block.text ?? textOf(block.content ?? JSON.stringify(block.input ?? '')))
    .join('\n');
}

/** How Claude Code is started, and how its model speaks. */
export const claude = {
  name: 'claude',
  // The package's own launcher for installs that ran no scripts.
  launcher: '@anthropic-ai/claude-code/cli-wrapper.cjs',
  path: '/v1/messages',
  isSubagent: (headers) => 'x-claude-code-agent-id' in headers,
  isAside: ({ tools = [], messages }) =>
    tools.length === 0 || textOf(messages.at(-1).content).includes('SUGGESTION MODE'),
  aside: () => '{"title":"Pairing"}',
  session: (headers) => headers['x-claude-code-session-id'],
  turns: ({ system, messages }) =>
    [{ role: 'system', content: system }, ...messages].map(({ role, content }) => ({
      isOwn: role === 'assistant',
      text: textOf(content),
    })),
  error: (status) => ({
    type: 'error',
    error: { type: status === 429 ? 'rate_limit_error' : 'api_error', message: 'Scripted failure' },
  }),

  events(step, number, _body, { input, output }) {
    const [content_block, delta] = content(step, number);
    const usage = { input_tokens: input, output_tokens: output };
    const message = {
      id: `msg_${number}`,
      type: 'message',
      role: 'assistant',
      model: 'claude-haiku-4-5',
      content: [],
      usage,
    };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: step.say ? 'end_turn' : 'tool_use' }, usage },
      { type: 'message_stop' },
    ];
  },

  configure({ env, root }, url, { isTrusted }) {
    Object.assign(env, {
      CLAUDE_CONFIG_DIR: join(env.HOME, '.claude'),
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      // Its sandbox cannot start a shell whose path has a space.
      SHELL: fs.realpathSync(join(env.PATH, 'bash')),
    });
    fs.mkdirSync(env.CLAUDE_CONFIG_DIR);
    // As a user has it who has run the client before.
    const state = {
      hasCompletedOnboarding: true,
      hasResetAutoModeOptInForDefaultOffer: true,
      hasSeenAutoDefaultNudge: true,
      customApiKeyResponses: { approved: [KEY], rejected: [] },
      projects: isTrusted ? { [root]: { hasTrustDialogAccepted: true } } : {},
    };
    fs.writeFileSync(join(env.CLAUDE_CONFIG_DIR, '.claude.json'), JSON.stringify(state));
    const settings = { permissions: { defaultMode: 'default' } };
    fs.writeFileSync(join(env.CLAUDE_CONFIG_DIR, 'settings.json'), JSON.stringify(settings));
  },

  interactiveArgs: [],
  promptFlag: '--',
  asks: /Do you want to/,
  works: /esc to interrupt/,
  skillStep: { tool: 'Skill', input: { skill: 'popcorn-xp' } },
  prompt: /^─+.*\n❯/m,

  sessionArgs: [
    '-p',
    '--permission-mode',
    'acceptEdits',
    '--allowedTools',
    'Bash',
    '--output-format',
    'json',
  ],
};
