import type { ClientLaunch } from '../adapter.ts';

export const claudeLaunch: ClientLaunch = {
  homeVariable: 'CLAUDE_CONFIG_DIR',
  args: ({ model, sessionId, writable, extraArgs }) => [
    ...(model === null ? [] : ['--model', model]),
    ...(sessionId === null ? [] : ['--resume', sessionId]),
    ...writable.flatMap((folder) => ['--add-dir', folder]),
    ...extraArgs,
    '--',
  ],
};
