import { join } from 'node:path';
import { readText } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import type { ClientLaunch, LaunchOptions } from '../adapter.ts';
import { codexHome } from './home.ts';

const SANDBOX_SETTING = /^\s*(?:sandbox_mode|default_permissions)\s*=\s*["']([^"'\n]*)/m;
const WRITING_SANDBOXES = ['workspace-write', 'danger-full-access'];

/** The sandbox that the user has chosen, for this project or for all. */
function chosenSandbox(folder: string): string | null {
  const texts = [join(folder, '.codex'), codexHome()].map((home) =>
    attempt(() => readText('/', join(home, 'config.toml'))),
  );
  return SANDBOX_SETTING.exec(texts.join('\n'))?.[1] ?? null;
}

/**
 * Codex will not start with --add-dir in a read-only sandbox, which is what a folder has until it is
 * trusted. So we name the sandbox that trust gives, and never one that overrides the user's choice.
 */
function openingArgs({ folder, writable, extraArgs }: LaunchOptions): string[] {
  if (writable.length === 0) return [];
  const folders = writable.flatMap((each) => ['--add-dir', each]);
  const flags = extraArgs.join(' ');
  if (/(^| )(--yolo|--dangerously-bypass-approvals-and-sandbox)( |$)/.test(flags)) return [];
  const chosen = /(?:^| )(?:-s|--sandbox)[ =]?(\S+)/.exec(flags)?.[1] ?? chosenSandbox(folder);
  if (chosen === null) return ['--sandbox', 'workspace-write', ...folders];
  return WRITING_SANDBOXES.includes(chosen) ? folders : [];
}

export const codexLaunch: ClientLaunch = {
  homeVariable: 'CODEX_HOME',
  args: (options) => [
    ...(options.sessionId === null ? [] : ['resume']),
    // On the shared daemon, hooks get another session's variables, and a turn goes on after its pane has closed.
    '--no-daemon',
    ...(options.model === null ? [] : ['--model', options.model]),
    ...(options.sandboxArgs ?? openingArgs(options)),
    ...options.extraArgs,
    '--',
    ...(options.sessionId === null ? [] : [options.sessionId]),
  ],
};
