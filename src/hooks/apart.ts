import type { Client } from '../clients/client.ts';
import { commandPath } from '../platform/package.ts';

/** Runs `popcorn hook` with these options in a process group of its own, which outlives the hook and never delays it. */
export function startApart(client: Client, root: string, options: readonly string[]): void {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const args = [commandPath(), 'hook', client, '--dir', root, ...options];
  spawn(process.execPath, args, { cwd: root, detached: true, stdio: 'ignore' })
    .on('error', () => undefined)
    .unref();
}
