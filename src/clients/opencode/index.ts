import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../platform/package.ts';
import { configFolder, stateFolder } from '../../platform/user-folders.ts';
import type { Adapter } from '../adapter.ts';
import { markdownSkill } from '../skill-files.ts';
import { opencodeHooks } from './events.ts';
import { opencodeScreen } from './screen.ts';
import { opencodeUsage } from './usage.ts';

/** The user's, because OpenCode installs packages in every project that has a folder of its own. */
const pluginPath = (): string => join(configFolder(), '../opencode/plugins/popcorn.js');

/** OpenCode has no hooks that are commands, so a plugin in its process runs ours. */
function pluginText(command: string): string {
  const settings = JSON.stringify({ command, usageFolder: join(stateFolder(), 'opencode') });
  return `const SETTINGS = ${settings};\n${readFileSync(packagePath('data', 'opencode-plugin.js'), 'utf8')}`;
}

export const opencode: Adapter = {
  title: 'OpenCode',
  npmPackage: 'opencode-ai',
  oldestVersion: '1.18.3',
  limits: () => ['has no sandbox, and runs commands unasked unless its own settings say otherwise'],
  launch: {
    homeVariable: 'XDG_DATA_HOME',
    args: ({ model, sessionId, extraArgs }) => [
      ...extraArgs,
      ...(sessionId === null
        ? [...(model === null ? [] : ['--model', model]), '--prompt']
        : ['--session', sessionId]),
    ],
    // Resuming sends the plugin no event.
    resumeUnprompted: ({ sessionId }) => ({ POPCORN_RESUMED: sessionId }),
  },
  process: {
    sessionVariable: 'POPCORN_OPENCODE_SESSION',
    childVariables: /^(OPENCODE(_PID)?|POPCORN_(OPENCODE_SESSION|RESUMED))$/,
    isHeadless: (commandLine) => /^\S+ (run|acp)( |$)/.test(commandLine),
    isShared: (commandLine) => /^\S+ (serve|web)( |$)/.test(commandLine),
  },
  settings: {
    get file() {
      return pluginPath();
    },
    ownFiles: (command) => ({ [pluginPath()]: pluginText(command) }),
    afterInstall:
      'They are a plugin of OpenCode, for all your projects, and do nothing in one that does not use popcorn.',
    whySilent: 'OpenCode loads no plugin when it is started with --pure',
  },
  hooks: opencodeHooks,
  wake: { runsWaitHook: true },
  screen: opencodeScreen,
  usage: opencodeUsage,
  skill: { skill: markdownSkill('.opencode') },
};
