import type { Adapter } from '../adapter.ts';
import { markdownSkill } from '../skill-files.ts';
import { codexHooks } from './events.ts';
import { codexLaunch } from './launch.ts';
import { codexSandbox } from './sandbox.ts';
import { codexScreen } from './screen.ts';
import { codexSettings } from './settings.ts';
import { codexUsage } from './usage.ts';
import { codexWake } from './wake.ts';

export const codex: Adapter = {
  title: 'Codex',
  npmPackage: '@openai/codex',
  oldestVersion: '0.156.0',
  limits: () => [],
  launch: codexLaunch,
  process: {
    sessionVariable: 'CODEX_THREAD_ID',
    childVariables: /^CODEX_(THREAD_ID|SESSION_ID|SANDBOX\w*|CI)$/,
    isHeadless: (commandLine) =>
      /^\S*codex\S* (-\S+ ([^-\s]\S* )?){0,20}(exec|e|review)( |$)/.test(commandLine),
    isShared: (commandLine) => !/^\S*codex\S*(?! app-server)( |$)/.test(commandLine),
  },
  settings: codexSettings,
  hooks: codexHooks,
  wake: codexWake,
  screen: codexScreen,
  usage: codexUsage,
  sandbox: codexSandbox,
  skill: {
    skill: markdownSkill('.agents'),
    agent({ name, description, text }) {
      const fields = Object.entries({ name, description, developer_instructions: text });
      const lines = fields.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
      return { path: `.codex/agents/${name}.toml`, text: lines.join('') };
    },
  },
};
