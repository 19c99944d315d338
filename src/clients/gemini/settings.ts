import { SECOND } from '../../platform/time.ts';
import { jsonText } from '../../platform/validate.ts';
import type { OwnSettings } from '../adapter.ts';
import { HOLD_SECONDS, neverFailing } from '../command-hooks.ts';
import { switchIn } from '../user-settings.ts';
import { EVENTS } from './events.ts';
import { inExtension, settingsOf } from './home.ts';
import { PAIR_POLICY } from './policy.ts';

// Gemini CLI has no personal settings in a project, so the hooks are an extension in the user's home.

function hooksText(command: string): string {
  const entries = Object.entries(EVENTS).map(([event, kind]) => {
    const timeout = (kind === 'before-tool' ? HOLD_SECONDS : 10) * SECOND;
    return [
      event,
      [{ hooks: [{ name: 'popcorn', type: 'command', command: neverFailing(command), timeout }] }],
    ] as const;
  });
  return jsonText({ hooks: Object.fromEntries(entries) });
}

export const geminiSettings: OwnSettings = {
  get file() {
    return inExtension('hooks/hooks.json');
  },
  ownFiles: (command) => ({
    [inExtension('hooks/hooks.json')]: hooksText(command),
    [inExtension('gemini-extension.json')]: jsonText({ name: 'popcorn', version: '1.0.0' }),
    [inExtension('pair.toml')]: PAIR_POLICY,
  }),
  switchedOff: (root) => switchIn(settingsOf(root), 'hooksConfig.enabled', false),
  afterInstall:
    'They are an extension of Gemini CLI, for all your projects, and do nothing in one that does not use popcorn.',
  whySilent: 'its extension popcorn may be disabled',
};
