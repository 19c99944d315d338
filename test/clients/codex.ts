import fs from 'node:fs';
import { join } from 'node:path';

function toolCall({ write, text, run, description, escalate, tool, input: given }) {
  if (tool) return { name: tool, input: given };
  const request = escalate && { sandbox_permissions: 'require_escalated', justification: 'It needs more.' };
  if (run) {
    return {
      name: 'exec_command',
      input: { cmd: description ? `${run} # ${description}` : run, ...request },
    };
  }
  const input = `*** Begin Patch\n*** Add File: ${write}\n${text.trimEnd().replace(/^/gm, '+')}\n*** End Patch\n`;
  return { name: 'apply_patch', input };
}

function item(step, call_id, model) {
  if (step.say) {
    return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: step.say }] };
  }
  const { name, input } = toolCall(step);
  // Every later model reaches its tools only through a script.
  if (model !== 'gpt-5.5') {
    return {
      type: 'custom_tool_call',
      call_id,
      name: 'exec',
      input: `text(await tools.${name}(${JSON.stringify(input)}))`,
    };
  }
  if (!step.write) return { type: 'function_call', call_id, name, arguments: JSON.stringify(input) };
  return { type: 'custom_tool_call', call_id, name, input };
}

function turnOf({ type, role, content, output, input, arguments: args }) {
  const said = content ?? output ?? input ?? args ?? '';
  const text = typeof said === 'string' ? said : said.map((part) => part.text ?? '').join('\n');
  return { isOwn: role === 'assistant' || /_call$/.test(type), text };
}

/** How Codex is started, and how its model speaks. */
export const codex = {
  name: 'codex',
  launcher: '@openai/codex/bin/codex.js',
  path: '/v1/responses',
  isSubagent: () => false,
  isAside: ({ text }) => text?.format !== undefined,
  aside: () => '{"title":"Pairing"}',
  session: (_headers, body) => body.prompt_cache_key,
  turns: ({ input }) => input.map(turnOf),
  error: (status) => ({
    error: { type: status === 429 ? 'usage_limit_reached' : 'server_error', message: 'Scripted failure' },
  }),

  events(step, number, { model }, { input, output }) {
    const id = `resp_${number}`;
    const usage = { input_tokens: input, output_tokens: output, total_tokens: input + output };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: item(step, `call_${number}`, model) },
      { type: 'response.completed', response: { id, usage } },
    ];
  },

  configure({ env, root }, url, { isTrusted }) {
    Object.assign(env, { CODEX_HOME: join(env.HOME, '.codex'), SCRIPTED_KEY: 'not-a-key' });
    fs.mkdirSync(env.CODEX_HOME);
    const config = [
      'model = "gpt-6-sol"',
      'model_provider = "scripted"',
      '[tui]',
      'screen_reader_detection_done = true',
      '[model_providers.scripted]',
      'name = "scripted"',
      `base_url = "${url}/v1"`,
      'wire_api = "responses"',
      'env_key = "SCRIPTED_KEY"',
      ...(isTrusted ? [`[projects.${JSON.stringify(root)}]`, 'trust_level = "trusted"'] : []),
    ];
    fs.writeFileSync(join(env.CODEX_HOME, 'config.toml'), `${config.join('\n')}\n`);
  },

  // A user trusts each hook by hand. Only the story of a whole team goes through that dialog.
  interactiveArgs: ['--dangerously-bypass-hook-trust'],
  promptFlag: '--',
  asks: /Would you like to/,
  works: /esc to interrupt/,
  skillStep: { run: 'cat .agents/skills/popcorn-xp/SKILL.md' },
  prompt: /^─+\n›/m,

  sessionArgs: [
    'exec',
    '--model',
    'gpt-5.5',
    '--sandbox',
    'workspace-write',
    '--json',
    '--dangerously-bypass-hook-trust',
    '-',
  ],
};
