import { messageOf } from '../platform/errors.ts';
import { duration, isoSeconds } from '../platform/time.ts';
import { CLIENTS, type Client } from '../clients/client.ts';
import { lastFired } from './last-fired.ts';
import { hookCommand, installedHooks } from '../clients/settings-file.ts';

function installation(root: string, client: Client): string {
  const { commands, missing } = installedHooks(root, client);
  const again = `run popcorn hooks install ${client}`;
  if (commands.length === 0) return 'not installed';
  if (missing.length > 0) return `installed without ${missing.join(', ')} (${again})`;
  return commands.every((command) => command.startsWith(hookCommand(client)))
    ? 'installed'
    : `installed for another copy of popcorn or Node (if that is gone, ${again})`;
}

/** A line for each client: whether its hooks are installed, and when one last fired. */
export function describeHooks(root: string): string[] {
  return CLIENTS.map((client) => {
    try {
      const installed = installation(root, client);
      const at = lastFired(root, client);
      if (at !== null) {
        return `hooks for ${client}: ${installed}; last fired ${duration(Date.now() - at)} ago, at ${isoSeconds(at)}`;
      }
      if (installed === 'not installed') return `hooks for ${client}: ${installed}`;
      return `hooks for ${client}: ${installed}; never fired${client === 'codex' ? ' (Codex skips them until you trust them with /hooks)' : ''}`;
    } catch (error) {
      return `hooks for ${client}: unknown. ${messageOf(error)}`;
    }
  });
}
