import type { ClientLaunch } from '../adapter.ts';

export const claudeLaunch: ClientLaunch = {
  args: ({ model, sessionId }) => [
    ...(model === null ? [] : ['--model', model]),
    ...(sessionId === null ? [] : ['--resume', sessionId]),
    '--',
  ],
};
