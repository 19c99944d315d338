import { jsonText } from '../../platform/validate.ts';
import type { Adapter } from '../adapter.ts';
import { HOLD_SECONDS, neverFailing } from '../command-hooks.ts';
import { markdownSkill } from '../skill-files.ts';
import { switchIn } from '../user-settings.ts';
import { copilotHooks, EVENTS } from './events.ts';
import { settingsOf } from './home.ts';
import { copilotSandbox, ownSandbox } from './sandbox.ts';
import { copilotScreen } from './screen.ts';
import { copilotUsage } from './usage.ts';

const FILE = '.github/hooks/popcorn.json';

function hooksText(command: string): string {
  const entries = Object.entries(EVENTS).map(([event, kind]) => {
    const hook = {
      type: 'command',
      command: neverFailing(command),
      timeoutSec: kind === 'before-tool' ? HOLD_SECONDS : 10,
    };
    return [event, [hook]] as const;
  });
  return jsonText({ version: 1, hooks: Object.fromEntries(entries) });
}

export const copilot: Adapter = {
  title: 'Copilot CLI',
  npmPackage: '@github/copilot',
  oldestVersion: '1.0.80',
  limits: (isBefore) => [
    'is woken by typing into its pane, so a half-typed draft there keeps it waiting',
    ...(isBefore('1.0.102') ? ['may report no tokens and no context before 1.0.102'] : []),
  ],
  launch: {
    homeVariable: 'COPILOT_HOME',
    args: ({ model, sessionId, extraArgs, sandboxArgs = [] }) => [
      // A rule, which the user's own denials outrank. A hook's answer would skip them.
      '--allow-tool=shell(pair)',
      ...(model === null ? [] : ['--model', model]),
      ...(sessionId === null ? [] : [`--resume=${sessionId}`]),
      ...sandboxArgs,
      ...extraArgs,
      '-i',
    ],
  },
  process: {
    sessionVariable: 'COPILOT_AGENT_SESSION_ID',
    childVariables: /^COPILOT_(CLI(_BINARY_VERSION)?|AGENT_SESSION_ID|LOADER_PID|PROJECT_DIR|RUN_APP)$/,
    isHeadless: (commandLine) => / (-p|--prompt|--acp)\b/.test(commandLine.replace(/ -i .*/s, '')),
  },
  settings: {
    file: FILE,
    ownFiles: (command) => ({ [FILE]: hooksText(command) }),
    switchedOff: (root) => switchIn(settingsOf(root), 'disableAllHooks', true) ?? ownSandbox(),
    afterInstall: 'Sessions of Copilot CLI that start from now on will use them, once you trust the folder.',
    whySilent: 'Copilot CLI skips them in a folder that you do not trust',
  },
  hooks: copilotHooks,
  wake: {},
  screen: copilotScreen,
  usage: copilotUsage,
  sandbox: copilotSandbox,
  skill: { skill: markdownSkill('.github') },
};
