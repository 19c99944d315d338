import type { ClientLaunch } from '../adapter.ts';

export const claudeLaunch: ClientLaunch = {
  homeVariable: 'CLAUDE_CONFIG_DIR',
  args: ({ model, sessionId, writable, extraArgs, sandboxArgs }) => [
    ...(model === null ? [] : ['--model', model]),
    ...(sessionId === null ? [] : ['--resume', sessionId]),
    ...(sandboxArgs ?? writable.flatMap((folder) => ['--add-dir', folder])),
    ...extraArgs,
    '--',
  ],
};
