import { join } from 'node:path';
import { SECOND } from '../../platform/time.ts';
import { jsonText } from '../../platform/validate.ts';
import type { OwnSettings } from '../adapter.ts';
import { HOLD_SECONDS } from '../command-hooks.ts';
import { settingIn, switchIn } from '../user-settings.ts';
import { EVENTS } from './events.ts';
import { geminiHome, settingsOf } from './home.ts';

// Gemini CLI has no personal settings in a project, so the hooks are an extension in the user's home.

const inExtension = (path: string): string => join(geminiHome(), 'extensions/popcorn', path);

/** The lowest priority that there is, so that any rule of the user's outranks it. */
const POLICY = `[[rule]]
toolName = "run_shell_command"
commandPrefix = "pair"
decision = "allow"
priority = 0
`;

/** `--policy` takes the place of the user's own policies, denials and all, so those are named again. */
export function policyPaths(folder: string): string[] {
  const chosen = [settingIn(settingsOf(folder), 'policyPaths')?.value ?? []].flat().map(String);
  return [...(chosen.length > 0 ? chosen : [join(geminiHome(), 'policies')]), inExtension('pair.toml')];
}

function hooksText(command: string): string {
  const entries = Object.entries(EVENTS).map(([event, kind]) => {
    const timeout = (kind === 'before-tool' ? HOLD_SECONDS : 10) * SECOND;
    // Gemini refuses every tool call whose hook is not found, as ours would be once popcorn is uninstalled.
    return [
      event,
      [{ hooks: [{ name: 'popcorn', type: 'command', command: `${command} || true`, timeout }] }],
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
    [inExtension('pair.toml')]: POLICY,
  }),
  switchedOff: (root) => switchIn(settingsOf(root), 'hooksConfig.enabled', false),
  afterInstall:
    'They are an extension of Gemini CLI, for all your projects, and do nothing in one that does not use popcorn.',
  whySilent: 'its extension popcorn may be disabled',
};
