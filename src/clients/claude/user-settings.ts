import { homedir } from 'node:os';
import { join } from 'node:path';
import { windowCompactedAt } from '../counting.ts';
import { settingIn, switchIn } from '../user-settings.ts';

// What the user, or their organisation, has set in Claude Code that bears on us.

export const MANAGED = ['/etc/claude-code', '/Library/Application Support/ClaudeCode'].map((folder) =>
  join(folder, 'managed-settings.json'),
);
/** It keeps this much of a window free for its answer, and compacts when this much more is left. */
const RESERVED = { answer: 20_000, margin: 13_000 };

export function userSettingsPath(): string {
  return join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json');
}

function settingsOf(root: string): string[] {
  const own = ['settings.local.json', 'settings.json'].map((name) => join(root, '.claude', name));
  return [...MANAGED, ...own, userSettingsPath()];
}

export function hooksSwitchedOff(root: string): { path: string; setting: string } | null {
  return (
    switchIn(settingsOf(root), 'disableAllHooks', true) ?? switchIn(MANAGED, 'allowManagedHooksOnly', true)
  );
}

/** `200000`, `200k` or `1m`. */
function sizeIn(value: unknown): number | undefined {
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  const [, digits, unit = ''] = /^\s*(\d+(?:\.\d+)?)\s*([km]?)\s*$/.exec(text.toLowerCase()) ?? [];
  return Number(digits) * ({ k: 1e3, m: 1e6 }[unit] ?? 1) || undefined;
}

/** The model's window, or less where the user has it compacted early. */
export function usableWindow(ofModel: number | null, cwd: string): number | null {
  const { CLAUDE_CODE_AUTO_COMPACT_WINDOW, CLAUDE_AUTOCOMPACT_PCT_OVERRIDE, CLAUDE_PROJECT_DIR } =
    process.env;
  const chosen =
    sizeIn(CLAUDE_CODE_AUTO_COMPACT_WINDOW) ??
    sizeIn(settingIn(settingsOf(CLAUDE_PROJECT_DIR || cwd), 'autoCompactWindow')?.value);
  const percent = sizeIn(CLAUDE_AUTOCOMPACT_PCT_OVERRIDE);
  const window = Math.min(ofModel ?? Infinity, chosen ?? Infinity);
  if (window === Infinity || (chosen ?? percent) === undefined) return ofModel;
  const room = window - RESERVED.answer;
  const compactsAt = Math.min(room - RESERVED.margin, (room * (percent ?? 100)) / 100);
  return compactsAt > 0 ? Math.min(window, windowCompactedAt(compactsAt)) : window;
}
