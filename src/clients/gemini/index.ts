import type { Adapter } from '../adapter.ts';
import { markdownSkill } from '../skill-files.ts';
import { geminiHooks } from './events.ts';
import { policyPaths } from './policy.ts';
import { geminiSandbox } from './sandbox.ts';
import { geminiScreen } from './screen.ts';
import { geminiSettings } from './settings.ts';
import { geminiUsage, keepFromCleanup } from './usage.ts';

export const gemini: Adapter = {
  title: 'Gemini CLI',
  npmPackage: '@google/gemini-cli',
  oldestVersion: '0.58.0',
  limits: () => [
    'is woken by typing into its pane, so a half-typed draft there keeps it waiting',
    "cannot be warned before it edits another agent's file, and does not report a compaction",
  ],
  launch: {
    homeVariable: 'GEMINI_CLI_HOME',
    args: ({ folder, model, sessionId, extraArgs, sandboxArgs = [] }) => [
      ...policyPaths(folder).map((path) => `--policy=${path}`),
      ...(model === null ? [] : ['--model', model]),
      ...sandboxArgs,
      ...extraArgs,
      // A prompt beside --resume is sent before the history has loaded.
      ...(sessionId === null ? ['-i'] : ['--resume', sessionId]),
    ],
    resumeUnprompted(session) {
      keepFromCleanup(session);
      return {};
    },
  },
  process: {
    childVariables: /^GEMINI_(CLI(_NO_RELAUNCH)?|SESSION_ID|PROJECT_DIR|CWD)$/,
    isHeadless: (commandLine) => / (-p|--prompt|--acp)(?![\w-])/.test(commandLine.replace(/ -i .*/s, '')),
  },
  settings: geminiSettings,
  hooks: geminiHooks,
  wake: {},
  screen: geminiScreen,
  usage: geminiUsage,
  sandbox: geminiSandbox,
  skill: { skill: markdownSkill('.gemini') },
};
