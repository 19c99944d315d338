import type { Adapter } from '../adapter.ts';
import { markdownSkill, withFrontMatter } from '../skill-files.ts';
import { claudeHooks } from './events.ts';
import { claudeLaunch } from './launch.ts';
import { claudeSandbox } from './sandbox.ts';
import { claudeScreen } from './screen.ts';
import { claudeSettings } from './settings.ts';
import { claudeUsage } from './usage.ts';

export const claude: Adapter = {
  title: 'Claude Code',
  npmPackage: '@anthropic-ai/claude-code',
  oldestVersion: '2.1.281',
  limits: (isBefore) =>
    isBefore('2.1.337') ? ['gives no size of its context before 2.1.337, so it is asked for no handoff'] : [],
  launch: claudeLaunch,
  process: {
    sessionVariable: 'CLAUDE_CODE_SESSION_ID',
    childVariables:
      /^(CLAUDECODE|CLAUDE_(PROJECT_DIR|PID|CODE_(ENTRYPOINT|SESSION_\w+|CHILD_SESSION|SSE_PORT)))$/,
    isHeadless: (commandLine) =>
      (process.env.CLAUDE_CODE_ENTRYPOINT ?? '').startsWith('sdk') ||
      /^\S*claude\S* (-p|--print)( |$)/.test(commandLine),
    isTeammate: (commandLine, name) => `${commandLine} `.includes(` --agent-name ${name} `),
  },
  settings: claudeSettings,
  hooks: claudeHooks,
  wake: { runsWaitHook: true },
  screen: claudeScreen,
  usage: claudeUsage,
  sandbox: claudeSandbox,
  skill: {
    skill: markdownSkill('.claude'),
    agent: (agent) => ({ path: `.claude/agents/${agent.name}.md`, text: withFrontMatter(agent) }),
  },
};
