import type { ClientLaunch } from '../launch-options.ts';

export const codexLaunch: ClientLaunch = {
  npmPackage: '@openai/codex',
  args: ({ model, sessionId, writable }) => [
    ...(sessionId === null ? [] : ['resume']),
    // On the shared daemon, hooks get another session's variables, and a turn goes on after its pane has closed.
    '--no-daemon',
    ...(model === null ? [] : ['--model', model]),
    ...writable.flatMap((folder) => ['--add-dir', folder]),
    '--',
    ...(sessionId === null ? [] : [sessionId]),
  ],
  childVariables: /^CODEX_(THREAD_ID|SESSION_ID|SANDBOX\w*|CI)$/,
  isTeammate: () => false,
};
