import { join } from 'node:path';
import { hookGroup, SHARED_EVENTS, type ClientSettings } from '../settings-entries.ts';
import { codexHome } from './home.ts';

const EVENTS = [...SHARED_EVENTS, 'Interrupt'];

export const codexSettings: ClientSettings = {
  file: '.codex/hooks.json',
  isPersonal: false,
  needsFolderInWorktree: true,
  otherFiles: () => [join(codexHome(), 'hooks.json')],
  hooks: (command) => Object.fromEntries(EVENTS.map((event) => [event, hookGroup(event, command)])),
  // Whatever stays inside its sandbox runs unasked.
  allowRules: () => [],
  afterInstall:
    'Codex skips hooks silently until you trust them: trust the project when it asks, and then the hooks, at its start or under /hooks.',
  whySilent: 'Codex skips them until you trust them with /hooks',
};
