import { join } from 'node:path';
import type { SharedSettings } from '../adapter.ts';
import { hookGroup } from '../command-hooks.ts';
import { EVENTS } from './events.ts';
import { hooksSwitchedOff, userSettingsPath } from './user-settings.ts';

/** After these the agent may rest, so a second hook waits in the background to wake it. */
const RESTING_EVENTS = ['SessionStart', 'Stop'];
const WEEK_IN_SECONDS = 604_800;

export const claudeSettings: SharedSettings = {
  file: '.claude/settings.local.json',
  isPersonal: true,
  needsFolderInWorktree: false,
  otherFiles: (root) => [join(root, '.claude/settings.json'), userSettingsPath()],
  switchedOff: hooksSwitchedOff,
  hooks(command) {
    const waiter = {
      type: 'command',
      command: `${command} --wait`,
      asyncRewake: true,
      timeout: WEEK_IN_SECONDS,
    };
    return Object.fromEntries(
      Object.keys(EVENTS).map((event) => [
        event,
        hookGroup(event, command, RESTING_EVENTS.includes(event) ? [waiter] : []),
      ]),
    );
  },
  allowRules: (commands) => commands.map((command) => `Bash(${command} *)`),
  afterInstall: 'Sessions of Claude Code that start from now on will use them.',
  whySilent: null,
};
