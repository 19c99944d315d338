import fs from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../support/project.ts';
import { chatCompletions } from './chat-completions.ts';

/** How OpenCode is started, and how its model speaks. */
export const opencode = {
  name: 'opencode',
  binary: `opencode-linux-${process.arch}/bin/opencode`,
  ...chatCompletions(({ write, text, run, description = 'Run it' }) =>
    write
      ? { name: 'write', input: { filePath: write, content: text } }
      : { name: 'bash', input: { command: run, description } },
  ),

  configure({ env }, url) {
    Object.assign(env, {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      SHELL: join(env.PATH, 'bash'),
    });
    // Its tools for skills and searches would download this.
    fs.symlinkSync(findProgram('rg'), join(env.PATH, 'rg'));
    const models = { m1: { limit: { context: 200_000, output: 8000 } } };
    const config = {
      model: 'scripted/m1',
      // By default it asks about nothing.
      permission: { bash: 'ask', edit: 'ask' },
      provider: { scripted: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${url}/v1` }, models } },
    };
    const home = join(env.HOME, '.config/opencode');
    // Before it loads a plugin it installs a package there, which without a network takes a minute to fail.
    const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
    fs.mkdirSync(join(home, 'node_modules'), { recursive: true });
    fs.writeFileSync(join(home, 'package-lock.json'), JSON.stringify(lock));
    fs.writeFileSync(join(home, 'opencode.json'), JSON.stringify(config));
  },

  interactiveArgs: [],
  promptFlag: '--prompt',
  asks: /Permission required/,
  works: /esc (again to )?interrupt/,
  retriesLimit: true,
  helperStep: {
    tool: 'task',
    input: { description: 'Help', prompt: 'Take part.', subagent_type: 'general' },
  },
  skillStep: { tool: 'skill', input: { name: 'popcorn-xp' } },
  prompt: /Build · /,
};
