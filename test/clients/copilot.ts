import fs from 'node:fs';
import { join } from 'node:path';
import { chatCompletions } from './chat-completions.ts';

/** How Copilot CLI is started, and how its model speaks. */
export const copilot = {
  name: 'copilot',
  launcher: '@github/copilot/npm-loader.js',
  ...chatCompletions(({ write, text, run, description = 'Run it' }) =>
    write
      ? { name: 'create', input: { path: write, file_text: text } }
      : { name: 'bash', input: { command: run, description } },
  ),

  configure({ env, root }, url, { isTrusted }) {
    Object.assign(env, {
      COPILOT_OFFLINE: 'true',
      // Or the machine's own PATH would be added to the test's.
      COPILOT_DISABLE_LOGIN_SHELL_ENV: '1',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: 'claude-sonnet-4.5',
    });
    fs.mkdirSync(join(env.HOME, '.copilot'));
    const config = { trustedFolders: isTrusted ? [root] : [] };
    fs.writeFileSync(join(env.HOME, '.copilot/config.json'), JSON.stringify(config));
  },

  interactiveArgs: [],
  promptFlag: '-i',
  asks: /Do you want to/,
  works: /Working/,
  helperStep: {
    tool: 'task',
    input: {
      description: 'Help',
      prompt: 'Take part.',
      agent_type: 'general-purpose',
      name: 'helper',
      mode: 'sync',
    },
  },
  skillStep: { tool: 'skill', input: { skill: 'popcorn-xp' } },
  prompt: /^─+\n❯[^]*\/ commands/m,
};
