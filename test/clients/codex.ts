import fs from 'node:fs';
import { join } from 'node:path';

function toolCall({ write, text, run }) {
  if (run) return { name: 'exec_command', input: { cmd: run } };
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
  if (step.run) return { type: 'function_call', call_id, name, arguments: JSON.stringify(input) };
  return { type: 'custom_tool_call', call_id, name, input };
}

/** How Codex is started, and how its model speaks. */
export const codex = {
  name: 'codex',
  launcher: '@openai/codex/bin/codex.js',
  path: '/v1/responses',
  isSubagent: () => false,

  events(step, number, { model }) {
    const id = `resp_${number}`;
    const usage = { input_tokens: 1000, output_tokens: 100, total_tokens: 1100 };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: item(step, `call_${number}`, model) },
      { type: 'response.completed', response: { id, usage } },
    ];
  },

  configure({ env, root }, url) {
    Object.assign(env, { CODEX_HOME: join(env.HOME, '.codex'), SCRIPTED_KEY: 'not-a-key' });
    fs.mkdirSync(env.CODEX_HOME);
    const config = [
      'model_provider = "scripted"',
      '[model_providers.scripted]',
      'name = "scripted"',
      `base_url = "${url}/v1"`,
      'wire_api = "responses"',
      'env_key = "SCRIPTED_KEY"',
      `[projects.${JSON.stringify(root)}]`,
      'trust_level = "trusted"',
    ];
    fs.writeFileSync(join(env.CODEX_HOME, 'config.toml'), `${config.join('\n')}\n`);
  },

  // A user trusts each hook by hand, which a test cannot do.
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
