import { statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { parseTime } from '../../platform/time.ts';
import { readTie, type ClientSession } from '../../protocols/identity/client-sessions.ts';
import { codexHome } from './home.ts';

/**
 * Codex tells its hooks nothing at `/clear`, and keeps the old conversation loaded, out of sight, for a
 * minute. The only sign is the lock of a newer conversation that has had no prompt yet.
 */
function mayBeCleared(root: string, { startedAt }: ClientSession): boolean {
  const folder = join(codexHome(), 'thread-writer-locks');
  const isNewer = (name: string): boolean =>
    (attempt(() => statSync(join(folder, name)).mtimeMs) ?? 0) > (parseTime(startedAt) ?? Infinity);
  return namesIn(folder, '.').some((name) => {
    const thread = /^(\w[\w-]*)\.lock$/.exec(name)?.[1];
    return thread !== undefined && isNewer(name) && readTie(root, thread) === null;
  });
}

export const codexWake = {
  runsWaitHook: (): boolean => false,
  wakeCommand: ({ sessionId, subagentId }: ClientSession, line: string): string[] | null =>
    subagentId === null ? ['codex', 'queue', '--thread', sessionId, '--message', line] : null,
  mayBeCleared,
};
