import * as z from 'zod/mini';
import { Refusal } from '../platform/errors.ts';
import { Batch } from '../files/batch.ts';
import { readText } from '../files/read.ts';
import { commandPath } from '../platform/package.ts';
import { parseJson } from '../platform/validate.ts';
import { shellWord } from '../platform/words.ts';
import type { Client } from './event.ts';

export const SETTINGS_FILES: Record<Client, string> = {
  claude: '.claude/settings.local.json',
  codex: '.codex/hooks.json',
};

// Codex asks for trust again whenever an entry changes. Add events freely, but keep each entry byte for byte.
const SHARED_EVENTS = [
  'SessionStart',
  'SubagentStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
  'SubagentStop',
  'PreCompact',
  'PostCompact',
  'SessionEnd',
];
const EVENTS: Record<Client, readonly string[]> = {
  claude: [...SHARED_EVENTS, 'PostToolUseFailure', 'Notification', 'TeammateIdle', 'TaskCompleted'],
  codex: SHARED_EVENTS,
};

const groupSchema = z.looseObject({
  hooks: z.optional(z.array(z.looseObject({ command: z.optional(z.unknown()) }))),
});
const settingsSchema = z.looseObject({ hooks: z.optional(z.record(z.string(), z.array(groupSchema))) });
type Settings = z.infer<typeof settingsSchema>;
type Group = z.infer<typeof groupSchema>;

export function hookCommand(client: Client): string {
  return `${shellWord(process.execPath)} ${shellWord(commandPath())} hook ${client}`;
}

function isOurs({ command }: { command?: unknown }): boolean {
  return typeof command === 'string' && /(^|[\s/])popcorn(\.cjs)?'? hook (claude|codex)$/.test(command);
}

function ourGroup(client: Client, event: string): Group {
  // Codex allows a SessionEnd hook three seconds, and warns of any more.
  const hooks = [{ type: 'command', command: hookCommand(client), timeout: event === 'SessionEnd' ? 3 : 10 }];
  return /ToolUse|Permission/.test(event) ? { matcher: '*', hooks } : { hooks };
}

function readSettings(root: string, client: Client): { text: string | null; settings: Settings } {
  const path = SETTINGS_FILES[client];
  const text = readText(root, path);
  if (text === null || text.trim() === '') return { text, settings: {} };
  const { problem } = parseJson(text, settingsSchema);
  if (problem) {
    throw new Refusal(
      `${path}:${problem.line ?? 1}: ${problem.message}. Mend it and try again; nothing was changed.`,
    );
  }
  // Parsed again, because validating puts known keys first and the user's order is to be kept.
  return { text, settings: JSON.parse(text) as Settings };
}

/** `groups` with our entry replaced by `wanted` where it stands, because Codex trusts an entry by its place too. */
function withOurs(groups: readonly Group[], wanted: Group | null): Group[] {
  const place = groups.findIndex(({ hooks = [] }) => hooks.length > 0 && hooks.every(isOurs));
  const others = groups.flatMap((group, index): Group[] => {
    if (index === place) return wanted ? [wanted] : [];
    if (!group.hooks?.some(isOurs)) return [group];
    return group.hooks.every(isOurs)
      ? []
      : [{ ...group, hooks: group.hooks.filter((hook) => !isOurs(hook)) }];
  });
  return place === -1 && wanted ? [...others, wanted] : others;
}

/** Installs or removes our hooks, and keeps everything else in the file. False when there was nothing to change. */
export function setHooks(root: string, client: Client, areWanted: boolean): boolean {
  const { text, settings } = readSettings(root, client);
  const wantedEvents = areWanted ? EVENTS[client] : [];
  const events = [...new Set([...Object.keys(settings.hooks ?? {}), ...wantedEvents])].flatMap((event) => {
    const before = settings.hooks?.[event] ?? [];
    const after = withOurs(before, wantedEvents.includes(event) ? ourGroup(client, event) : null);
    return after.length === 0 && before.length > 0 ? [] : [[event, after] as const];
  });
  const hooks = Object.fromEntries(events);
  if (JSON.stringify(hooks) === JSON.stringify(settings.hooks ?? {})) return false;

  const indent = /^[ \t]+(?=")/m.exec(text ?? '')?.[0] ?? 2;
  const json = `${JSON.stringify({ ...settings, hooks: events.length > 0 ? hooks : undefined }, null, indent)}\n`;
  new Batch(root)
    .replace(SETTINGS_FILES[client], text?.includes('\r\n') ? json.replaceAll('\n', '\r\n') : json)
    .commit();
  return true;
}

/** The commands of our hooks in the client's settings, and the events that have none. */
export function installedHooks(root: string, client: Client): { commands: string[]; missing: string[] } {
  const { hooks = {} } = readSettings(root, client).settings;
  const oursIn = (groups: readonly Group[] = []): string[] =>
    groups
      .flatMap((group) => group.hooks ?? [])
      .filter(isOurs)
      .map(({ command }) => String(command));
  return {
    commands: Object.values(hooks).flatMap((groups) => oursIn(groups)),
    missing: EVENTS[client].filter((event) => oursIn(hooks[event]).length === 0),
  };
}
