import type { ClientLaunch } from '../launch-options.ts';

export const claudeLaunch: ClientLaunch = {
  npmPackage: '@anthropic-ai/claude-code',
  args: ({ model, sessionId }) => [
    ...(model === null ? [] : ['--model', model]),
    ...(sessionId === null ? [] : ['--resume', sessionId]),
    '--',
  ],
  childVariables:
    /^(CLAUDECODE|CLAUDE_(PROJECT_DIR|PID|CODE_(ENTRYPOINT|SESSION_\w+|CHILD_SESSION|SSE_PORT)))$/,
  isTeammate: (commandLine, name) => `${commandLine} `.includes(` --agent-name ${name} `),
};
