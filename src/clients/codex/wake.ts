import { statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { namesOpenIn } from '../../platform/process-table.ts';
import { localPid } from '../../platform/processes.ts';
import { parseTime } from '../../platform/time.ts';
import { readBinding, type ClientSession } from '../../protocols/identity/client-sessions.ts';
import type { WakeRoute } from '../adapter.ts';
import { codexHome } from './home.ts';

/**
 * Codex tells its hooks nothing at `/clear`, and keeps the old conversation loaded, out of sight, for a
 * minute. The only sign is the lock of a newer conversation that has had no prompt yet.
 */
function mayBeCleared(root: string, { startedAt, process }: ClientSession): boolean {
  const folder = join(codexHome(), 'thread-writer-locks');
  const isNewer = (name: string): boolean =>
    (attempt(() => statSync(join(folder, name)).mtimeMs) ?? 0) > (parseTime(startedAt) ?? Infinity);
  const unprompted = namesIn(folder, '.').filter((name) => {
    const thread = /^(\w[\w-]*)\.lock$/.exec(name)?.[1];
    return thread !== undefined && isNewer(name) && readBinding(root, thread) === null;
  });
  if (unprompted.length === 0) return false;
  // Every Codex of the user's keeps its locks there.
  const pid = process === null ? null : localPid(process);
  const held = pid === null ? [] : namesOpenIn(pid);
  return unprompted.some((name) => held.includes(name));
}

export const codexWake: WakeRoute = {
  command: ({ sessionId, subagentId }, line) =>
    subagentId === null ? ['codex', 'queue', '--thread', sessionId, '--message', line] : null,
  mayBeCleared,
};
