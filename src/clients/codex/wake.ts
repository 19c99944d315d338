import type { ClientSession } from '../../protocols/identity/client-sessions.ts';

export const codexWake = {
  runsWaitHook: (): boolean => false,
  wakeCommand: ({ sessionId, subagentId }: ClientSession, line: string): string[] | null =>
    subagentId === null ? ['codex', 'queue', '--thread', sessionId, '--message', line] : null,
};
