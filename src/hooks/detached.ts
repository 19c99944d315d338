import type { Client } from '../clients/adapters.ts';
import { commandPath } from '../platform/package.ts';

/** Runs `popcorn hook` with these options in a process group of its own, which outlives the hook and never delays it. */
export function startDetached(client: Client, root: string, options: readonly string[]): void {
  const { spawn } = process.getBuiltinModule('node:child_process');
  const args = [commandPath(), 'hook', client, '--dir', root, ...options];
  // It is no longer in the agent's pane, and nothing types into the pane that it runs in.
  const env = { ...process.env, TMUX_PANE: undefined };
  spawn(process.execPath, args, { cwd: root, env, detached: true, stdio: 'ignore' })
    .on('error', () => undefined)
    .unref();
}
