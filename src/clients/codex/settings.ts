import { join } from 'node:path';
import type { ClientSettings } from '../adapter.ts';
import { hookGroup } from '../command-hooks.ts';
import { EVENTS } from './events.ts';
import { codexHome } from './home.ts';

export const codexSettings: ClientSettings = {
  file: '.codex/hooks.json',
  isPersonal: false,
  needsFolderInWorktree: true,
  otherFiles: () => [join(codexHome(), 'hooks.json')],
  hooks: (command) =>
    Object.fromEntries(Object.keys(EVENTS).map((event) => [event, hookGroup(event, command)])),
  // Whatever stays inside its sandbox runs unasked.
  allowRules: () => [],
  afterInstall:
    'Codex skips hooks silently until you trust them: trust the project when it asks, and then the hooks, at its start or under /hooks.',
  whySilent: 'Codex skips them until you trust them with /hooks',
};
