import { join } from 'node:path';
import type { SharedSettings } from '../adapter.ts';
import { hookGroup } from '../command-hooks.ts';
import { EVENTS } from './events.ts';
import { codexHome, configsOf } from './home.ts';

export const codexSettings: SharedSettings = {
  file: '.codex/hooks.json',
  isPersonal: false,
  needsFolderInWorktree: true,
  otherFiles: () => [join(codexHome(), 'hooks.json')],
  switchedOff(root) {
    const features = /^\[features\][^[]*?^\s*((?:codex_)?hooks)\s*=\s*(true|false)/m;
    const found = configsOf(root)
      .map(({ path, text }) => ({ path, match: features.exec(text) }))
      .find(({ match }) => match !== null);
    return found?.match?.[2] === 'false'
      ? { path: found.path, setting: `features.${found.match[1] ?? ''} to false` }
      : null;
  },
  hooks: (command) =>
    Object.fromEntries(Object.keys(EVENTS).map((event) => [event, hookGroup(event, command)])),
  // Whatever stays inside its sandbox runs unasked.
  allowRules: () => [],
  afterInstall:
    'Codex skips hooks silently until you trust them: trust the project when it asks, and then the hooks, at its start or under /hooks.',
  whySilent: 'Codex skips them until you trust them with /hooks',
};
